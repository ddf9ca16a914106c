"""Puts a backup into an empty installation. The database commits last, so until then nothing counts as restored."""

import shutil
import tempfile
import zipfile
from contextlib import ExitStack
from pathlib import Path

from django.conf import settings

from kb.backup import archive, database, stored
from kb.errors import Problem


def restore(contents: zipfile.ZipFile, manifest: archive.Manifest) -> None:
    with database.holding(database.SCHEMA_LOCK), stored.failures_explained(), ExitStack() as undo:
        if not database.is_empty():
            raise Problem(
                "The database is not empty, and a restore replaces nothing. "
                "Set KB_HOME to a new folder, and DATABASE_URL, if you use it, to a new database."
            )
        for name in sorted(manifest.checksums.keys() - _already_there(manifest) - {archive.DATABASE}):
            undo.callback(stored.remove, name)
            with contents.open(name) as entry:
                stored.put(name, entry)
        with tempfile.NamedTemporaryFile(dir=Path(settings.KB_HOME) / "run") as dump:
            with contents.open(archive.DATABASE) as entry:
                shutil.copyfileobj(entry, dump)
            dump.flush()
            try:
                database.load(Path(dump.name), manifest.postgresql)
            except BaseException:
                # An interruption can come just after the commit, and then the files belong to the database.
                kept = undo.pop_all()
                if database.is_empty():
                    kept.close()
                raise
        undo.pop_all()
    database.analyse()


def _already_there(manifest: archive.Manifest) -> set[str]:
    """Files that the backup holds too are no obstacle: a killed restore leaves them, and a bucket may keep them."""
    names = {*stored.names(), *filter(stored.is_taken, manifest.checksums)}
    for name in sorted(names):
        with stored.opened(name) as file:
            if name not in manifest.checksums or archive.checksum(file) != manifest.checksums[name]:
                raise Problem(
                    f"{name} is there already and is not the backup's, and a restore replaces nothing. "
                    "Restore into an empty KB_HOME, with empty storage for files and SQLite sources."
                )
    return names
