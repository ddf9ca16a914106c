"""Tables in a PDF: those drawn with rules, and those that only line their columns up."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pdfplumber.table import Table

from kb.documents.blocks import LIST_MARK, tidy

SPACING: dict[str, Any] = {"x_tolerance_ratio": 0.15}
LEAST_UNRULED_ROWS = 3

Word = dict[str, Any]
Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Grid:
    rows: list[list[str]]
    top: float
    caption: str = ""


def ruled(found: Table) -> Grid | None:
    """None for a frame around a note, or a chart's grid."""
    texts = found.extract(**SPACING)
    boxes = {
        box: text or ""
        for row, row_texts in zip(found.rows, texts, strict=True)
        for box, text in zip(row.cells, row_texts, strict=True)
        if box
    }
    lefts = sorted({box[0] for box in boxes})
    rows: list[list[str]] = []
    captions: list[str] = []
    grouped = False
    for row in found.rows:
        # A merged cell's text holds for each row and column that it covers.
        level = [box for box in boxes if box[1] <= row.bbox[1] < box[3]]
        covering = [next((box for box in level if box[0] <= left < box[2]), None) for left in lefts]
        values = [boxes[box] if box else "" for box in covering]
        if not any(values):
            continue
        if len(set(covering)) == 1 and not rows:
            captions.append(values[0])
        elif len(set(covering)) == 1:
            rows.append([values[0], *[""] * (len(values) - 1)])
        elif grouped and not any(value[:1].isdigit() for value in values):
            rows[0] = [" ".join(dict.fromkeys(names)) for names in zip(rows[0], values, strict=True)]
            grouped = False
        elif rows:
            rows += _unstack(values)
            grouped = False
        else:
            edges = pairwise([*lefts, found.bbox[2]])
            rows.append(
                [_column_name(found, box, *edge) if box else "" for box, edge in zip(covering, edges, strict=True)]
            )
            grouped = len(set(covering)) < len(covering)
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    if len(rows) < 2 or len(columns) < 2 or any(_is_figures(value) for row in rows for value in row):
        return None
    return Grid([list(map(tidy, row)) for row in zip(*columns, strict=True)], found.bbox[1], tidy(" ".join(captions)))


def _column_name(found: Table, box: Box, left: float, right: float) -> str:
    """A header cell may span columns, and name each of them on its last line."""
    words = found.page.filter(lambda each: inside(each, box)).extract_words(**SPACING)
    last_line = [word for word in words if word["bottom"] > words[-1]["top"] + words[-1]["height"] / 2]
    if last_line and len(_phrases(last_line, gap=0.5)) > 1:
        words = [word for word in words if word not in last_line or inside(word, (left, box[1], right, box[3]))]
    return " ".join(word["text"] for word in words)


def inside(word: Word, box: Box) -> bool:
    x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
    return bool(box[0] <= x <= box[2] and box[1] <= y <= box[3])


def _is_figures(value: str) -> bool:
    """A cell full of numbers is a chart or a whole table, and the rules around it are the page's layout."""
    words = value.split()
    return sum(not any(map(str.isalpha, word)) for word in words) > max(20, len(words) / 2)


def _unstack(values: list[str]) -> list[list[str]]:
    """Some tables rule only every few rows, which leaves a stack of numbers in each cell."""
    stacks = [value.split("\n") for value in values]
    depth = max(map(len, stacks))
    numbers = sum(len(stack) == depth and not any(map(str.isalpha, "".join(stack))) for stack in stacks)
    if numbers < len(stacks) / 2 or any(len(stack) != depth and stack != [""] for stack in stacks):
        return [values]
    return [[stack[i] if len(stack) == depth else "" for stack in stacks] for i in range(depth)]


def unruled(rows: list[list[Word]], first: int) -> Grid | None:
    """The table whose header is this row of words, if the next rows keep to its columns. It has a row for each."""
    header = _phrases(rows[first])
    if len(header) < 2 or LIST_MARK.fullmatch(header[0]["text"] + " ") or header[0]["text"].endswith(":"):
        return None
    table = [[phrase["text"] for phrase in header]]
    for above, row in pairwise(rows[first:]):
        phrases = _phrases(row)
        under = [[i for i, h in enumerate(header) if h["x0"] < p["x1"] and p["x0"] < h["x1"]] for p in phrases]
        placed = {columns[0]: p["text"] for columns, p in zip(under, phrases, strict=True) if len(columns) == 1}
        apart = row[0]["top"] - above[0]["bottom"] > 2.5 * row[0]["height"]
        if apart or len(phrases) < 2 or len(placed) < len(phrases):
            break
        table.append([placed.get(i, "") for i in range(len(header))])
    return Grid(table, header[0]["top"]) if len(table) >= LEAST_UNRULED_ROWS else None


def _phrases(row: list[Word], gap: float = 1.0) -> list[Word]:
    """Joins words that are no further apart than `gap` times their height."""
    phrases = [row[0]]
    for word in row[1:]:
        last = phrases[-1]
        if word["x0"] - last["x1"] > gap * word["height"]:
            phrases.append(word)
        else:
            phrases[-1] = last | {"text": f"{last['text']} {word['text']}", "x1": word["x1"]}
    return phrases
