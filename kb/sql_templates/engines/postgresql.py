"""PostgreSQL sources: one connection and one read-only transaction for each query, which is never committed."""

import math
import os
import re
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from decimal import Decimal
from functools import cache
from typing import Any

import psycopg
from django.conf import settings
from django.db import connection as platform
from psycopg import errors
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.types.numeric import Int4
from psycopg.types.string import TextLoader

from kb.sql_templates.engines.exchange import LONGEST_CONNECT, Bound, Catalog, Place, Request, Rows, keys_by_table
from kb.sql_templates.failures import Failure, Refused, SourceDown, TimedOut
from kb.sql_templates.locations import Account, server_at
from kb.sql_templates.models import Credentials

SESSION = """
    SELECT set_config('statement_timeout', $1, true), set_config('TimeZone', $2, true),
           set_config('standard_conforming_strings', 'on', true), set_config('DateStyle', 'ISO, YMD', true),
           set_config('IntervalStyle', 'postgres', true), scale(0::money::numeric)
"""
# The same through a socket, another host name, a proxy or a pooler.
IDENTITY = """
    SELECT extract(epoch FROM pg_postmaster_start_time())::text, oid::text FROM pg_catalog.pg_database
    WHERE datname = current_database()
"""
# A replica or a restored copy is another server, and holds the same secrets.
HOLDS_PLATFORM = "SELECT 1 FROM pg_catalog.pg_class WHERE relname = $1"
RELATIONS = r"""
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
      AND has_schema_privilege(n.oid, 'USAGE')
"""
TABLES = f"""
    SELECT c.oid, n.nspname, c.relname, pg_table_is_visible(c.oid), c.relkind IN ('v', 'm'),
           obj_description(c.oid, 'pg_class')
    {RELATIONS} AND has_any_column_privilege(c.oid, 'SELECT') ORDER BY n.nspname, c.relname
"""
# A key to a partitioned table is repeated for each partition.
FOREIGN_KEYS = """
    SELECT k.conrelid, k.conkey[1], k.confrelid, k.confkey[1] FROM pg_catalog.pg_constraint k
    WHERE k.contype = 'f' AND cardinality(k.conkey) = 1 ORDER BY k.conparentid DESC, k.conname
"""
UNIQUE_KEYS = """
    SELECT indrelid, (indkey::int2[])[0:indnkeyatts - 1] FROM pg_catalog.pg_index
    WHERE indisunique AND indisvalid AND indpred IS NULL ORDER BY indisprimary DESC, indexrelid
"""
COLUMNS = f"""
    SELECT r.oid, a.attnum, a.attname, format_type(a.atttypid, a.atttypmod), col_description(r.oid, a.attnum)
    FROM (SELECT c.oid, n.nspname, c.relname {RELATIONS}) r
    JOIN pg_catalog.pg_attribute a ON a.attrelid = r.oid AND a.attnum > 0 AND NOT a.attisdropped
    WHERE has_column_privilege(r.oid, a.attnum, 'SELECT') ORDER BY r.nspname, r.relname, a.attnum
"""
CAN_WRITE = f"""
    SELECT has_database_privilege(current_database(), 'CREATE') OR EXISTS (
        SELECT 1 {RELATIONS}
        AND (has_table_privilege(c.oid, 'DELETE, TRUNCATE') OR has_any_column_privilege(c.oid, 'INSERT, UPDATE'))
    )
"""


def fetch(location: str, account: Account, request: Request) -> Rows:
    with _session(location, account, request.zone) as cursor:
        sql = f"EXPLAIN {request.sql}" if request.plan_only else request.sql
        # A prepared statement is always a single one, whatever its text.
        cursor.execute(sql, [_bindable(value) for value in request.values.values()], prepare=True)
        return Rows(tuple(column.name for column in cursor.description or ()), cursor.fetchmany(request.most_rows))


