"""One page of a PDF, as lines of text, tables and figures in reading order."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pdfplumber.page import Page

from kb.documents.blocks import tidy
from kb.documents.pdf_columns import Gutters, columns_of
from kb.documents.pdf_figures import Figure, charts, pictures
from kb.documents.pdf_tables import SPACING, Box, Grid, Word, drawn_tables, inside, rows_of, ruled, unruled

_BOLD = re.compile("bold|black|heavy|demi", re.IGNORECASE)
_UNMAPPED = re.compile(r"\(cid:\d+\)")


@dataclass(frozen=True)
class Line:
    text: str
    top: float
    bottom: float
    left: float
    right: float
    size: float
    last_size: float  # differs after a run-in heading
    bold: bool
    in_margin: bool
    scanned: bool = False


Piece = Line | Grid | Figure


def read_page(page: Page, gutters: Gutters) -> list[Piece]:
    # Words are parted by their gaps: some programs print padding spaces on top of the text.
    upright = _turned_upright(page)
    text = upright.filter(lambda each: each["object_type"] != "char" or bool(each["text"].strip()))
    figures = charts(text)
    if figures:
        text = text.filter(lambda each: not any(inside(each, chart.box) for chart in figures))
    grids = [grid for found in drawn_tables(text) if (grid := ruled(found))]
    words = [w for w in text.extract_words(return_chars=True, **SPACING) if w["upright"] and inside(w, text.bbox)]
    rules = [edge["top"] for edge in text.horizontal_edges if edge["width"] > 0.6 * text.width]
    loose = [word for word in words if not any(inside(word, grid.box) for grid in grids)]
    pieces = arrange(loose, text.bbox, gutters, rules)
    placed: list[Grid | Figure] = [*grids, *(pictures(text, words) if upright is page else [])]
    for each in placed:
        pieces.insert(next((i for i, piece in enumerate(pieces) if piece.top > each.top), len(pieces)), each)
    for chart in figures:
        # After whatever stands beside it.
        above = [i for i, piece in enumerate(pieces, 1) if piece.top < chart.box[3]]
        pieces.insert(max(above, default=0), chart)
    return pieces


def arrange(words: list[Word], sheet: Box, gutters: Gutters, rules: Sequence[float] = ()) -> list[Piece]:
    return [piece for column in columns_of(words, gutters, rules) for piece in _pieces(rows_of(column), sheet)]


def _turned_upright(page: Page) -> Page:
    angles = Counter(round(math.atan2(each["matrix"][1], each["matrix"][0]) / (math.pi / 2)) for each in page.chars)
    if not angles or not (quarter_turns := angles.most_common(1)[0][0]):
        return page
    page.page_obj.rotate = page.page_obj.attrs["Rotate"] = (page.rotation + 90 * quarter_turns) % 360
    return Page(page.pdf, page.page_obj, page.page_number)


def _pieces(rows: list[list[Word]], sheet: Box) -> Iterator[Piece]:
    first = 0
    while first < len(rows):
        grids, used = unruled(rows, first)
        yield from grids
        if not grids and (line := _line(rows[first], sheet)).text:
            yield line
        first += used or 1


def _line(words: list[Word], sheet: Box) -> Line:
    characters = [character for word in words for character in word["chars"]]
    texts = [word["text"] for word in words]
    # Bullets come from symbol fonts, often with no Unicode meaning.
    if len(texts) > 1 and (_UNMAPPED.fullmatch(texts[0]) or re.fullmatch("[•◦▪●■\ue000-\uf8ff]", texts[0])):
        texts[0] = "-"
    top, bottom = min(word["top"] for word in words), max(word["bottom"] for word in words)
    margin = (sheet[3] - sheet[1]) / 10
    return Line(
        text=tidy(_UNMAPPED.sub("\ufffd", " ".join(texts))),
        top=top,
        bottom=bottom,
        left=words[0]["x0"],
        right=words[-1]["x1"],
        size=Counter(round(character["height"] * 2) / 2 for character in characters).most_common(1)[0][0],
        last_size=characters[-1]["height"],
        bold=all(_BOLD.search(str(character["fontname"])) for character in characters),
        in_margin=top < sheet[1] + margin or bottom > sheet[3] - margin,
    )
