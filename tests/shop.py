"""A small bicycle shop with all three layers, for the tests of whole questions."""

import io
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from kb.documents.files import store_file
from kb.planner.answering import answer
from tests.content import publish

NOW = datetime(2026, 3, 15, tzinfo=UTC)
WARRANTY = "  Five years on the frame,\r\nand two on <b>everything</b> else.\n"
GUIDE = """# Care guide

## Chains

Oil the chain every 200 kilometres. Wipe off what is left over.

## Warranty

The warranty on the TR-10 bicycle lasts three years.
"""
SALES = [
    ("2026-02-03", "NSW", "TR-10", 4),
    ("2026-02-28", "NSW", "TR-20", 3),
    ("2026-02-10", "VIC", "TR-10", 9),
    ("2026-02-11", "QLD", "TR-10", 50),
    ("2026-03-01", "NSW", "TR-10", 100),
]


def publish_document(key, text, **about):
    stored = store_file(f"{key}.md", io.BytesIO(text.encode()))
    return publish("document", key, file=stored, filename=f"{key}.md", title=about.pop("title", key), **about)


def publish_sales(folder):
    Path(folder).mkdir(parents=True, exist_ok=True)
    (Path(folder) / "shop.sqlite").unlink(missing_ok=True)
    with closing(sqlite3.connect(Path(folder) / "shop.sqlite")) as database, database:
        database.execute("CREATE TABLE shipments (shipped_on TEXT, state TEXT, model TEXT, units INTEGER)")
        database.executemany("INSERT INTO shipments VALUES (?, ?, ?, ?)", SALES)
    columns = {"shipped_on": {}, "model": {}, "units": {}, "state": {"values": {"VIC": ["Victoria"]}}}
    table = {"columns": columns, "row_filter": {"column": "state", "attribute": "states"}}
    publish("source", "shop", engine="sqlite", location="shop.sqlite", tables={"shipments": table})
    return publish(
        "sql",
        "shipped",
        source="shop",
        questions=["How many units did we ship to Victoria last month?", "How many TR-20 did we ship in January?"],
        sql="""SELECT SUM(units) AS units FROM shipments
            WHERE state IN (:state) AND model = :model AND shipped_on >= :period_start AND shipped_on < :period_end""",
        parameters={
            "state": {"type": "value", "column": "shipments.state", "optional": True},
            "model": {"type": "value", "column": "shipments.model", "optional": True},
            "period": {"type": "period"},
        },
    )


@pytest.fixture
def shop(agent, settings):
    """The published revisions, by key."""
    revisions = [
        publish_document("guide", GUIDE, title="Care guide"),
        publish("qa", "warranty-10", questions=["What is the warranty on the TR-10?"], answer=WARRANTY),
        publish("qa", "warranty-20", questions=["What is the warranty on the TR-20?"], answer="Seven years."),
        publish("qa", "weight-10", questions=["How much does the TR-10 weigh?"], answer="11 kg."),
        publish("qa", "hours", questions=["When is the workshop open?"], answer="Nine to five."),
        publish("qa", "margin", questions=["What is our margin on helmets?"], answer="41 percent.", groups=["sales"]),
        publish_sales(settings.KB_SQLITE_FOLDER),
    ]
    return {revision.item.key: revision for revision in revisions}


@pytest.fixture
def ask(scope, asker):
    """Asks the questions in one conversation, and gives the last turn's reply."""

    def last_reply(*questions, user=asker, **options):
        conversation = None
        for question in questions:
            turn = answer(scope(user, NOW), question, conversation, **options)
            conversation = turn.conversation
        return turn.as_json()

    return last_reply


def keys(reply):
    return [part.get("key", part["kind"]) for part in reply["parts"]]


def offered(reply):
    return [option["key"] for option in reply["options"]]
