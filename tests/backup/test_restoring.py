import io
import sqlite3
import threading
import zipfile
from contextlib import closing, contextmanager

import psycopg
import pytest
from django.core.files.storage import default_storage
from django.db import connection, transaction

from kb.accounts.actions import add_user
from kb.audit import chain
from kb.backup import archive, database, restoring, stored
from kb.backup.taking import take
from kb.documents.files import store_file
from kb.errors import Problem
from tests.cli.installation import refusal

pytestmark = pytest.mark.django_db(transaction=True)


def elsewhere(work):
    """On another connection, which has finished when this returns."""

    def run():
        work()
        connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    thread.join()


@contextmanager
def outside_database():
    """Points this process at a new database, as an account that may not create the vector extension."""
    before = dict(connection.settings_dict)
    as_admin = {"host": before["HOST"], "user": before["USER"], "password": before["PASSWORD"], "autocommit": True}
    with psycopg.connect(dbname="postgres", **as_admin) as admin:
        admin.execute("CREATE ROLE restorer LOGIN")
        admin.execute("CREATE DATABASE outside OWNER restorer")
        with psycopg.connect(dbname="outside", **as_admin) as inside:
            inside.execute("CREATE EXTENSION vector")
        connection.close()
        connection.settings_dict.update(NAME="outside", USER="restorer")
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict.update(before)
            admin.execute("DROP DATABASE outside WITH (FORCE)")
            admin.execute("DROP ROLE restorer")


def test_a_backup_beside_writers_restores_one_moment(installation, operator, settings, tmp_path, monkeypatch):
    add_user("early", actor=operator)
    kept, deleted = (store_file("a.txt", io.BytesIO(text)) for text in (b"Kept.", b"Deleted meanwhile."))
    heads, steady, dumping = [], stored.steady, database.dumping

    def delete_then_read(name, scratch):
        if not heads:
            # The first snapshot has neither this change nor the file, so it must not be the one that is kept.
            elsewhere(lambda: (add_user("deleter", actor=operator), heads.append(chain.head())))
            default_storage.delete(f"documents/{deleted}")
        return steady(name, scratch)

    def write_then_dump(*arguments):
        elsewhere(lambda: add_user("late", actor=operator))
        return dumping(*arguments)

    monkeypatch.setattr(stored, "steady", delete_then_read)
    monkeypatch.setattr(database, "dumping", write_then_dump)
    with closing(sqlite3.connect(settings.KB_SQLITE_FOLDER / "erp.sqlite")) as erp:
        erp.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (1)")
        erp.execute("INSERT INTO t VALUES (2)")  # not committed
        manifest = take(path := tmp_path / "backup")
    assert set(manifest.checksums) == {"database.dump", f"files/documents/{kept}", "sources/erp.sqlite"}
    assert settings.KB_SECRET_KEY.encode() not in path.read_bytes()
    assert [chain.head()] != heads

    restored = installation.run("restore", path)

    assert restored.returncode == 0, restored.stderr
    assert "secret key is not the one" in restored.stderr
    assert (installation.home / "files" / "documents" / kept).read_bytes() == b"Kept."
    with closing(sqlite3.connect(installation.home / "sources" / "erp.sqlite")) as erp:
        assert erp.execute("SELECT n FROM t").fetchall() == [(1,)]
    assert "not empty" in refusal(installation.run("restore", path))
    check = "from kb.audit import chain; chain.verify(); print(chain.head())"
    assert [installation.python(check)] == heads


def test_restoring_into_an_outside_database_is_all_or_nothing(operator, settings, tmp_path):
    add_user("early", actor=operator)
    name = "documents/" + store_file("a.txt", io.BytesIO(b"Kept."))
    head = chain.head()
    with closing(sqlite3.connect(erp := settings.KB_SQLITE_FOLDER / "erp.sqlite")) as made:
        made.execute("CREATE TABLE t (n)")
    manifest = take(good := tmp_path / "good")
    with zipfile.ZipFile(good) as contents, archive.writing(bad := tmp_path / "bad") as writer:
        writer.add(archive.DATABASE, io.BytesIO(contents.read(archive.DATABASE)[:-200]))
        writer.add(f"files/{name}", io.BytesIO(b"Kept."))
        writer.describe(postgresql=manifest.postgresql, migrations=[], key_fingerprint="")
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}

    def restore(path):
        with archive.reading(path) as opened:
            restoring.restore(*opened)

    with outside_database():
        default_storage.save("somebodys.txt", io.BytesIO(b"Mine."))
        with pytest.raises(Problem, match=r"somebodys\.txt is there already"):
            restore(good)
        default_storage.delete("somebodys.txt")
        erp.write_text("No database.")
        with pytest.raises(Problem, match=r"erp\.sqlite is there already"):
            restore(good)
        erp.unlink()

        with pytest.raises(Problem, match="could not be restored"):
            restore(bad)
        assert (database.is_empty(), stored.names()) == (True, [])

        with connection.cursor() as cursor:
            cursor.execute("CREATE FUNCTION audit_append_only() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN END'")
            with pytest.raises(Problem, match="already exists"):
                restore(good)
            assert (database.is_empty(), stored.names()) == (True, [])
            cursor.execute("DROP FUNCTION audit_append_only")

        restore(good)
        assert (chain.head(), default_storage.open(name).read()) == (head, b"Kept.")
        with pytest.raises(Exception, match="audit"), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("DELETE FROM audit_event")