def inspect(location: str, account: Account) -> Catalog:
    with _session(location, account, "UTC") as cursor:
        relations, columns, foreign, unique, can_write = (
            cursor.execute(query).fetchall() for query in (TABLES, COLUMNS, FOREIGN_KEYS, UNIQUE_KEYS, CAN_WRITE)
        )
    names, aliases, views = {}, {}, set()
    comments: dict[str | Place, str] = {}
    for oid, schema, table, visible, is_view, comment in relations:
        name = table if visible and "." not in table else f"{schema}.{table}"
        names[oid] = aliases[f"{schema}.{table}"] = name
        comments[name] = comment
        if is_view:
            views.add(name)
    tables: dict[str, dict[str, str]] = {}
    places = {}
    for oid, number, column, kind, comment in columns:
        if oid in names:
            tables.setdefault(names[oid], {})[column] = kind
            places[oid, number] = (names[oid], column)
            comments[names[oid], column] = comment
    return Catalog(
        tables,
        aliases,
        can_write=can_write[0][0],
        comments={subject: comment for subject, comment in comments.items() if comment},
        views=frozenset(views),
        foreign_keys={places[key[:2]]: places[key[2:]] for key in foreign if key[:2] in places and key[2:] in places},
        unique_keys=keys_by_table(
            (names[oid], [places[oid, number][1] for number in numbers])
            for oid, numbers in unique
            if all((oid, number) in places for number in numbers)
        ),
    )


@contextmanager
def _session(location: str, account: Account, zone: str) -> Iterator[psycopg.Cursor[Any]]:
    with closing(_connect(location, account)) as connection, _cut_off_if_silent(connection):
        connection.read_only = True
        # Python has no type for months, so an interval would come back as a wrong number of days.
        connection.adapters.register_loader("interval", TextLoader)
        cursor = connection.cursor()
        try:
            cursor.execute(SESSION, [str(math.ceil(settings.KB_SQL_TIMEOUT * 1000)), zone])
            places = cursor.fetchall()[0][-1]
            cursor.adapters.register_loader("money", _money_loader(places))
            is_platform = cursor.execute(IDENTITY).fetchone() == _own_identity()
            if is_platform or cursor.execute(HOLDS_PLATFORM, [Credentials._meta.db_table]).fetchone():
                raise Refused("The platform's own database cannot be a source.")
            yield cursor
        except errors.QueryCanceled as error:
            raise TimedOut from error
        except psycopg.Error as error:
            said = f"PostgreSQL says: {error.diag.message_primary or error}."
            if isinstance(error, errors.ReadOnlySqlTransaction):
                raise Refused(said) from error
            raise (SourceDown if connection.broken else Failure)(said) from error


@contextmanager
def _cut_off_if_silent(connection: psycopg.Connection[Any]) -> Iterator[None]:
    """libpq waits for ever on a server or a proxy that keeps the connection open and says nothing."""

    def cut() -> None:
        with suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)

    with socket.socket(fileno=os.dup(connection.fileno())) as line:
        timer = threading.Timer(settings.KB_SQL_TIMEOUT + LONGEST_CONNECT, cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


@cache
def _money_loader(places: int) -> type[Loader]:
    class MoneyLoader(Loader):
        """Money comes as text in the server's locale, such as -$1,200.50 or (1.200,50 kr)."""

        def load(self, data: Buffer) -> Decimal:
            text = bytes(data).decode()
            sign = "-" if re.search("[-(\u2212]", text) else ""
            return Decimal(f"{sign}{re.sub('[^0-9]', '', text)}E-{places}")

    return MoneyLoader


def _connect(location: str, account: Account) -> psycopg.Connection[Any]:
    server = server_at(location)
    try:
        return psycopg.connect(
            host=server.host,
            port=server.port,
            dbname=server.database,
            sslmode=server.sslmode or "prefer",
            user=account.user,
            # libpq would fill in what is missing from the operator's own variables, files and certificates.
            password=account.password,
            passfile=f"{os.devnull}/none",
            sslcertmode="disable",
            gssencmode="disable",
            client_encoding="UTF8",
            application_name="Countersign",
            connect_timeout=min(LONGEST_CONNECT, math.ceil(settings.KB_SQL_TIMEOUT)),
            tcp_user_timeout=math.ceil(settings.KB_SQL_TIMEOUT + LONGEST_CONNECT) * 1000,
            keepalives_idle=LONGEST_CONNECT,
            keepalives_interval=1,
            cursor_factory=psycopg.RawCursor,
        )
    except (psycopg.Error, UnicodeError) as error:
        cause = str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip()
        if account.user:
            cause = cause.replace(f'"{account.user}"', "…")
        raise SourceDown(f"Could not connect to PostgreSQL: {cause}.") from None


def _own_identity() -> tuple[str, ...]:
    with platform.cursor() as cursor:
        cursor.execute(IDENTITY)
        return tuple(cursor.fetchone())


def _bindable(value: Bound) -> Bound:
    # psycopg sends a small number as a smallint, whose products overflow.
    return Int4(value) if isinstance(value, int) and abs(value) < 2**31 else value
