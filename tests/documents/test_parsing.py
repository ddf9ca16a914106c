import io

import pytest
from click.testing import CliRunner
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BalancedColumns, PageBreak, Spacer, Table

from kb.cli.document import document
from kb.documents import chunking, parsing
from kb.documents import pdf as pdf_parser
from kb.documents.files import open_file, store_file
from kb.errors import Invalid
from tests.documents.samples import RATINGS, manual, paragraph, pdf, ruled

RATINGS_TEXT = (
    "| Model | Capacity | Weight |\n| --- | --- | --- |\n| KT-40 | 4 litres | 11 kg |\n| KT-60 | 6 litres | 17 kg |"
)


def read(data, name="a.pdf"):
    return parsing.parse(name, io.BytesIO(data))


def drawn(draw):
    file = io.BytesIO()
    canvas = Canvas(file)
    draw(canvas)
    canvas.showPage()
    canvas.save()
    return file.getvalue()


def test_pdf_keeps_headings_tables_and_pages_and_drops_furniture():
    layout = read(manual())
    assert layout.text == (
        "# Urn manual\n\n## Setting up\n\nStand the urn on a level bench. Leave a gap of 150 mm behind it, "
        f"so that steam can escape.\n\n## Ratings\n\n{RATINGS_TEXT}"
    )
    place = layout.at(layout.text.index("KT-60"))
    assert (place.page, place.headings) == (2, ("Urn manual", "Ratings"))


def test_table_without_rules_is_a_table():
    assert RATINGS_TEXT in read(pdf(Table(RATINGS, colWidths=90))).text


def test_merged_cell_holds_for_each_row_that_it_covers():
    rows = [["Range", "Model", "Volts"], ["Urns", "KT-40", "230"], ["", "KT-60", "400"]]
    assert "| Urns | KT-60 | 400 |" in read(pdf(ruled(rows, ("SPAN", (0, 1), (0, 2))))).text


@pytest.mark.parametrize("repeat", [0, 1])
def test_long_table_is_one_table_searched_by_rows_with_its_header(repeat):
    layout = read(pdf(ruled([["Part", "Price"], *([f"P-{n}", f"{n}.50"] for n in range(100))], repeatRows=repeat)))
    cuts = chunking.cut(layout)
    assert layout.text.count("| Part | Price |") == 1
    assert {cut.table_header for cut in cuts if "P-" in layout.text[cut.start : cut.end]} == {"| Part | Price |"}
    assert sum(layout.text[cut.start : cut.end].count("| P-") for cut in cuts) == 100
    assert cuts[-1].page == 3


def test_columns_and_page_breaks_do_not_cut_sentences():
    prose = " ".join(f"Step {n} is to rinse the tank and then wipe the lid with a dry cloth." for n in range(30))
    assert prose in " ".join(read(pdf(BalancedColumns([paragraph(prose)], nCols=2))).text.split())
    assert (
        " ".join(prose.lower().replace(".", "").split())
        in read(pdf(Spacer(1, 600), paragraph(prose.lower().replace(".", "")))).text
    )


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_page_printed_sideways_is_read_upright(angle):
    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(angle)
        canvas.drawString(0, 0, "Keep this side up.")

    assert read(drawn(draw)).text == "Keep this side up."


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Title\n=====\n\nA **bold** [link](https://example.com)\nwraps.", "# Title\n\nA bold link wraps."),
        ("---\nowner: me\n---\nBody &amp; soul <!-- aside -->", "Body & soul"),
        ("3. Open\n4. Close\n   - gently", "3. Open\n4. Close\n   - gently"),
        ("A|B\n-|-\nx \\| y|007", "| A | B |\n| --- | --- |\n| x \\| y | 007 |"),
        ("Type <serial> in <b>full</b>.", "Type <serial> in full."),
        ("<table><tr><td rowspan=2>A<td>1<tr><td>2</table>", "|  |  |\n| --- | --- |\n| A | 1 |\n| A | 2 |"),
    ],
)
def test_markdown_is_read_as_it_is_seen(source, text):
    assert read(source.encode(), "a.md").text == text


@pytest.mark.parametrize("name", ["a.md", "A.TXT"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(encoding, newline, name):
    saved = "Café\n====\n\nThe “crème” costs\nabout €5.\n".replace("\n", newline).encode(encoding)
    assert read(saved, name).text == "# Café\n\nThe “crème” costs about €5."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("保証期間は購入日から三年間です。修理については販売店にご相談ください。", "shift_jis"),
        ("Гарантия действует три года со дня покупки, если прибор не вскрывали.", "cp1251"),
    ],
)
def test_other_scripts_are_detected(text, encoding):
    assert read(text.encode(encoding), "a.txt").text == text


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", lambda: pdf(paragraph("Secret"), encrypt="password"), "encrypted"),
        ("a.pdf", lambda: manual()[:300], "damaged"),
        ("a.pdf", lambda: b"Only text", "not a PDF"),
        ("a.pdf", lambda: drawn(lambda canvas: canvas.rect(9, 9, 90, 90)), "no text"),
        ("a.md", lambda: b"", "empty"),
        ("a.md", lambda: b" \r\n", "no text"),
        ("a.md", lambda: b"<!-- nothing -->", "no text"),
        ("a.txt", lambda: bytes(range(256)) * 9, "not text"),
        ("a.txt", manual, "not text"),
        ("a.odt", lambda: b"PK", r"type \.odt"),
    ],
)
def test_unreadable_file_fails_with_its_cause(name, data, cause):
    with pytest.raises(Invalid, match=cause):
        read(data(), name)


def test_limits_are_named(monkeypatch):
    monkeypatch.setattr(pdf_parser, "MOST_PAGES", 1)
    with pytest.raises(Invalid, match="2 pages, and the limit is 1"):
        read(pdf(paragraph("One"), PageBreak(), paragraph("Two")))
    with pytest.raises(Invalid, match="limit of 50 MB"):
        store_file("a.txt", io.BytesIO(bytes(50 * 1024 * 1024 + 1)))


def test_same_bytes_are_stored_under_one_name():
    name = store_file("a.md", io.BytesIO(b"One"))
    assert name == store_file("elsewhere/B.MD", io.BytesIO(b"One")) != store_file("a.md", io.BytesIO(b"Two"))
    with open_file(name) as file:
        assert file.read() == b"One"


def test_chunks_end_at_sentences_and_headings_and_lose_nothing():
    sentences = [f"Rule {n} is that the lid stays shut." for n in range(80)]
    layout = read(f"# A\n\n## B\n\n{' '.join(sentences)}\n\n## C\n\n{'x' * 2000}\n\n## D".encode(), "a.md")
    texts = {}
    for cut in chunking.cut(layout):
        assert cut.end - cut.start <= chunking.LONGEST
        texts.setdefault(cut.headings, []).append(layout.text[cut.start : cut.end])
    assert " ".join(texts["A", "B"]) == " ".join(sentences)
    assert all(text.endswith("shut.") for text in texts["A", "B"])
    assert ("".join(texts["A", "C"]), texts["A", "D"]) == ("x" * 2000, ["D"])


def test_command_prints_markdown(tmp_path):
    (tmp_path / "urn.pdf").write_bytes(manual())
    assert CliRunner().invoke(document, ["text", str(tmp_path / "urn.pdf")]).output.endswith(RATINGS_TEXT + "\n")
