"""Fixtures that put the shop in a SQLite file, on the tests' PostgreSQL server, and on a MySQL server."""

import sqlite3
from contextlib import closing
from urllib.parse import quote

import psycopg
import pytest
from django.conf import settings as django_settings
from pymysql.constants import CLIENT

from kb.review import kinds
from kb.sql_templates import connections
from kb.sql_templates.database import database_for
from kb.sql_templates.layer import SourceContent
from tests.content import publish
from tests.sql_templates import mysql_server
from tests.sql_templates.shop import SCHEMA, TABLES

# MySQL runs where a test asks for it, so that the others need not start it.
every_engine = pytest.mark.parametrize("engine", ["sqlite", "postgresql", "mysql"])


def connect(database):
    own = django_settings.DATABASES["default"]
    return psycopg.connect(
        host=own["HOST"], user=own["USER"], password=own["PASSWORD"], dbname=database, autocommit=True
    )


def url_of(database, user="shop_owner"):
    return f"postgresql://{user}:s3cret@{quote(django_settings.DATABASES['default']['HOST'], safe='')}/{database}"


@pytest.fixture(scope="session")
def shop_server(embedded_services):
    with connect("postgres") as server:
        server.execute("CREATE ROLE shop_owner LOGIN; CREATE ROLE shop_reader LOGIN")
        server.execute("CREATE DATABASE shop OWNER shop_owner")
    with connect("shop") as shop:
        shop.execute(f"SET ROLE shop_owner; {SCHEMA}; GRANT SELECT ON ALL TABLES IN SCHEMA public TO shop_reader")
        shop.execute("CREATE SCHEMA hr; CREATE TABLE hr.orders AS SELECT 7 AS id")


def mysql_url(socket, user="shop_owner", database="shop"):
    return f"mysql://{user}:s3cret@{quote(socket, safe='')}/{database}"


def on_mysql(socket, script, database="shop"):
    """Runs it as root, with names in double quotes. Returns the last statement's rows."""
    with mysql_server.as_root(socket, database=database, client_flag=CLIENT.MULTI_STATEMENTS) as root:
        cursor = root.cursor()
        cursor.execute("SET sql_mode = 'ANSI_QUOTES', time_zone = '+00:00'")
        cursor.execute(script.strip())
        while cursor.nextset():
            pass
        return list(cursor.fetchall())


@pytest.fixture(scope="session")
def mysql_shop():
    """The server's socket. Its mode and zone are ones that would change what a query means."""
    mode = "--sql-mode=ANSI,NO_BACKSLASH_ESCAPES,HIGH_NOT_PRECEDENCE"
    with mysql_server.running(mode, "--default-time-zone=-03:00") as socket:
        on_mysql(socket, "CREATE DATABASE shop; CREATE DATABASE hr; CREATE TABLE hr.orders AS SELECT 7 AS id", None)
        on_mysql(socket, SCHEMA.replace("numeric", "decimal(9, 1)"))
        on_mysql(
            socket,
            """
            CREATE USER shop_owner IDENTIFIED BY 's3cret', shop_reader IDENTIFIED BY 's3cret';
            GRANT ALL ON shop.* TO shop_owner; GRANT SELECT ON hr.* TO shop_owner;
            GRANT SELECT ON shop.* TO shop_reader
            """,
        )
        yield socket


@pytest.fixture
def pack(tmp_path, settings):
    """A pack's folder, with the shop in it."""
    settings.KB_SQLITE_FOLDER = tmp_path / "sources"
    (tmp_path / "pack").mkdir()
    with closing(sqlite3.connect(tmp_path / "pack/shop.sqlite")) as shop:
        shop.executescript(f"BEGIN; {SCHEMA} COMMIT;")
    return tmp_path / "pack"


@pytest.fixture(params=["sqlite", "postgresql"])
def engine(request):
    return request.param


@pytest.fixture
def layer(engine, pack, shop_server, operator, request):
    url = "sqlite:///shop.sqlite" if engine == "sqlite" else url_of("shop")
    if engine == "mysql":
        url = mysql_url(request.getfixturevalue("mysql_shop"))
    return {"engine": engine, "location": connections.adopt(url, pack, key="shop", actor=operator)[1], "tables": TABLES}


@pytest.fixture
def database(layer):
    return database_for("shop", SourceContent.parse(layer))


@pytest.fixture
def shop(agent, layer):
    return publish(kinds.SOURCE, "shop", **layer)
