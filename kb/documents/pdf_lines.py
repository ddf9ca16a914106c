"""One page of a PDF, as lines of text, tables and figures in reading order."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pdfplumber.page import Page

from kb.documents.blocks import tidy
from kb.documents.pdf_figures import Figure, charts, pictures
from kb.documents.pdf_tables import SPACING, Box, Grid, Word, inside, ruled, unruled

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
    bold: bool
    in_margin: bool
    scanned: bool = False


Piece = Line | Grid | Figure


def read_page(page: Page) -> list[Piece]:
    # Words are parted by their gaps: some programs print padding spaces on top of the text.
    upright = _turned_upright(page)
    text = upright.filter(lambda each: each["object_type"] != "char" or bool(each["text"].strip()))
    figures = charts(text)
    if figures:
        text = text.filter(lambda each: not any(inside(each, chart.box) for chart in figures))
    grids = [grid for found in text.find_tables() if (grid := ruled(found))]
    words = [w for w in text.extract_words(return_chars=True, **SPACING) if w["upright"] and inside(w, text.bbox)]
    pieces = arrange([word for word in words if not any(inside(word, grid.box) for grid in grids)], text.bbox)
    placed: list[Grid | Figure] = [*grids, *(pictures(text, words) if upright is page else [])]
    for each in placed:
        pieces.insert(next((i for i, piece in enumerate(pieces) if piece.top > each.top), len(pieces)), each)
    for chart in figures:
        # After whatever stands beside it.
        above = [i for i, piece in enumerate(pieces, 1) if piece.top < chart.box[3]]
        pieces.insert(max(above, default=0), chart)
    return pieces


def arrange(words: list[Word], sheet: Box) -> list[Piece]:
    return [piece for column in _columns(words) for piece in _pieces(_rows(column), sheet)]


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


def _rows(words: list[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda each: each["top"] + each["bottom"]):
        if rows and (word["top"] + word["bottom"]) / 2 < rows[-1][0]["bottom"]:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [sorted(row, key=lambda each: each["x0"]) for row in rows]


def _columns(words: list[Word]) -> list[list[Word]]:
    """Splits at a gutter that few rows cross and that has running text on both sides, unlike a table's."""
    rows = _rows(words)
    if len(rows) < 10:
        return [words]
    crossing = Counter(x for row in rows for x in {x for w in row for x in range(int(w["x0"]) - 2, int(w["x1"]) + 3)})
    left, right = min(crossing), max(crossing)
    gutter = min(range(left + (right - left) // 4, right - (right - left) // 4), key=crossing.__getitem__)
    if crossing[gutter] > len(rows) / 4 or not all(
        _is_running_text([word for word in words if (word["x0"] < gutter) == side]) for side in (True, False)
    ):
        return [words]
    columns: list[list[Word]] = []
    band: list[Word] = []
    for row in [*rows, []]:
        # A row that crosses the gutter, or stands well below the rest, comes after both columns.
        adrift = row and band and row[0]["top"] - band[-1]["bottom"] > 3 * row[0]["height"]
        crosses = any(word["x0"] - 2 <= gutter <= word["x1"] + 2 for word in row)
        if row and not adrift and not crosses:
            band += row
            continue
        for side in (True, False):
            columns += _columns([word for word in band if (word["x0"] < gutter) == side])
        band = row if adrift and not crosses else []
        if not band:
            columns.append(row)
    return columns


def _is_running_text(words: list[Word]) -> bool:
    rows = _rows(words)
    return len(rows) >= 5 and sum(len(row) >= 4 and row[0]["text"][0].islower() for row in rows) >= len(rows) / 4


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
        bold=all(_BOLD.search(str(character["fontname"])) for character in characters),
        in_margin=top < sheet[1] + margin or bottom > sheet[3] - margin,
    )
