"""PowerPoint presentations. A slide's number is its page, and hidden slides and shapes are left out."""

import io
import re
from collections.abc import Callable, Iterator
from typing import Any

from pptx import Presentation
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape
from pptx.shapes.shapetree import SlideShapeFactory

from kb.documents.blocks import Block, Shape, tidy
from kb.documents.formats import equations, lists
from kb.documents.formats.charts import chart_blocks, diagram_block
from kb.documents.formats.grids import Budget, Cell, cell, table_blocks
from kb.documents.formats.package import SLIDES, checked, reading
from kb.errors import Invalid

MOST_SLIDES = 1000

_FURNITURE = ("dt", "ftr", "hdr", "sldNum", "sldImg")
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_ON = ("1", "true")


def check(data: bytes) -> None:
    names = checked(data, SLIDES).namelist()
    if sum(bool(re.fullmatch(r"ppt/slides/[^/]+", name)) for name in names) > MOST_SLIDES:
        raise Invalid("file", f"The file has more slides than the limit of {MOST_SLIDES:,}.")


def parse(data: bytes, done: Callable[[float], None]) -> list[Block]:
    check(data)
    with reading(SLIDES):
        slides = list(Presentation(io.BytesIO(data)).slides)
    if len({slide.part for slide in slides}) < len(slides):
        raise Invalid("file", "The file is damaged: it lists one slide several times.")
    blocks: list[Block] = []
    budget = Budget()
    for page, slide in enumerate(slides, 1):
        if slide.element.get("show") not in ("0", "false"):
            with reading(SLIDES):
                blocks += _slide(slide, page, budget)
        done(page / len(slides))
    return blocks


def _slide(slide: Any, page: int, budget: Budget) -> Iterator[Block]:
    shapes = list(_shown(slide.shapes))
    title = next((shape for shape in shapes if _role(shape) in ("title", "ctrTitle")), None)
    blocks = [block for shape in shapes if shape is not title for block in _shape(shape, page, budget)]
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None and tidy(notes.text):
        blocks += [
            Block(Shape.HEADING, "Notes", page, level=2),
            *_paragraphs(slide.notes_slide.notes_placeholder, page),
        ]
    heading = "" if title is None else _all_text(title.element)
    if heading or any(block.text for block in blocks):
        # Without a heading of its own, a slide would fall under that of the one before.
        yield Block(Shape.HEADING, heading or f"Slide {page}", page, level=1)
    yield from blocks


def _role(shape: Any) -> str:
    holder = shape.element.find("*/{*}nvPr/{*}ph")
    return "" if holder is None else str(holder.get("type", "body"))


def _shown(shapes: Any) -> Iterator[Any]:
    """From top to bottom, then from left to right. A group stays together."""
    # python-pptx passes over shapes that come with a substitute for older programs, such as text with an equation.
    wrapped = shapes._spTree.findall("{*}AlternateContent/{*}Choice/" + qn("p:sp"))
    found = [*shapes, *(SlideShapeFactory(element, shapes) for element in wrapped)]
    for shape in sorted(found, key=lambda shape: (shape.top or 0, shape.left or 0)):
        properties = shape.element.find("*/{*}cNvPr")
        if _role(shape) in _FURNITURE or (properties is not None and properties.get("hidden") in _ON):
            continue
        yield from _shown(shape.shapes) if isinstance(shape, GroupShape) else [shape]


