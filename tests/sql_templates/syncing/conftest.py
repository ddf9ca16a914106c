"""A small published source whose database a test may change."""

import sqlite3
from contextlib import closing

import pytest

from kb.review import kinds
from kb.sql_templates import connections
from tests.content import publish
from tests.sql_templates.databases import connect, url_of

SCHEMA = """
    CREATE TABLE depots (id integer PRIMARY KEY, town varchar(20), region text, code text);
    CREATE TABLE loads (id integer PRIMARY KEY, depot_id integer REFERENCES depots (id), weight integer, note text);
    CREATE VIEW "Heavy / loads" AS SELECT id FROM loads;
    INSERT INTO depots VALUES (1, 'Albury', 'NSW', 'a'), (2, 'Cairns', 'QLD', 'c');
"""
TABLES = {
    "depots": {"row_filter": {"column": "region", "attribute": "states"}, "columns": {"id": None, "town": None}},
    "loads": {"columns": dict.fromkeys(["id", "depot_id", "weight", "note"])},
}


@pytest.fixture
def in_file(tmp_path, settings):
    settings.KB_SQLITE_FOLDER = tmp_path

    def change(sql):
        with closing(sqlite3.connect(tmp_path / "fleet.sqlite")) as database:
            database.executescript(f"BEGIN; {sql}; COMMIT;")

    change(SCHEMA)
    return change


@pytest.fixture
def fleet(in_file, operator):
    return publish(kinds.SOURCE, "fleet", engine="sqlite", location="fleet.sqlite", tables=TABLES)


@pytest.fixture
def on_server(shop_server):
    with connect("postgres") as server:
        server.execute("CREATE DATABASE fleet OWNER shop_owner")
        with connect("fleet") as database:
            database.execute(f"SET ROLE shop_owner; {SCHEMA}")
            yield database.execute
        server.execute("DROP DATABASE fleet WITH (FORCE)")


@pytest.fixture
def served_fleet(on_server, operator, tmp_path):
    engine, location = connections.adopt(url_of("fleet"), tmp_path, key="fleet", actor=operator)
    return publish(kinds.SOURCE, "fleet", engine=engine, location=location, tables=TABLES)
