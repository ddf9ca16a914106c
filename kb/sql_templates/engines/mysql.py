"""MySQL sources: one connection and one read-only transaction for each query, which is never committed."""

import math
import re
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import Any

import pymysql
from django.conf import settings
from pymysql.constants import FIELD_TYPE
from pymysql.converters import conversions
from pymysql.cursors import Cursor

from kb.sql_templates import dialects
from kb.sql_templates.engines import offsets
from kb.sql_templates.engines.exchange import LONGEST_CONNECT, Catalog, Place, Request, Rows, Zoned, keys_by_table
from kb.sql_templates.failures import Failure, Refused, SourceDown, TimedOut
from kb.sql_templates.layer import Engine
from kb.sql_templates.locations import Account, server_at

# The server's own sql_mode could make quotes, backslashes, NOT and || mean something else than the gate read.
SESSION = """
    SET SESSION sql_mode = 'ONLY_FULL_GROUP_BY,NO_UNSIGNED_SUBTRACTION', transaction_read_only = ON,
        max_execution_time = %s, lock_wait_timeout = %s, sql_select_limit = DEFAULT, sql_auto_is_null = OFF,
        group_concat_max_len = 10000000, cte_max_recursion_depth = 100000, div_precision_increment = 12
"""
OWN = "table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"
TABLES = f"SELECT table_schema, table_name, table_type, table_comment FROM information_schema.tables WHERE {OWN}"
COLUMNS = f"""
    SELECT table_schema, table_name, column_name, column_type, column_comment FROM information_schema.columns
    WHERE {OWN} AND FIND_IN_SET('select', privileges) ORDER BY table_schema, table_name, ordinal_position
"""
FOREIGN_KEYS = f"""
    SELECT table_schema, table_name, MIN(column_name),
           MIN(referenced_table_schema), MIN(referenced_table_name), MIN(referenced_column_name)
    FROM information_schema.key_column_usage WHERE {OWN} AND referenced_table_name IS NOT NULL
    GROUP BY table_schema, table_name, constraint_name HAVING COUNT(*) = 1
"""
UNIQUE_KEYS = f"""
    SELECT table_schema, table_name, index_name, column_name FROM information_schema.statistics
    WHERE {OWN} AND NOT non_unique ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index
"""
TIMESTAMPS = """
    SELECT column_name FROM information_schema.columns
    WHERE table_schema = COALESCE(%s, DATABASE()) AND table_name = %s AND data_type = 'timestamp'
"""
READING = {"USAGE", "SELECT", "SHOW VIEW", "SHOW DATABASES", "SHOW_ROUTINE", "PROCESS", "REPLICATION CLIENT"}

UNKNOWN_ZONE = 1298
READ_ONLY = 1792
TOO_SLOW = (1205, 3024)
GONE = (1053, 2006, 2013, 2055)
# MySQL only warns where it cuts a value short, clips it, or cannot convert it.
ALTERED = (1260, 1264, 1292, 1301, 1411)


def fetch(location: str, account: Account, request: Request) -> Rows:
    sql, names = dialects.positional(request.sql)
    variables = [f"@v{number}" for number in range(len(names))]
    with _session(location, account) as cursor:
        if not _set_zone(cursor, request.zone):
            cursor.execute("SET time_zone = %s", [offsets.offset_at(request.zone, time.time())])
        # PyMySQL would splice values into the text. A prepared statement binds them, and is always a single one.
        cursor.execute("PREPARE query FROM %s", [sql])
        if request.plan_only:
            return Rows((), [])
        if names:
            assignments = ", ".join(f"{variable} = %s" for variable in variables)
            cursor.execute(f"SET {assignments}", [request.values[name] for name in names])
        cursor.execute(f"EXECUTE query USING {', '.join(variables)}" if names else "EXECUTE query")
        rows = Rows(tuple(column[0] for column in cursor.description or ()), list(cursor.fetchmany(request.most_rows)))
        if cursor.warning_count and any(code in ALTERED for _, code, _ in _all(cursor, "SHOW WARNINGS")):
            raise Failure("MySQL had to alter a value: it did not fit its type, or was not a number or a date.")
        return rows


def zoned(location: str, account: Account, readable: Mapping[str, frozenset[str]], zone: str) -> Zoned:
    with _session(location, account) as cursor:
        if _set_zone(cursor, zone):
            return Zoned()
        places = (
            (table, column.lower())
            for table in (readable if offsets.changes(zone) else ())
            for (column,) in _all(cursor, TIMESTAMPS, dialects.table_parts(table, Engine.MYSQL))
        )
        found = set(places)
    columns = ((table, column) for table in readable for column in readable[table] if (table, column.lower()) in found)
    return Zoned(frozenset(columns), lacks_zone_tables=True)


