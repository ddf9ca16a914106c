import io
from functools import cache
from pathlib import Path

import pytest
from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing
from reportlab.platypus import Table

from kb.documents import chunking, parsing
from kb.documents.blocks import Shape
from kb.errors import Invalid
from tests.documents.samples import RATINGS, paragraph, pdf, ruled

REAL = Path(__file__).parents[3] / "shared" / "documents"


def read(data):
    return parsing.parse("a.pdf", io.BytesIO(data))


@cache
def real(name):
    if not (REAL / name).exists():
        pytest.skip("The real documents are not here.")
    return read((REAL / name).read_bytes())


def test_chart_is_one_figure_and_its_scale_is_not_text():
    chart, drawing = VerticalBarChart(), Drawing(260, 130)
    chart.data, chart.categoryAxis.categoryNames = [(12, 31, 47)], ["Spring", "Summer", "Autumn"]
    chart.valueAxis.valueMin, chart.valueAxis.valueMax, chart.valueAxis.valueStep = 0, 50, 10
    drawing.add(chart)
    layout = read(pdf(paragraph("Sales rose."), drawing))
    [figure] = [each for each in layout.stretches if each.shape == Shape.FIGURE]
    assert "Sales rose.\n\nPrinted copy" in layout.text
    assert figure.description == "A chart with a scale from 0 to 50. Labels: Spring Summer Autumn"


def test_shaded_table_that_counts_down_is_no_chart():
    rows = [
        ["Score", "Meaning"],
        *([str(n), f"Grade {name}"] for n, name in zip((5, 4, 3, 2, 1), "ABCDE", strict=True)),
    ]
    shaded = ruled(rows, ("BACKGROUND", (1, 2), (1, 3), "yellow"), colWidths=[40, 200])
    assert "| 3 | Grade C |" in read(pdf(shaded)).text


def test_rows_under_labels_keep_their_label_and_the_header():
    rows = [["", "This year", "Last year"], ["Sales"], ["Urns", "410", "380"], ["Costs"], ["Urns", "95", "90"]]
    indents = [("LEFTPADDING", (0, row), (0, row), 18) for row in (2, 4)]
    text = read(pdf(Table(rows, colWidths=90, style=indents))).text
    assert "| Sales | This year | Last year |\n| --- | --- | --- |\n| Urns | 410 | 380 |" in text
    assert "| Costs | This year | Last year |\n| --- | --- | --- |\n| Urns | 95 | 90 |" in text


def test_table_with_open_sides_keeps_its_outer_columns():
    rows = [[*row, note] for row, note in zip(RATINGS, ["Note", "New", "Old"], strict=True)]
    rules = [("INNERGRID", (0, 0), (-1, -1), 0.5, "black"), ("LINEABOVE", (0, 0), (-1, 0), 0.5, "black")]
    assert "| KT-60 | 6 litres | 17 kg | Old |" in read(pdf(Table(rows, style=rules))).text


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("charts.pdf", "| Ethanol ($/gal) | W/E 02/24/17 | Last Week | Year Ago |"),
        ("charts.pdf", "| Midwest (Food Grade) | 37.88 | 37.75 | 39.75 - 40.75 |"),
        ("borderless-table.pdf", "| SKU-9201 |  | 780 | 778 |  | OK |"),
        ("rotated-table.pdf", "| Admin | Pre-Pawn Handgun | Pre-Pawn Long Gun |"),
        ("rotated-table.pdf", "| 2,236,457 |\n\n"),
        ("three-columns.pdf", "a specific portion of the proposal, explain"),
        ("three-columns.pdf", "replace the existing Airspeed Unreliable paragraph with"),
        ("three-columns.pdf", "| AFM revisions | 1 work-hour × $85 per hour = $85 | $0 | $85 | $6,205. |"),
        ("scan.pdf", "| Heart Rate | 78 bpm | 60-100 bpm | NORMAL |"),
        ("scan.pdf", "for the past 6 weeks"),
    ],
)
def test_real_document_reads_as_a_person_reads_it(name, words):
    assert words in real(name).text


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("charts.pdf", "46.00"),
        ("three-columns.pdf", "VerDate"),
        ("three-columns.pdf", "47698"),
        ("scan.pdf", "Page 1 of 3"),
    ],
)
def test_real_document_loses_its_furniture(name, words):
    assert words not in real(name).text


def test_real_table_of_fifteen_pages_is_one_unit():
    cuts = [cut for cut in chunking.cut(real("long-table.pdf")) if cut.table_header.startswith("| Notice Date |")]
    assert {cut.page for cut in cuts} == set(range(1, 16))
    assert len({cut.whole for cut in cuts}) == 1


def test_real_encrypted_file_says_so():
    with pytest.raises(Invalid, match="encrypted"):
        real("password.pdf")
