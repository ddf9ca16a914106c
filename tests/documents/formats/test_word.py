import io

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from kb.documents.blocks import Shape
from tests.documents.formats.files import read, saved, text_of

W = nsdecls("w")


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(step):
    return f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>'


def with_paragraphs(*paragraphs):
    document = docx.Document()
    for markup in paragraphs:
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {W}>{markup}</w:p>"))
    return document


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (f"<w:del><w:r><w:delText>10</w:delText></w:r></w:del><w:ins>{run('20')}</w:ins>", "20"),
        (f"<w:moveFrom>{run('old')}</w:moveFrom><w:moveTo>{run('new')}</w:moveTo>", "new"),
        (run("shown") + run("hidden", "<w:vanish/>") + run("!", '<w:vanish w:val="0"/>'), "shown!"),
        (f"<w:sdt><w:sdtContent><w:hyperlink>{run('link')}</w:hyperlink></w:sdtContent></w:sdt>", "link"),
        (field("begin") + run("code") + field("separate") + run("result") + field("end"), "result"),
        (run("old ", "<w:strike/>") + run("new"), "new"),
        (run("Refunds", "<w:b/>"), "## Refunds"),
        (run("Never do this.", "<w:b/>"), "Never do this."),
        (
            f"<m:oMath {nsdecls('m')}><m:f><m:num>{run('1')}</m:num><m:den>{run('n+1')}</m:den></m:f></m:oMath>",
            "1/(n+1)",
        ),
        (run("10") + run("3", '<w:vertAlign w:val="superscript"/>'), "10³"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>' + run("5"), "≤5"),
        (f"<w:r><w:pict><w:txbxContent><w:p>{run('boxed')}</w:p></w:txbxContent></w:pict></w:r>", "boxed"),
    ],
)
def test_paragraph_reads_as_shown(markup, expected):
    assert text_of("a.docx", saved(with_paragraphs(markup))) == [expected]


def test_lists_keep_their_numbers_and_stay_together():
    def step(list_id, depth, text):
        return f'<w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr></w:pPr>{run(text)}'

    document = with_paragraphs(
        step(90, 0, "Open"), step(90, 1, "Lid"), step(90, 0, "Fill"), step(90, 1, "Tank"), run("Or"), step(91, 0, "Go")
    )
    levels = "".join(
        f'<w:lvl w:ilvl="{i}"><w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for i, (style, text) in enumerate([("decimal", "%1."), ("lowerLetter", "%2)")])
    )
    plan, restart = '<w:abstractNumId w:val="90"/>', '<w:startOverride w:val="7"/>'
    for markup in (
        f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>',
        f'<w:num {W} w:numId="90">{plan}</w:num>',
        f'<w:num {W} w:numId="91">{plan}<w:lvlOverride w:ilvl="0">{restart}</w:lvlOverride></w:num>',
    ):
        document.part.numbering_part.element.append(parse_xml(markup))
    document.add_heading("Care", 2)
    document.add_paragraph("Rinse", "List Number")
    document.add_paragraph("Gently", "List Bullet")
    assert read("a.docx", saved(document)).text == (
        "1. Open\n   a) Lid\n2. Fill\n   a) Tank\n\nOr\n\n7. Go\n\n## Care\n\n1. Rinse\n- Gently"
    )


def test_table_keeps_equal_neighbours_and_fills_merged_cells():
    document = docx.Document()
    table = document.add_table(4, 3)
    for row, texts in zip(table.rows, ["abc", "x00", " 1 ", "old"], strict=True):
        for box, text in zip(row.cells, texts, strict=True):
            box.text = text.strip()
    table.cell(1, 0).merge(table.cell(2, 0))
    table.rows[3]._tr.get_or_add_trPr().append(parse_xml(f"<w:del {W}/>"))
    assert text_of("a.docx", saved(document)) == ["| a | b | c |", "| x | 0 | 0 |", "| x | 1 |  |"]


def test_footnote_follows_its_paragraph():
    document = with_paragraphs(run("Free") + '<w:r><w:footnoteReference w:id="2"/></w:r>', run("Next"))
    notes = f'<w:footnotes {W}><w:footnote w:id="2"><w:p>{run("For members.")}</w:p></w:footnote></w:footnotes>'
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    assert text_of("a.docx", saved(document)) == ["Free [1]", "[1] For members.", "Next"]


def test_picture_becomes_a_figure():
    picture, document = io.BytesIO(), docx.Document()
    Image.new("RGB", (8, 8)).save(picture, "PNG")
    document.add_picture(picture)
    document.add_paragraph("The valve", "Caption")
    figure = read("a.docx", saved(document)).stretches[0]
    assert (figure.shape, figure.image, figure.description) == (Shape.FIGURE, picture.getvalue(), "The valve")
