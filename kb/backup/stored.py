"""What is kept outside the database: uploads, in whichever storage is set, and SQLite sources."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from kb.backup.archive import FILES, SOURCES
from kb.embedded.folder import written_whole
from kb.errors import Problem
from kb.sql_templates.connections import HEADER, copy_sqlite
from kb.sql_templates.locations import sqlite_file


def names() -> list[str]:
    """Each under its name in a backup."""
    return [FILES + name for name in _uploads("")] + [SOURCES + name for name in _sources()]


def is_taken(name: str) -> bool:
    """Also by what `names` leaves out, such as a file that is no database."""
    return name.startswith(SOURCES) and os.path.lexists(_source(name))


def opened(name: str) -> IO[bytes]:
    return default_storage.open(name.removeprefix(FILES), "rb") if name.startswith(FILES) else _source(name).open("rb")


@contextmanager
def steady(name: str, scratch: Path) -> Iterator[IO[bytes]]:
    """As `opened`, but safe while another program writes to a SQLite file."""
    with opened(name) as file:
        if name.startswith(FILES):
            yield file
            return
    with tempfile.TemporaryDirectory(dir=scratch, prefix=".") as folder:
        try:
            copy_sqlite(_source(name), Path(folder) / "copy")
        except sqlite3.Error as error:
            raise Problem(f"The SQLite file {_source(name)} cannot be copied: {error}.") from error
        with (Path(folder) / "copy").open("rb") as file:
            yield file


def put(name: str, content: IO[bytes]) -> None:
    if name.startswith(SOURCES):
        _source(name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with written_whole(_source(name)) as file:
            shutil.copyfileobj(content, file)
    elif FILES + (saved := default_storage.save(name.removeprefix(FILES), File(content))) != name:
        default_storage.delete(saved)
        raise Problem(f"Something else is writing {name} to the file storage. Stop it, and try again.")


def remove(name: str) -> None:
    if name.startswith(SOURCES):
        _source(name).unlink(missing_ok=True)
    else:
        default_storage.delete(name.removeprefix(FILES))


@contextmanager
def failures_explained() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise Problem(f"The file storage failed ({error}).") from error


def _source(name: str) -> Path:
    return Path(settings.KB_SQLITE_FOLDER) / name.removeprefix(SOURCES)


def _uploads(folder: str) -> Iterator[str]:
    folders, files = default_storage.listdir(folder)
    yield from (folder + name for name in sorted(files))
    for name in sorted(folders):
        yield from _uploads(f"{folder}{name}/")


def _sources() -> Iterator[str]:
    """Leaves out journals, which a copy takes in, and the hidden folders of copies that are being made."""
    folder = Path(settings.KB_SQLITE_FOLDER)
    for relative in sorted(path.relative_to(folder) for path in folder.rglob("*")):
        if any(part.startswith(".") for part in relative.parent.parts) or not (path := sqlite_file(str(relative))):
            continue
        try:
            with path.open("rb") as file:
                is_database = file.read(len(HEADER)) == HEADER
        except FileNotFoundError:
            continue
        if is_database:
            yield relative.as_posix()
