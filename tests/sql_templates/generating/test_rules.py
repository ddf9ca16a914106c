from datetime import datetime

import pytest

from kb.review import kinds
from kb.sql_templates.engines.exchange import Catalog
from kb.sql_templates.execution import run
from kb.sql_templates.generating.schema import schema_of
from kb.sql_templates.generating.subjects import subject_of
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.reading import Fit, read_question
from tests.content import publish
from tests.sql_templates.databases import every_engine
from tests.sql_templates.shop import TABLES as SHOP

NOW = datetime.fromisoformat("2026-03-15T12:00")


def published(findings):
    return {
        publish(kinds.TEMPLATE, f"t{number}", **candidate.template.stored()): candidate.template.questions
        for number, candidate in enumerate(findings.candidates)
    }


def rows(scope, question):
    [reading] = [each for each in read_question(scope, question) if each.fit == Fit.FITS]
    return [tuple(row) for row in run(scope, reading.revision, reading.filling).rows]


def test_published_candidates_answer_their_examples_with_the_right_numbers(source, generate, scope):
    findings = generate(source, "harvests", "loans", "repayments")
    assert findings.left_out == []
    templates, asking = published(findings), scope(now=NOW)
    for revision, questions in templates.items():
        for question in questions:
            assert [each.revision for each in read_question(asking, question) if each.fit == Fit.FITS] == [revision]
    expected = {
        "What were the total crates this year?": [(9,)],  # with the harvest that has no farm
        "Total yield for quince last month": [(3,)],
        "What is the average unit price?": [(4,)],
        "Crates by month": [("2026-01", 5), ("2026-02", 4)],
        "Top 3 farms by crates": [("Oakdene", 5), ("Oakdene", 3)],  # two farms of one name
        "What is the total repayment amount?": [
            ("AUD", 10),
            ("NZD", 7),
        ],  # of the asker's loans, and not across currencies
    }
    assert {question: rows(asking, question) for question in expected} == expected
    said = findings.model_dump_json()
    assert "the hills" in said
    # Switched off, in filtered rows, a code, and dates that would compare wrongly.
    for absent in ("secret_bonus", "bank_account", "QLD", "Queensland", "field_no", "paid_on"):
        assert absent not in said

    again = generate(source, "harvests", "loans", "repayments")
    assert again.candidates == []
    assert all("already answers this" in each.reason for each in again.left_out)


@every_engine
def test_each_engine_runs_declared_joins_and_quoted_names(agent, layer, generate, scope):
    columns = SHOP["orders"]["columns"] | {"customer_id": {"references": "customers.id"}}
    tables = SHOP | {"orders": SHOP["orders"] | {"columns": columns}}
    findings = generate(publish(kinds.SOURCE, "shop", **layer | {"tables": tables}), "orders", "Price List")
    assert findings.left_out == []
    published(findings)
    asking = scope(now=NOW)
    assert rows(asking, "Units by month") == [("2026-01", 5), ("2026-02", 12)]
    assert rows(asking, "Top 2 customers by units") == [("O'Neil", 15), ("Ann", 2)]
    assert float(rows(asking, "What is the average price?")[0][0]) == 1.5


def subject(types, bodies=None, **catalog):
    tables = {name: {"columns": dict.fromkeys(each) | (bodies or {}).get(name, {})} for name, each in types.items()}
    layer = SourceContent.parse({"engine": "sqlite", "location": "a.sqlite", "tables": tables})
    return subject_of(schema_of(layer, Catalog(types, {}, **catalog)), "trips", lambda place: True)


@pytest.mark.parametrize(
    ("function", "names"),
    [
        ("SUM", ["distance", "total_price", "AmountPaid", "days", "discount_amount"]),
        ("AVG", ["UnitCost", "list_price", "tax_rate", "cost_per_day", "rating"]),
        (None, ["driver_id", "driverid", "ZipCode", "year", "is_late", "ticket_no", "latitude", "closing_balance"]),
    ],
)
def test_what_is_a_measure(function, names):
    for name in names:
        measures = subject({"trips": {name: "numeric", "left_on": "date"}}).measures
        assert next((each.function for each in measures if each.column), None) == function, name


@pytest.mark.parametrize(
    ("pointers", "keys", "joined"),
    [
        ({"a": "depots.code"}, (("code",),), True),
        ({"a": "depots.code"}, (), True),
        ({"a": "depots.code"}, (("code", "city"),), False),
        ({"a": "depots.code"}, (("city",),), False),
        ({"a": "depots.code", "b": "depots.code"}, (("code",),), False),
    ],
)
def test_a_join_is_followed_only_to_one_row_and_in_one_way(pointers, keys, joined):
    types = {"trips": {"a": "int", "b": "int"}, "depots": {"code": "int", "city": "text"}}
    bodies = {"trips": {name: {"references": target} for name, target in pointers.items()}}
    groupings = subject(types, bodies, unique_keys={"depots": keys}).groupings
    assert [each.name for each in groupings] == (["city"] if joined else [])
