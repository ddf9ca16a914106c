"""Fixtures that put the shop in a real SQLite file and in a second database on the tests' PostgreSQL server."""

import sqlite3
from contextlib import closing
from urllib.parse import quote

import psycopg
import pytest
from django.conf import settings as django_settings

from kb.review import kinds
from kb.sql_templates import connections
from kb.sql_templates.database import database_for
from kb.sql_templates.layer import SourceContent
from tests.content import publish
from tests.sql_templates.shop import SCHEMA, TABLES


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
def layer(engine, pack, shop_server, operator):
    url = "sqlite:///shop.sqlite" if engine == "sqlite" else url_of("shop")
    return {"engine": engine, "location": connections.adopt(url, pack, key="shop", actor=operator)[1], "tables": TABLES}


@pytest.fixture
def database(layer):
    return database_for("shop", SourceContent.parse(layer))


@pytest.fixture
def shop(agent, layer):
    return publish(kinds.SOURCE, "shop", **layer)
