"""Brings the tables up to date, after a backup if there is anything to lose."""

import hashlib
import sys
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.utils import timezone

from kb.backup import database, schema
from kb.errors import Problem


def upgrade() -> None:
    if not _is_due(schema.applied()):
        return
    try:
        with database.holding(database.SCHEMA_LOCK):
            # Another process may have done it while this one waited.
            if _is_due(migrations := schema.applied()):
                _migrate(_back_up(migrations) if migrations else None)
    finally:
        # The next connection sees the types that extensions have added.
        connection.close()


def _is_due(migrations: list[schema.Migration]) -> bool:
    schema.refuse_newer(migrations, "The database")
    return schema.is_behind(migrations)


def _back_up(migrations: list[schema.Migration]) -> Path:
    from kb.backup.taking import take

    # Named by the state, so that retries of a failing upgrade neither fill the disk nor replace the state before it.
    state = hashlib.sha256(repr((connection.settings_dict["NAME"], migrations)).encode()).hexdigest()[:8]
    path = Path(settings.KB_HOME) / "backups" / f"before-upgrade-{timezone.localdate()}-{state}.zip"
    print("This version changes the database. Taking a backup first…", file=sys.stderr)
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        take(path)
    except (Problem, OSError, DatabaseError) as error:
        raise Problem(f"Nothing was upgraded, because the backup to {path} failed: {error}") from error
    print(f"The backup is {path}", file=sys.stderr)
    return path


def _migrate(backup: Path | None) -> None:
    print("Upgrading the database…" if backup else "Preparing the database…", file=sys.stderr)
    try:
        call_command("migrate", interactive=False, verbosity=0)
    except DatabaseError as error:
        if backup is None:
            raise
        cause = str(error).strip().partition("\n")[0]
        raise Problem(f"The upgrade stopped ({cause}). Put that right and try again, or restore {backup}.") from error
