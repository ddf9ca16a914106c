"""SQLite sources: the file is opened read-only, and an authorizer lets a statement read only what is listed."""

import re
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache, partial
from pathlib import Path
from zoneinfo import ZoneInfo

from django.conf import settings

from kb.sql_templates.dialects import layer_key, quoted, table_node, table_parts, write
from kb.sql_templates.engines.exchange import Bound, Catalog, Place, Request, Rows, Zoned, keys_by_table
from kb.sql_templates.failures import Failure, Refused, SourceDown, TimedOut
from kb.sql_templates.grammar import FUNCTIONS
from kb.sql_templates.layer import Engine
from kb.sql_templates.locations import sqlite_file

LONGEST_VALUE = 10_000_000
IN_ZONE = "in_agent_zone"
A_DATE = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*"
WITH_OFFSET = re.compile(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)", re.IGNORECASE)
# SQLite reports these operators and keywords to the authorizer as functions.
CALLABLE = FUNCTIONS[Engine.SQLITE] | {"->", "->>", "current_date", "current_time", "current_timestamp", IN_ZONE}
UNREACHABLE = ("SQLITE_CANTOPEN", "SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_LOCKED")
TABLES = "SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
PRIMARY_KEY = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
UNIQUE_INDEXES = 'SELECT name FROM pragma_index_list(?) WHERE "unique" AND NOT partial ORDER BY name'
FOREIGN_KEYS = 'SELECT "from", "table", "to" FROM pragma_foreign_key_list(?) GROUP BY id HAVING count(*) = 1'


def fetch(location: str, request: Request) -> Rows:
    with _session(location) as connection:
        connection.set_authorizer(_authorizer(request, dict(connection.execute(TABLES))))
        connection.create_function(IN_ZONE, 1, partial(_in_zone, ZoneInfo(request.zone)), deterministic=True)
        sql = f"EXPLAIN {request.sql}" if request.plan_only else request.sql
        cursor = connection.execute(sql, {name: _bindable(value) for name, value in request.values.items()})
        return Rows(tuple(column[0] for column in cursor.description), cursor.fetchmany(request.most_rows))


def zoned(location: str, readable: Mapping[str, frozenset[str]]) -> Zoned:
    """SQLite has no type for them, so the values tell. They are read again when the file has changed."""
    if (path := sqlite_file(location)) is None:
        return Zoned()
    version = [str(path)]
    for file in (path, Path(f"{path}-wal")):
        with suppress(OSError):
            version.append(f"{file.stat().st_mtime_ns} {file.stat().st_size}")
    places = ((table, column) for table in readable for column in readable[table])
    return Zoned(frozenset(place for place in places if _holds_offsets(location, tuple(version), *place)))


@lru_cache(maxsize=4096)
def _holds_offsets(location: str, version: tuple[str, ...], table: str, column: str) -> bool:
    value = f"t.{write(quoted(column), Engine.SQLITE)}"
    rows = f"FROM {write(table_node(table, Engine.SQLITE), Engine.SQLITE)} AS t"
    with _session(location) as connection:
        sample = f"SELECT {value} AS value {rows} WHERE {value} <> '' LIMIT 100"
        if not connection.execute(f"SELECT 1 FROM ({sample}) WHERE value GLOB ?", [A_DATE]).fetchone():
            return False
        suspects = connection.execute(f"SELECT {value} {rows} WHERE substr({value}, 17) GLOB '*[-+ZzUu]*'")
        return any(isinstance(text, str) and WITH_OFFSET.fullmatch(text) for (text,) in suspects)


def _in_zone(zone: ZoneInfo, value: str | float | bytes | None) -> str | float | bytes | None:
    if not isinstance(value, str) or not (parts := WITH_OFFSET.fullmatch(value)):
        return value
    moment = datetime.fromisoformat(parts[1] + ("Z" if parts[2].isalpha() else parts[2]))
    return moment.astimezone(zone).replace(tzinfo=None).isoformat(" ")


