import sqlite3
from contextlib import closing

import pytest

from kb.jobs import queue
from kb.review import kinds
from kb.sql_templates.generating import batches
from kb.sql_templates.generating.candidates import Findings
from tests.chat_server import provider  # noqa: F401
from tests.content import publish

SCHEMA = """
    CREATE TABLE farms (id integer PRIMARY KEY, name text, region text, bank_account text);
    CREATE TABLE harvests (id integer PRIMARY KEY, farm_id integer REFERENCES farms, crop text, picked_on date,
        crates integer, unit_price real, field_no integer, secret_bonus integer);
    CREATE TABLE loans (id integer PRIMARY KEY, branch text, principal integer);
    CREATE TABLE repayments (id integer PRIMARY KEY, loan_id integer REFERENCES loans, amount integer, currency text,
        paid_on text);
    CREATE TABLE payroll (salary integer);
    INSERT INTO farms VALUES (1, 'Oakdene', 'Highland', 'x'), (2, 'Oakdene', 'Lowland', 'y');
    INSERT INTO harvests VALUES (1, 1, 'quince', '2026-01-31', 5, 2, 7, 0), (2, 2, 'quince', '2026-02-01', 3, 4, 7, 0),
        (3, NULL, 'medlar', '2026-02-02', 1, 6, 8, 0);
    INSERT INTO loans VALUES (1, 'NSW', 100), (2, 'QLD', 200);
    INSERT INTO repayments VALUES (1, 1, 10, 'AUD', '31/01/2026'), (2, 1, 7, 'NZD', '01/02/2026'),
        (3, 2, 500, 'AUD', '01/02/2026');
"""
TABLES = {
    "farms": {"columns": {"id": None, "name": None, "region": {"values": {"Highland": ["the hills"]}}}},
    "harvests": {
        "description": "One row for each day's picking.",
        "columns": dict.fromkeys(["id", "farm_id", "crop", "picked_on", "unit_price", "field_no"])
        | {"crates": {"synonyms": ["yield"]}},
    },
    "loans": {
        "row_filter": {"column": "branch", "attribute": "states"},
        "columns": {"id": None, "principal": None, "branch": {"values": {"QLD": ["Queensland"]}}},
    },
    "repayments": {"columns": dict.fromkeys(["id", "loan_id", "amount", "currency", "paid_on"])},
}


@pytest.fixture
def source(agent, settings, tmp_path):
    settings.KB_SQLITE_FOLDER = tmp_path
    with closing(sqlite3.connect(tmp_path / "cooperative.sqlite")) as connection:
        connection.executescript(SCHEMA)
    return publish(kinds.SOURCE, "coop", engine="sqlite", location="cooperative.sqlite", tables=TABLES)


@pytest.fixture
def generate(analyst):
    def run(source, *tables, **options):
        batch = batches.start(source, tables, actor=analyst, **options)
        queue.run(batch.job_id)
        batch.refresh_from_db()
        assert (batch.job.state, batch.job.error) == ("done", "")
        return Findings.model_validate(batch.findings)

    return run
