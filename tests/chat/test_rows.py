import csv
import io
import json
from decimal import Decimal

import pytest
from openpyxl import load_workbook

from kb.api.rest.asking import Answer
from kb.api.rest.exact import json_response
from kb.chat.charts import charts_for
from kb.chat.downloads import as_csv, as_excel
from kb.chat.tables import columns_of, quote_of
from kb.planner.models import Turn
from kb.review import publishing

LARGE = Decimal("12345678901234567.80")


def part(columns, rows, **more):
    about = {"units": [""] * len(columns), "truncated": False, "text": "=Sales", "sql": "SELECT", "ran_at": "2026"}
    return about | {"columns": columns, "rows": rows} | more


@pytest.mark.parametrize(
    ("name", "unit", "cells", "shown"),
    [
        ("a", "", [1234.5, 3, None], ["1,234.5", "3.0", "—"]),
        ("a", "USD", [1234.5, 3], ["1,234.50", "3.00"]),
        ("a", "", [LARGE, Decimal("0.125")], ["12,345,678,901,234,567.800", "0.125"]),
        ("units", "", [2025], ["2,025"]),
        ("order_year", "", [2025], ["2025"]),
        ("InvoiceId", "", [10234], ["10234"]),
        ("paid", "", [10234], ["10,234"]),
        ("a", "", ["007", True], ["007", "True"]),
    ],
)
def test_cells_are_formatted_without_changing_them(name, unit, cells, shown):
    (column,) = columns_of(part([name], [[cell] for cell in cells], units=[unit]))
    assert column.shown == shown
    assert column.heading.endswith(f"({unit})") == bool(unit)


@pytest.mark.parametrize(
    ("result", "over_time"),
    [
        (part(["state", "units"], [["NSW", 1], ["VIC", 2]]), [False]),
        (part(["model", "state", "units", "kg"], [["A", "NSW", 1, 5], ["A", "VIC", 2, 6]]), [False, False]),
        (part(["month", "units"], [[f"2026-0{i}", i] for i in range(1, 7)]), [True]),
        (part(["units"], [[1], [2]]), []),
        (part(["state", "units"], [["NSW", 1]]), []),
        (part(["state", "units"], [["NSW", 0], ["VIC", 0]]), []),
        (part(["state", "units"], [["NSW", 1], ["VIC", None]]), []),
        (part(["state", "units"], [["NSW", 1], ["NSW", 2], ["VIC", 3]]), []),
        (part(["model", "state", "units"], [["A", "NSW", 1], ["B", "VIC", 2]]), []),
        (part(["state", "units"], [["NSW", 1], ["VIC", 2]], truncated=True), []),
    ],
)
def test_chart_only_where_the_shape_suits_one(result, over_time):
    assert [chart.over_time for chart in charts_for(result)] == over_time


def test_bars_start_from_zero_on_both_sides():
    (chart,) = charts_for(part(["state", "profit"], [["NSW", -10], ["VIC", 30]]))
    assert [(bar.start, bar.length) for bar in chart.bars] == [(0, 25), (25, 75)]


HOSTILE = part(
    ["=name", "n"], [["=1+1", -5], [" @x", LARGE], ["007", Decimal("1.10")], ["Zoë\x01", None]], truncated=True
)


def test_text_stays_text_in_csv():
    rows = list(csv.reader(io.StringIO(as_csv(HOSTILE).decode("utf-8-sig"))))
    assert rows == [["'=name", "N"], ["'=1+1", "-5"], ["' @x", str(LARGE)], ["007", "1.10"], ["Zoë\x01", ""]]


def test_text_stays_text_in_excel():
    book = load_workbook(io.BytesIO(as_excel(HOSTILE)))
    rows = [("=name", "N"), ("=1+1", -5), (" @x", str(LARGE)), ("007", 1.1), ("Zoë\ufffd", None)]
    assert list(book["Result"].values) == rows
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
    assert "only the first 4 rows" in book["About"]["B1"].value


def test_decimals_keep_every_digit_in_storage_and_over_http(shop, ask):
    turn = Turn.objects.filter(pk=ask("When is the workshop open?")["id"])
    turn.update(reply=turn.get().reply | {"parts": [{"rows": [[LARGE]]}]})
    sent = json_response(Answer.model_validate(turn.get().as_json())).content
    assert str(json.loads(sent, parse_float=Decimal)["parts"][0]["rows"][0][0]) == str(LARGE)


def test_download_is_for_the_asker_and_only_while_the_answer_stands(shop, client, asker, outsider, reviewer):
    client.force_login(asker)
    question = "When is the workshop open? How many units did we ship to Victoria in February 2026?"
    page = client.post("/agents/desk/", {"question": question}, follow=True).text
    folder = f"/agents/desk/rows/{Turn.objects.get().pk}"
    assert f"{folder}/2.xlsx" in page
    assert client.get(f"{folder}/2.csv").content.decode("utf-8-sig") == '"Units"\r\n9\r\n'
    assert [client.get(f"{folder}/{name}").status_code for name in ("1.csv", "0.csv", "3.csv", "2.pdf")] == [404] * 4
    client.force_login(outsider)
    assert client.get(f"{folder}/2.csv").status_code == 404
    client.force_login(asker)
    publishing.retire(shop["shipped"], actor=reviewer, reason="Wrong.")
    assert client.get(f"{folder}/2.csv").status_code == 404


SIZES = "| Model | Cable | Note |\n| --- | --- | --- |\n| B-2 | 25 mm |  |"


@pytest.mark.parametrize(
    ("quote", "table", "shown"),
    [
        ("| B-2 | 25 mm |  |", SIZES, "Model: B-2 · Cable: 25 mm"),
        (SIZES, SIZES, "Model: B-2 · Cable: 25 mm"),
        ("| Model | Cable | Note |", SIZES, "Model · Cable · Note"),
        (r"| B-2 | red\|blue |", "", "B-2 · red|blue"),
        ("|x| is the size of x.", "", "|x| is the size of x."),
    ],
)
def test_row_quoted_from_a_document_is_shown_with_its_headings_and_no_markdown(quote, table, shown):
    assert quote_of({"quote": quote, "table": table}) == shown
