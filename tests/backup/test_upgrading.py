import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from kb.backup import archive, schema
from kb.backup.upgrading import upgrade
from kb.errors import Problem


@pytest.mark.django_db(transaction=True)
def test_an_earlier_database_is_upgraded_only_after_a_backup(settings, capsys):
    call_command("migrate", "sessions", "zero", verbosity=0)
    earlier = schema.applied()
    (backups := settings.KB_HOME / "backups").write_text("In the way.")
    try:
        with pytest.raises(Problem, match="Nothing was upgraded, because the backup"):
            upgrade()
        assert schema.applied() == earlier
    finally:
        backups.unlink()
        upgrade()
    upgrade()

    (path,) = backups.iterdir()
    assert capsys.readouterr().err.count(f"The backup is {path}") == 1
    with archive.reading(path) as (_, manifest):
        assert manifest.migrations == earlier
    assert "django_session" in connection.introspection.table_names()


def test_a_database_from_a_newer_version_is_refused(db):
    MigrationRecorder(connection).record_applied("review", "9999_later")

    with pytest.raises(Problem, match=r"newer Countersign.*review\.9999_later"):
        upgrade()
