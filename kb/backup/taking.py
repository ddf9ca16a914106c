"""Takes a backup while the system runs. It uses no model, because the tables may be those of an earlier version."""

from contextlib import ExitStack
from pathlib import Path

from django.conf import settings

from kb.audit import chain
from kb.backup import archive, database, schema, secret_key, stored
from kb.errors import Problem


class FileWent(Exception):
    """A file was deleted after the snapshot, which may still refer to it."""


def take(path: Path) -> archive.Manifest:
    for folder in (settings.MEDIA_ROOT, settings.KB_SQLITE_FOLDER):
        if path.resolve().is_relative_to(Path(folder).resolve()):
            raise Problem(f"{folder} is part of what is backed up. Write the backup somewhere else.")
    with database.holding(database.SCHEMA_LOCK), stored.failures_explained():
        try:
            return _take(path, changes_wait=False)
        except FileWent:
            return _take(path, changes_wait=True)


def _take(path: Path, *, changes_wait: bool) -> archive.Manifest:
    """A file is stored before the row that names it, never changes, and is deleted only under the chain's lock.

    So a list made under that lock holds every file that a snapshot taken under it needs. Answers never wait for it.
    """
    pg_dump, major = database.dumper()
    with archive.writing(path) as writer, ExitStack() as no_changes:
        no_changes.enter_context(database.holding(chain.CHAIN_LOCK))
        with chain.snapshot():
            snapshot = database.query("SELECT pg_export_snapshot()")
            # This transaction does nothing while the files are copied, and must not be ended for it.
            database.query("SELECT set_config('idle_in_transaction_session_timeout', '0', true)")
            migrations, names = schema.applied(), stored.names()
            if not changes_wait:
                no_changes.close()
            for name in names:
                try:
                    with stored.steady(name, path.parent) as file:
                        writer.add(name, file)
                except FileNotFoundError:
                    # Under the lock, only a file that nothing refers to can go.
                    if not changes_wait:
                        raise FileWent from None
            no_changes.close()
            with database.dumping(pg_dump, snapshot) as dump:
                writer.add(archive.DATABASE, dump)
        return writer.describe(postgresql=major, migrations=migrations, key_fingerprint=secret_key.fingerprint())
