"""Two machines are two pairs of folders here. `python -m evals.faults sharing` does it with real processes."""

import io
import uuid

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command

from kb.bucket_settings import read_bucket
from kb.documents.files import open_file, store_file
from kb.errors import Busy, Invalid, Problem
from kb.packs.copies import all_or_nothing
from kb.sql_templates import shared_copies
from kb.sql_templates.locations import sqlite_file
from tests.connectors import s3_server
from tests.connectors.s3_server import BUCKET, KEYS
from tests.deployment.test_containers import COMPOSE
from tests.packs.conftest import write_pack  # noqa: F401


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    with s3_server.running(tmp_path_factory.mktemp("s3")) as (endpoint, _):
        yield endpoint


@pytest.fixture
def machine(endpoint, settings, monkeypatch, tmp_path):
    monkeypatch.setenv("KB_S3_URL", f"{endpoint}/{BUCKET}/{uuid.uuid4().hex}")
    monkeypatch.setenv("KB_S3_ACCESS_KEY", KEYS.access)
    monkeypatch.setenv("AWS_PROFILE", "another-program")

    def move_to(name, secret=KEYS.secret):
        monkeypatch.setenv("KB_S3_SECRET_KEY", secret)
        settings.MEDIA_ROOT, settings.KB_SQLITE_FOLDER = tmp_path / name / "files", tmp_path / name / "sources"
        settings.BUCKET = read_bucket()
        bucket = {"BACKEND": "kb.bucket.BucketStorage", "OPTIONS": settings.BUCKET}
        settings.STORAGES = settings.STORAGES | {"default": bucket}

    move_to("first")
    return move_to


@pytest.fixture
def pack(write_pack):  # noqa: F811
    return write_pack()


def copy(copies, pack):
    return copies.document(pack / "docs" / "old.md"), copies.source("sqlite:///erp.sqlite", pack, "erp")["location"]


def test_what_one_machine_stores_another_reads_and_a_failed_import_takes_only_its_own(machine, pack, db, tmp_path):
    with all_or_nothing() as copies:
        document, database = copy(copies, pack)
    data = sqlite_file(database).read_bytes()

    machine("second")
    with pytest.raises(KeyboardInterrupt), all_or_nothing() as copies:
        copy(copies, pack)
        unwanted = copies.document(pack / "docs" / "datasheet.md")
        copies.source("sqlite:///erp.sqlite", pack, "other")
        raise KeyboardInterrupt

    machine("third")
    with open_file(document) as file:
        assert file.read() == (pack / "docs" / "old.md").read_bytes()
    assert (sqlite_file(database).read_bytes(), shared_copies.names()) == (data, [database])
    with pytest.raises(Invalid, match="missing"):
        open_file(unwanted)
    assert not list(tmp_path.glob("*/files"))


def test_an_altered_copy_is_not_used_and_a_restored_one_is_shared(machine, pack, db):
    with all_or_nothing() as copies:
        _, database = copy(copies, pack)
    default_storage.save(f"sources/{database}", ContentFile(sqlite_file(database).read_bytes() + b"more"))
    machine("second")
    assert sqlite_file(database) is None

    default_storage.delete(f"sources/{database}")
    machine("first")
    shared_copies.share_all()
    machine("second")
    assert sqlite_file(database)


def test_a_refusing_bucket_is_a_503_that_names_no_key(machine):
    machine("first", secret="wrong")
    with pytest.raises(Busy, match="file storage") as refused:
        store_file("note.md", io.BytesIO(b"# Note"))
    assert (refused.value.status, KEYS.access in str(refused.value)) == (503, False)
    assert sqlite_file(f"erp-{'0' * 20}.sqlite") is None


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("s3://bucket", "must name a server"),
        ("https://s3.example.com", "must name a server"),
        ("https://key:hidden@s3.example.com/bucket", "must name a server"),
        ("https://s3.example.com:port/bucket", "must name a server"),
        ("https://s3.example.com/bucket/../other", "must name a server"),
        ("https://s3.example.com/bucket", "needs KB_S3_ACCESS_KEY"),
    ],
)
def test_bad_settings_are_named(monkeypatch, url, cause):
    monkeypatch.setenv("KB_S3_URL", url)
    with pytest.raises(Problem, match=cause) as refused:
        read_bucket()
    assert "hidden" not in str(refused.value)


def test_the_compose_files_setup_makes_the_bucket_once(machine, endpoint, monkeypatch):
    monkeypatch.setenv("KB_S3_URL", f"{endpoint}/countersign")
    machine("first")
    with pytest.raises(Busy, match="NoSuchBucket"):
        shared_copies.names()
    for _ in range(2):
        machine("first")
        call_command(*COMPOSE["services"]["setup"]["command"])
    assert shared_copies.names() == []