def _shape(shape: Any, page: int, budget: Budget) -> Iterator[Block]:
    element = shape.element
    if shape.has_text_frame:
        yield from _paragraphs(shape, page)
    elif (grid := element.find(".//" + qn("a:tbl"))) is not None:
        yield from table_blocks(_rows(grid), budget, page)
    elif (chart := element.find(".//" + qn("c:chart"))) is not None:
        yield from chart_blocks(shape.part.related_part(chart.get(qn("r:id"))).blob, budget, page)
    elif (diagram := element.find(".//{*}relIds")) is not None:
        yield diagram_block(shape.part.related_part(diagram.get(qn("r:dm"))).blob, budget, page)
    elif element.tag == qn("p:pic"):
        picture = element.find(".//" + qn("a:blip"))
        key = None if picture is None else picture.get(qn("r:embed"))
        part = shape.part.related_part(key) if key else None
        is_image = part is not None and part.content_type in ("image/png", "image/jpeg", "image/tiff")
        label = tidy(element.find("*/{*}cNvPr").get("descr", ""))
        label = "" if re.fullmatch(r"\S+\.(png|jpe?g|gif|tiff?)", label, re.IGNORECASE) else label
        yield Block(Shape.FIGURE, label, page, image=part.blob if part is not None and is_image else None)


def _text(paragraph: Any) -> str:
    pieces = []
    for each in paragraph:
        style = each.find(qn("a:rPr"))
        if style is not None and style.get("strike", "noStrike") != "noStrike":
            continue
        text = "\n" if each.tag == qn("a:br") else each.findtext(qn("a:t")) or ""
        text += "".join(map(equations.linear, each.iterfind(".//{*}oMath")))
        is_raised = style is not None and float(style.get("baseline", "0").rstrip("%")) > 0
        pieces.append(lists.raised(text) if is_raised else text)
    return lists.tidy_lines("".join(pieces))


def _all_text(element: Any) -> str:
    return tidy(" ".join(map(_text, element.iter(qn("a:p")))))


def _paragraphs(shape: Any, page: int) -> list[Block]:
    blocks = []
    counts: dict[int, int] = {}
    for paragraph in shape.element.iter(qn("a:p")):
        if not (text := _text(paragraph)):
            continue
        style = paragraph.find(qn("a:pPr"))
        depth = 0 if style is None else int(style.get("lvl", 0))
        bullet = _bullet(shape, style, depth)
        is_numbered = bullet is not None and bullet.tag == qn("a:buAutoNum")
        counts = {at: count for at, count in counts.items() if at < depth or (at == depth and is_numbered)}
        if is_numbered:
            counts[depth] = counts.get(depth, int(bullet.get("startAt", 1)) - 1) + 1
            scheme = bullet.get("type", "")
            number = lists.numeral(counts[depth], _NUMERALS.get(scheme[:7], "1"))
            mark = f"({number})" if "ParenBoth" in scheme else f"{number})" if "ParenR" in scheme else f"{number}."
            blocks.append(lists.item(mark, depth, text, page))
        elif bullet is not None and bullet.tag != qn("a:buNone"):
            blocks.append(lists.item("-", depth, text, page))
        else:
            blocks.append(Block(Shape.PROSE, text, page))
    return lists.joined(blocks)


def _bullet(shape: Any, own: Any, depth: int) -> Any:
    """A paragraph's bullet is its own, or else its shape's, its layout's or the master's."""
    level = f"{{*}}lvl{depth + 1}pPr"
    styles = [own, shape.element.find(f".//{{*}}lstStyle/{level}")]
    if _role(shape) and (layout := getattr(shape.part, "slide_layout", None)) is not None:
        if (base := layout.placeholders.get(idx=shape.placeholder_format.idx)) is not None:
            styles.append(base.element.find(f".//{{*}}lstStyle/{level}"))
        styles.append(layout.slide_master.element.find(f".//{{*}}bodyStyle/{level}"))
    kinds = [qn(f"a:{name}") for name in ("buNone", "buAutoNum", "buChar", "buBlip")]
    return next((each for style in styles if style is not None for each in style if each.tag in kinds), None)


def _rows(grid: Any) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for source in grid.iterfind(qn("a:tr")):
        row: list[Cell] = []
        for box in source.iterfind(qn("a:tc")):
            if box.get("hMerge") in _ON and row:
                row.append(row[-1])
            elif box.get("vMerge") in _ON and rows:
                row.append(rows[-1][len(row)])
            else:
                row.append(cell(_all_text(box)))
        rows.append(row)
    return rows
