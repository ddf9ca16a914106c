"""Typesets scripts/demo_documents/PACK/*.md as the demo's PDFs. A rule (`---`) starts a new page."""

from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate, Table

SOURCES = Path(__file__).parent / "demo_documents"
DEMO = Path(__file__).parent.parent / "kb" / "packs" / "demo"

GREEN = colors.HexColor("#1d4d3f")
BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=10.5, leading=15, spaceAfter=9)
CELL = ParagraphStyle("cell", BODY, leading=13, spaceAfter=0)
HEAD_CELL = ParagraphStyle("head", CELL, fontName="Helvetica-Bold")
HEADINGS = {
    "h1": ParagraphStyle("h1", HEAD_CELL, fontSize=22, leading=27, spaceAfter=14, textColor=GREEN),
    "h2": ParagraphStyle("h2", HEAD_CELL, fontSize=15, leading=19, spaceBefore=16, spaceAfter=8, textColor=GREEN),
}


def words(node: SyntaxTreeNode) -> str:
    return escape(" ".join(inner.content.replace("\n", " ") for inner in node.walk() if inner.type == "inline"))


def table(node: SyntaxTreeNode) -> Table:
    rows = [
        [Paragraph(words(cell), HEAD_CELL if cell.type == "th" else CELL) for cell in row.children]
        for row in node.walk()
        if row.type == "tr"
    ]
    style = [
        ("GRID", (0, 0), (-1, -1), 0.5, colors.grey),
        ("BACKGROUND", (0, 0), (-1, 0), colors.HexColor("#e6f0ec")),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("TOPPADDING", (0, 0), (-1, -1), 5),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 5),
    ]
    return Table(rows, style=style, repeatRows=1, spaceAfter=14)


def flowables(tree: SyntaxTreeNode) -> Iterator[Flowable]:
    for node in tree.children:
        match node.type:
            case "heading":
                yield Paragraph(words(node), HEADINGS[node.tag])
            case "paragraph":
                yield Paragraph(words(node), BODY)
            case "ordered_list":
                yield from (Paragraph(f"{i}. {words(step)}", BODY) for i, step in enumerate(node.children, 1))
            case "table":
                yield table(node)
            case "hr":
                yield PageBreak()
            case other:
                raise ValueError(f"There is no style for {other}.")


def footer(canvas: Canvas, document: SimpleDocTemplate) -> None:
    canvas.setFont("Helvetica", 8)
    canvas.setFillColor(colors.grey)
    canvas.drawString(27 * mm, 12 * mm, f"Tallowmere Energy is an invented company. Page {canvas.getPageNumber()}")


def main() -> None:
    for source in sorted(SOURCES.glob("*/*.md")):
        tree = SyntaxTreeNode(MarkdownIt().enable("table").parse(source.read_text()))
        target = DEMO / source.parent.name / "docs" / f"{source.stem}.pdf"
        # Invariant: no date or random id, so that the same text gives the same file.
        pdf = SimpleDocTemplate(str(target), pagesize=A4, title=words(tree.children[0]), invariant=True)
        pdf.build(list(flowables(tree)), onFirstPage=footer, onLaterPages=footer)
        print(target)


if __name__ == "__main__":
    main()