def inspect(location: str) -> Catalog:
    tables = {}
    with _session(location) as connection:
        kinds = dict(sorted(connection.execute(TABLES)))
        for name in kinds:
            # A view of a table that is gone cannot be described, or read.
            with suppress(sqlite3.OperationalError):
                columns = connection.execute("SELECT name, type FROM pragma_table_xinfo(?) WHERE hidden <> 1", [name])
                tables[name] = dict(columns)
        return Catalog(
            tables,
            {f"main.{name}": name for name in tables},
            views=frozenset(name for name in tables if kinds[name] == "view"),
            foreign_keys=_foreign_keys(connection, tables),
            unique_keys=keys_by_table((name, key) for name in tables for key in _unique_keys(connection, name)),
        )


def _unique_keys(connection: sqlite3.Connection, table: str) -> list[list[str]]:
    keys = [[name for (name,) in connection.execute(PRIMARY_KEY, [table])]]
    for index in connection.execute(UNIQUE_INDEXES, [table]).fetchall():
        keys.append([name for (name,) in connection.execute("SELECT name FROM pragma_index_info(?)", index)])
    # A part of an index that is an expression has no name.
    return [key for key in keys if key and all(key)]


def _foreign_keys(connection: sqlite3.Connection, tables: dict[str, dict[str, str]]) -> dict[Place, Place]:
    """A key may spell names in any case, leave out the primary key that it points to, or point to nothing."""
    places = {(_key(table), _key(column)): (table, column) for table in tables for column in tables[table]}
    keys = {}
    for table in tables:
        for column, parent, target in connection.execute(FOREIGN_KEYS, [table]).fetchall():
            targets = [(target,)] if target else connection.execute(PRIMARY_KEY, [parent]).fetchall()
            if len(targets) == 1 and (place := places.get((_key(parent), _key(targets[0][0])))):
                keys[places[_key(table), _key(column)]] = place
    return keys


def open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=settings.KB_SQL_TIMEOUT)


@contextmanager
def _session(location: str) -> Iterator[sqlite3.Connection]:
    if (path := sqlite_file(location)) is None:
        raise SourceDown(f"There is no file {location} inside the folder for SQLite sources.")
    deadline = time.monotonic() + settings.KB_SQL_TIMEOUT
    try:
        with closing(open_read_only(path)) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)
            connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            connection.execute("PRAGMA query_only = ON")
            yield connection
    except sqlite3.Error as error:
        code, said = getattr(error, "sqlite_errorname", ""), f"SQLite says: {error}."
        if code == "SQLITE_INTERRUPT":
            raise TimedOut from error
        if code in ("SQLITE_AUTH", "SQLITE_READONLY") or "not authorized" in said:
            raise Refused(said) from error
        raise (SourceDown if code.startswith(UNREACHABLE) else Failure)(said) from error


def _authorizer(request: Request, kinds: dict[str, str]) -> Callable[..., int]:
    readable = {
        _key(table_parts(table, Engine.SQLITE)[1]): {_key(column) for column in columns}
        for table, columns in request.readable.items()
    }
    real = {_key(name) for name in kinds}
    views = {_key(name) for name, kind in kinds.items() if kind == "view"}
    # A listed view reads what its definition says, other views included.
    trusted = views if views & readable.keys() else set()

    def allows(action: int, first: str, second: str, within: str) -> bool:
        if action == sqlite3.SQLITE_FUNCTION:
            return second in CALLABLE or within in trusted
        if action == sqlite3.SQLITE_READ and second:
            return second in readable.get(first, ()) or within in trusted
        if action == sqlite3.SQLITE_READ:
            # Rows are only counted. SQLite does not say for which view, and reports a CTE in the same way.
            return first in readable or bool(trusted) or not (first in real or first.startswith(("sqlite_", "pragma_")))
        return action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE)

    def authorize(action: int, first: str | None, second: str | None, schema: str | None, within: str | None) -> int:
        return sqlite3.SQLITE_OK if allows(action, _key(first), _key(second), _key(within)) else sqlite3.SQLITE_DENY

    return authorize


def _key(name: str | None) -> str:
    return layer_key(name or "", Engine.SQLITE)


def _bindable(value: Bound) -> str | int | float | None:
    if isinstance(value, date):
        return value.isoformat()
    return float(value) if isinstance(value, Decimal) else value
