from lxml import etree
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.oxml.ns import qn

from tests.documents.formats.files import read, saved, text_of


def test_slides_keep_their_numbers_lists_and_notes():
    deck = Presentation()
    hidden, slide = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(2))
    hidden.shapes.title.text = "Draft"
    hidden.element.set("show", "0")
    slide.shapes.title.text = "Reset"
    slide.placeholders[1].text = "Unplug\nWait\nCarefully"
    for paragraph in slide.placeholders[1].text_frame.paragraphs[:2]:
        etree.SubElement(paragraph._p.get_or_add_pPr(), qn("a:buAutoNum"), type="arabicPeriod")
    slide.notes_slide.notes_text_frame.text = "Takes a minute."
    layout = read("a.pptx", saved(deck))
    assert layout.text == "# Reset\n\n1. Unplug\n2. Wait\n- Carefully\n\n## Notes\n\nTakes a minute."
    assert {stretch.page for stretch in layout.stretches} == {2}


def test_tables_and_charts_are_read_from_the_top():
    deck = Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    data = CategoryChartData(number_format="0%")
    data.categories = ["North", "South", "West"]
    data.add_series("Share", [0.4, None, 0])
    shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 500, 100, 100, data)
    table = shapes.add_table(3, 2, 0, 0, 100, 100).table
    for box, text in zip(table.iter_cells(), ["a", "b", "x", "1", "", "1"], strict=True):
        box.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert text_of("a.pptx", saved(deck)) == [
        *("# Slide 1", "| a | b |", "| x | 1 |", "| x | 1 |"),
        *("|  | Share |", "| North | 40% |", "| South |  |", "| West | 0% |"),
    ]