def inspect(location: str, account: Account) -> Catalog:
    with _session(location, account) as cursor:
        relations, columns, foreign, unique, grants = (
            _all(cursor, query) for query in (TABLES, COLUMNS, FOREIGN_KEYS, UNIQUE_KEYS, "SHOW GRANTS")
        )
    home = server_at(location).database
    # A name in the layer ends its schema at the first dot.
    names = {(s, t): t if s == home and "." not in t else f"{s}.{t}" for s, t, *_ in columns if "." not in s}
    views = frozenset(names[s, t] for s, t, kind, _ in relations if kind == "VIEW" and (s, t) in names)
    comments: dict[str | Place, str] = {
        names[s, t]: comment for s, t, kind, comment in relations if kind != "VIEW" and (s, t) in names
    }
    tables: dict[str, dict[str, str]] = {}
    places = {}
    for schema, table, column, kind, comment in columns:
        if name := names.get((schema, table)):
            tables.setdefault(name, {})[column] = kind
            places[schema, table, column] = (name, column)
            comments[name, column] = comment
    indexes: dict[tuple[str, str, str], list[str]] = {}
    for schema, table, index, column in unique:
        indexes.setdefault((schema, table, index), []).append(column)
    return Catalog(
        tables,
        {".".join(parts): name for parts, name in names.items()},
        can_write=any(_writes(grant) for (grant,) in grants),
        comments={subject: comment for subject, comment in comments.items() if comment},
        views=views,
        foreign_keys={places[key[:3]]: places[key[3:]] for key in foreign if key[:3] in places and key[3:] in places},
        unique_keys=keys_by_table(
            (names[s, t], key) for (s, t, _), key in indexes.items() if all((s, t, part) in places for part in key)
        ),
    )


def _writes(grant: str) -> bool:
    """A grant of a role has no ON. The role's own privileges are listed as the account's."""
    given = re.match(r"GRANT (.+?) ON ", re.sub(r"`[^`]*`", "", grant))
    return given is not None and not READING.issuperset(re.sub(r" \([^)]*\)", "", given[1]).split(", "))


def _set_zone(cursor: Cursor, zone: str) -> bool:
    """False where the server does not know the zone, as none does until its zone tables are loaded."""
    try:
        cursor.execute("SET time_zone = %s", [zone])
    except pymysql.MySQLError as error:
        if error.args[0] != UNKNOWN_ZONE:
            raise
        return False
    return True


def _all(cursor: Cursor, sql: str, values: tuple[Any, ...] | None = None) -> tuple[tuple[Any, ...], ...]:
    cursor.execute(sql, values)
    return cursor.fetchall()


@contextmanager
def _session(location: str, account: Account) -> Iterator[Cursor]:
    with closing(_connect(location, account)) as connection:
        cursor = connection.cursor()
        try:
            cursor.execute(SESSION, [math.ceil(settings.KB_SQL_TIMEOUT * 1000), math.ceil(settings.KB_SQL_TIMEOUT)])
            cursor.execute("START TRANSACTION READ ONLY")
            # PyMySQL has one limit for the greeting and for results, and no public way to change it.
            connection._read_timeout = settings.KB_SQL_TIMEOUT + LONGEST_CONNECT  # type: ignore[attr-defined]
            yield cursor
        except pymysql.MySQLError as error:
            code, said = error.args[0], f"MySQL says: {_cause(error, account)}."
            if code in TOO_SLOW:
                raise TimedOut from None
            if code in GONE:
                _cancel(location, account, connection.thread_id())  # type: ignore[no-untyped-call]
                raise SourceDown(said) from None
            raise (Refused if code == READ_ONLY else Failure)(said) from None


def _cancel(location: str, account: Account, thread: int) -> None:
    """MySQL goes on with a query whose client has left, and a view's function can outlast the time limit."""
    with suppress(SourceDown, pymysql.MySQLError), closing(_connect(location, account)) as connection:
        connection.cursor().execute("KILL %s", [thread])


def _connect(location: str, account: Account) -> "pymysql.Connection[Cursor]":
    server = server_at(location)
    is_socket = server.host.startswith("/")
    mode = server.sslmode or ("disable" if is_socket else "prefer")
    wait = min(LONGEST_CONNECT, math.ceil(settings.KB_SQL_TIMEOUT))
    try:
        return pymysql.connect(
            host=None if is_socket else server.host,
            unix_socket=server.host if is_socket else None,
            port=server.port,
            database=server.database,
            user=account.user,
            # As text, PyMySQL would send it in Latin-1.
            password=account.password.encode(),
            ssl_disabled=mode == "disable",
            ssl=None if mode in ("disable", "allow", "prefer") else _tls(mode),
            charset="utf8mb4",
            # A TIME is also a length of time, which Python would write in days.
            conv={**conversions, FIELD_TYPE.TIME: str},
            program_name="Countersign",
            connect_timeout=wait,
            read_timeout=wait,
            write_timeout=wait,
        )
    # What is not MySQL can greet in any way, and PyMySQL then fails in any way.
    except Exception as error:
        raise SourceDown(f"Could not connect to MySQL: {_cause(error, account)}.") from None


@cache
def _tls(mode: str) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.check_hostname = mode == "verify-full"
    context.verify_mode = ssl.CERT_NONE if mode == "require" else ssl.CERT_REQUIRED
    return context


def _cause(error: Exception, account: Account) -> str:
    cause = str(error.args[-1] if error.args else error).rstrip(".")
    return cause.replace(f"'{account.user}'", "…")
