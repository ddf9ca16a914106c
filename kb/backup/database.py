"""Dumps and loads the database with PostgreSQL's own programs, and so knows nothing of its tables."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from django.db import DatabaseError, connection
from psycopg import pq
from psycopg.conninfo import make_conninfo

from kb.embedded import programs
from kb.errors import Problem

# Held while the tables are made, changed, dumped or loaded. In the database, because several machines may share it.
SCHEMA_LOCK = 0x6B62


@contextmanager
def holding(lock: int) -> Iterator[None]:
    """An advisory lock that is not tied to a transaction."""
    query("SELECT pg_advisory_lock(%s)", lock)
    try:
        yield
    finally:
        # A lost connection has freed it.
        with suppress(DatabaseError):
            query("SELECT pg_advisory_unlock(%s)", lock)


def query(statement: str, *values: int) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchone()[0]


def is_empty() -> bool:
    """Extensions do not count: an administrator may have had to create them."""
    return not query(
        "SELECT count(*) FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
        " WHERE c.relkind IN ('r', 'p', 'v', 'm') AND n.nspname !~ '^(pg_|information_schema$)' AND NOT EXISTS"
        " (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')"
    )


def dumper() -> tuple[Path, int]:
    """A pg_dump that can read this server, and its major version."""
    program = _program("pg_dump", _server_major())
    return program, _major(program)


@contextmanager
def dumping(program: Path, snapshot: str) -> Iterator[IO[bytes]]:
    command = [program, "--format=custom", f"--snapshot={snapshot}", *_target()]
    with _running(command, "The database could not be copied", stdout=subprocess.PIPE) as process:
        assert process.stdout
        yield process.stdout


def load(dump: Path, made_by: int) -> None:
    """One transaction, whose COMMIT is the script's last statement: a failure at any point leaves no trace."""
    pg_restore = _program("pg_restore", made_by)
    script = [pg_restore, "--file=-", "--single-transaction", "--no-owner", "--no-privileges", "--no-comments", dump]
    psql = [pg_restore.with_name("psql"), "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", *_target()]
    failure = "The database could not be restored"
    is_old = _server_major() < 17
    with (
        _running(psql, failure, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as loader,
        _running(script, failure, stdout=subprocess.PIPE) as reader,
    ):
        assert loader.stdin and reader.stdout
        for line in reader.stdout:
            # Older servers do not know this setting, which is why the script passes through here.
            if not (is_old and line == b"SET transaction_timeout = 0;\n"):
                loader.stdin.write(line)


def analyse() -> None:
    """A dump has no statistics, and queries are planned badly without them."""
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def _server_major() -> int:
    return int(query("SHOW server_version_num")) // 10_000


@contextmanager
def _running(command: list[Any], failure: str, **streams: Any) -> Iterator["subprocess.Popen[bytes]"]:
    password = connection.settings_dict["PASSWORD"]
    environment = os.environ | {"LC_ALL": "C"} | ({"PGPASSWORD": password} if password else {})
    with tempfile.TemporaryFile() as complaints:
        process = subprocess.Popen(command, env=environment, stderr=complaints, **streams)
        try:
            with process:
                yield process
        except BrokenPipeError:
            # Either this process stopped reading, and says why below, or the one that it feeds did.
            if not (process.stdin and process.wait()):
                raise
        if process.returncode:
            complaints.seek(0)
            lines = complaints.read().decode(errors="replace").splitlines() or [f"status {process.returncode}"]
            raise Problem(f"{failure} ({next((each for each in lines if 'error:' in each.lower()), lines[0])}).")


def _target() -> list[str]:
    """The password goes by the environment, where other accounts cannot see it."""
    database = connection.settings_dict
    known = {option.keyword.decode() for option in pq.Conninfo.get_defaults()} - {"password"}
    options = {"dbname": database["NAME"]} | {part.lower(): database[part] for part in ("HOST", "PORT", "USER")}
    options |= database["OPTIONS"]
    given = {name: value for name, value in options.items() if name in known and value not in ("", None)}
    return ["--no-password", f"--dbname={make_conninfo(**given)}"]


def _program(name: str, oldest: int) -> Path:
    """With an outside database, a client that is installed already saves a download."""
    if os.environ.get("DATABASE_URL") and (found := shutil.which(name)) and _major(Path(found)) >= oldest:
        return Path(found)
    embedded = programs.find(name)
    if _major(embedded) < oldest:
        raise Problem(f"This needs {name} of PostgreSQL {oldest} or later. Install it on the PATH.")
    return embedded


def _major(program: Path) -> int:
    found = re.search(r"\) (\d+)", subprocess.run([program, "--version"], capture_output=True, text=True).stdout)
    return int(found[1]) if found else 0
