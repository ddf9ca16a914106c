from pathlib import Path

import pytest
from click.testing import CliRunner

from kb import home
from kb.audit import chain
from kb.backup import secret_key
from kb.cli.backup import rotate
from kb.connectors import credentials as buckets
from kb.connectors.models import Connector
from kb.embedded import daemon, locks
from kb.errors import Problem
from kb.sql_templates import credentials as sources
from kb.sql_templates.locations import Account
from kb.sql_templates.models import Credentials

ACCOUNT, KEYS, PLACE = Account("reader", "a password"), buckets.Keys("access", "secret"), "postgresql://localhost/erp"


@pytest.fixture
def readable(operator):
    sources.set_account("erp", PLACE, ACCOUNT, actor=operator)
    connector = Connector.objects.create(name="Manuals", type="bucket", endpoint="http://localhost:9000")
    Connector.objects.update(sealed_keys=buckets.seal(connector, KEYS))
    return lambda: (sources.account_for("erp", PLACE), buckets.keys_of(Connector.objects.get()))


def test_a_rotation_that_was_interrupted_is_finished_by_the_next(readable, operator, settings, monkeypatch):
    old = settings.KB_SECRET_KEY
    (settings.KB_HOME / "secret-key").write_text(old)
    Credentials.objects.create(source_key="lost", location=PLACE, sealed="by another key")
    with monkeypatch.context() as power_cut, pytest.raises(ZeroDivisionError):
        power_cut.setattr(Path, "replace", lambda *_: 1 / 0)
        secret_key.rotate(actor=operator)

    rotation = secret_key.rotate(actor=operator)

    assert readable() == (None, None)
    assert (rotation.unreadable, rotation.old_key.read_text()) == (["the source lost"], old)
    settings.KB_SECRET_KEY = home.stored_secret(settings.KB_HOME, "secret-key")
    assert readable() == (ACCOUNT, KEYS)
    assert Credentials.objects.get(source_key="lost").sealed == "by another key"
    assert chain.verify()


def test_a_key_in_the_environment_needs_the_next_one_and_a_stopped_server(readable, settings, monkeypatch):
    def run():
        return CliRunner().invoke(rotate, catch_exceptions=False).stdout

    monkeypatch.setenv("KB_SECRET_KEY", settings.KB_SECRET_KEY)
    with pytest.raises(Problem, match="KB_NEW_SECRET_KEY"):
        run()
    monkeypatch.setenv("KB_NEW_SECRET_KEY", "n" * 32)
    with locks.claimed(daemon.lock_path(home.data_folder(), "up")), pytest.raises(Problem, match="kb down"):
        run()

    assert "new key: 2." in run()
    settings.KB_SECRET_KEY = "n" * 32
    assert readable() == (ACCOUNT, KEYS)


def test_rotation_knows_everything_that_is_encrypted(settings):
    encrypting = {path for path in settings.PACKAGE.rglob("*.py") if ".encrypt(" in path.read_text()}

    assert encrypting == {Path(sources.__file__), Path(buckets.__file__)}
