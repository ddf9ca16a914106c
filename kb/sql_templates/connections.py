"""From a pack's `url` to a source's engine and location, and back."""

import os
import re
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from django.conf import settings

from kb.accounts.models import User
from kb.errors import Invalid, Problem
from kb.sql_templates import credentials, shared_copies
from kb.sql_templates.engines.sqlite import open_read_only
from kb.sql_templates.layer import Engine, SourceContent
from kb.sql_templates.locations import file_within, split_url, sqlite_file

SQLITE = "sqlite:///"
HEADER = b"SQLite format 3\0"


def adopt(url: str, folder: Path, *, key: str, actor: User) -> tuple[Engine, str]:
    """Copies a SQLite file from the pack's folder, or stores a server's account. Raises Invalid for `url`."""
    url = re.sub(r"\$\{(\w+)\}", _variable, url).strip()
    if url.startswith(SQLITE):
        return Engine.SQLITE, _adopt_file(url.removeprefix(SQLITE), folder, key)
    if not url.startswith(("postgresql://", "postgres://", "mysql://")):
        raise Invalid(
            "url", "Write sqlite:///file, ${VARIABLE}, or postgresql:// or mysql:// and user:password@host/database."
        )
    try:
        server, account = split_url(url)
    except ValueError as error:
        raise Invalid("url", str(error)) from None
    if account.user:
        credentials.set_account(key, server.location, account, actor=actor)
    elif account.password or credentials.account_for(key, server.location) is None:
        raise Invalid("url", f"Name the user to connect as: {server.scheme}://user:password@host/database.")
    return Engine(server.scheme), server.location


def export(source: SourceContent, folder: Path, *, key: str) -> str:
    """The `url` for a pack in `folder`. A SQLite file is copied there; no secret is ever written."""
    if source.engine != Engine.SQLITE:
        return "${" + re.sub(r"^(?=\d)|\W", "_", key).upper() + "_URL}"
    if (path := sqlite_file(source.location)) is None:
        raise Problem(f"The SQLite file of the source {key} is missing.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        copy_sqlite(path, folder / f"{key}.sqlite")
    except sqlite3.Error as error:
        raise Problem(f"The SQLite file of the source {key} cannot be copied: {error}.") from error
    return f"{SQLITE}{key}.sqlite"


def _variable(match: re.Match[str]) -> str:
    if not os.environ.get(match[1]):
        raise Invalid("url", f"The environment variable {match[1]} is not set.")
    return os.environ[match[1]]


def _adopt_file(relative: str, folder: Path, key: str) -> str:
    if Path(relative).is_absolute() or (path := file_within(folder, relative)) is None:
        raise Invalid("url", f"There is no file {relative!r} inside the pack's folder.")
    home = Path(settings.KB_SQLITE_FOLDER)
    try:
        with path.open("rb") as file:
            if file.read(len(HEADER)) != HEADER:
                raise Invalid("url", f"{relative!r} is not a SQLite database.")
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home, prefix=".") as scratch:
            copy = Path(scratch) / "copy"
            copy_sqlite(path, copy)
            name = shared_copies.name_for(key, copy)
            copy.replace(home / name)
        shared_copies.share(name)
    except (sqlite3.Error, OSError) as error:
        raise Invalid("url", f"{relative!r} cannot be copied: {error}.") from error
    return name


def copy_sqlite(path: Path, target: Path) -> None:
    """The backup API gives a consistent copy of a file that is in use, with what its write-ahead log holds."""
    deadline = time.monotonic() + settings.KB_SQL_TIMEOUT

    def give_up_if_locked(status: int, remaining: int, total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED) and time.monotonic() > deadline:
            raise sqlite3.OperationalError("another program keeps it locked")

    with closing(open_read_only(path)) as original, closing(sqlite3.connect(target)) as copy:
        original.backup(copy, progress=give_up_if_locked)
        copy.execute("PRAGMA journal_mode = DELETE")
        if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it is damaged")
