import json
import socket

import pytest
from click.testing import CliRunner
from django.db.migrations.recorder import MigrationRecorder

from kb.cli import kb
from kb.language.store import prepare_all
from kb.operations import background, pulses
from kb.operations.doctor import data
from kb.operations.switching import stop
from kb.operations.valkey import valkey
from kb.sql_templates.credentials import set_account
from kb.sql_templates.locations import Account
from tests.chat_server import provider, said  # noqa: F401

# ruff: noqa: F811


@pytest.fixture(autouse=True)
def sound(db, monkeypatch):
    prepare_all()
    monkeypatch.setattr(data, "TOO_LITTLE", 0)
    monkeypatch.setattr(pulses, "LASTS", 600)
    pulses.send(background.roles())


def checks_at(level="fault"):
    result = CliRunner().invoke(kb, ["doctor", "--json"], catch_exceptions=False)
    findings = [json.loads(line) for line in result.stdout.splitlines()]
    assert all(each["remedy"] for each in findings if each["level"] in ("warning", "fault"))
    assert not [each for each in findings if "broke off" in each["message"]]
    assert result.exit_code == any(each["level"] == "fault" for each in findings)
    return {each["check"] for each in findings if each["level"] == level}


def test_each_fault_is_found_and_hides_no_other(provider, operator, settings, tmp_path, monkeypatch):
    settings.KB_PUBLIC_URL = "https://answers.example.com"
    set_account("erp", "postgresql://localhost/erp", Account("reader", "secret"), actor=operator)
    monkeypatch.setattr("tests.chat_server.schema_name", lambda body: None)  # a greeting asks for no schema
    provider.replies += [said("OK"), (401, "{}")]
    assert checks_at() == set()

    valkey().delete(f"kb:pulse:{pulses.SCHEDULER}")
    (tmp_path / "file").touch()
    settings.MEDIA_ROOT, settings.KB_CACHE, settings.KB_SECRET_KEY = tmp_path / "file", tmp_path / "empty", "x" * 32
    monkeypatch.setattr(data, "TOO_LITTLE", 10**18)
    monkeypatch.setattr(data, "LITTLE", 10**18)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.SMTP = {"host": "127.0.0.1", "port": closed.getsockname()[1], "timeout": 5}
        assert checks_at() == {"processes", "storage", "disk", "models", "secret key", "chat model", "mail"}


def test_what_rests_on_a_fault_is_skipped_and_a_stop_is_kept(provider, operator, settings, tmp_path):
    stop("models", actor=operator)
    assert {"switches", "deployment"} <= checks_at("warning")
    assert provider.received == []

    settings.CELERY_BROKER_URL = f"redis+socket://{tmp_path}/none"
    MigrationRecorder.Migration.objects.filter(app="switches").delete()
    assert checks_at() == {"broker", "migrations"}
    assert {"processes", "jobs", "secret key"} <= checks_at("skipped")
