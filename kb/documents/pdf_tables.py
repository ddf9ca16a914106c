"""Tables in a PDF: those drawn with rules, and those that only line their columns up."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pdfplumber.page import Page
from pdfplumber.table import Table, merge_edges

from kb.documents.blocks import LIST_MARK, tidy

SPACING: dict[str, Any] = {"x_tolerance_ratio": 0.15}
LEAST_UNRULED_ROWS = 3
STUB = -1  # the column of row names, when nothing stands above it
LONGEST_LAST_ROW = 100  # one cell across the foot of a table is a note if it has more characters

_LEADER = re.compile(r" \.{2,}(?= |$)|\.{4,}")

Word = dict[str, Any]
Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Grid:
    rows: list[list[str]]
    box: Box
    caption: str = ""

    @property
    def top(self) -> float:
        return self.box[1]


def drawn_tables(page: Page) -> list[Table]:
    """Closes the sides, and the foot, of tables that are ruled only between their columns and around their header."""
    edges = merge_edges([edge for edge in page.edges if max(edge["width"], edge["height"]) >= 1], 3, 3, 3, 3)
    across = [edge for edge in edges if edge["orientation"] == "h"]
    down = [edge for edge in edges if edge["orientation"] == "v"]
    spans = Counter((round(edge["top"]), round(edge["bottom"])) for edge in down)
    sides, feet = [], []
    for edge in {(round(edge["top"]), round(edge["bottom"])): edge for edge in down}.values():
        top, bottom = edge["top"], edge["bottom"]
        met = [h for h in across if top - 3 <= h["top"] <= bottom + 3 and h["x0"] + 9 < edge["x0"] < h["x1"] - 9]
        left, right = (met[0]["x0"], met[0]["x1"]) if met else (0, 0)
        alike = all(abs(h["x0"] - left) < 3 and abs(h["x1"] - right) < 3 for h in met)
        if len(met) >= 2 and alike and spans[round(top), round(bottom)] >= 2:
            sides += [edge | {"object_type": "rect_edge", "x0": x, "x1": x} for x in (left, right)]
            feet.append(met[0] | {"object_type": "rect_edge", "top": bottom, "bottom": bottom})
    return page.find_tables({"explicit_vertical_lines": sides, "explicit_horizontal_lines": feet})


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
    bottom = found.bbox[3]
    last_top = max((box[1] for box, text in boxes.items() if text), default=bottom)
    for row in found.rows:
        # A merged cell's text holds for each row and column that it covers.
        level = [box for box in boxes if box[1] <= row.bbox[1] < box[3]]
        covering = [next((box for box in level if box[0] <= left < box[2]), None) for left in lefts]
        values = [boxes[box] if box else "" for box in covering]
        if not any(values):
            continue
        if len(set(covering)) == 1 and not rows:
            captions.append(values[0])
        elif len(set(covering)) == 1 and row.bbox[1] >= last_top and len(values[0]) > LONGEST_LAST_ROW:
            bottom = last_top
        elif len(set(covering)) == 1:
            rows.append([values[0], *[""] * (len(values) - 1)])
        elif grouped and not any(value[:1].isdigit() for value in values):
            rows[0] = [" ".join(dict.fromkeys(names)) for names in zip(rows[0], values, strict=True)]
            grouped = False
        elif rows:
            rows += _led_rows(found, covering) if _LEADER.search(values[0]) else _unstack(values)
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
    tidied = [list(map(tidy, row)) for row in zip(*columns, strict=True)]
    return Grid(tidied, (*found.bbox[:3], bottom), tidy(" ".join(captions)))


def _column_name(found: Table, box: Box, left: float, right: float) -> str:
    """A header cell may span columns, and name each of them on its last line."""
    words = _words_in(found, box)
    last_line = [word for word in words if word["bottom"] > words[-1]["top"] + words[-1]["height"] / 2]
    if last_line and len(phrases_of(last_line, gap=0.5)) > 1:
        words = [word for word in words if word not in last_line or inside(word, (left, box[1], right, box[3]))]
    return " ".join(word["text"] for word in words)


def inside(word: Word, box: Box) -> bool:
    x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
    return bool(box[0] <= x <= box[2] and box[1] <= y <= box[3])


def _is_figures(value: str) -> bool:
    """A cell full of numbers is a chart or a whole table, and the rules around it are the page's layout."""
    words = value.split()
    return sum(not any(map(str.isalpha, word)) for word in words) > max(20, len(words) / 2)


def _led_rows(found: Table, boxes: list[Box | None]) -> list[list[str]]:
    """Where dots lead the eye in place of rules, a row begins at each height at which every cell has a line."""
    stacks = [rows_of(_words_in(found, box)) if box else [] for box in boxes]
    tops = [line[0]["top"] for line in stacks[0]]
    level = [top for top in tops if all(any(abs(line[0]["top"] - top) < 1 for line in s) for s in stacks if s)]

    def between(stack: list[list[Word]], high: float, low: float) -> str:
        words = [word["text"] for line in stack if high <= line[0]["top"] < low for word in line]
        return _LEADER.sub("", " ".join(words))

    bounds = pairwise([float("-inf"), *(top - 1 for top in level[1:]), float("inf")])
    return [[between(stack, high, low) for stack in stacks] for high, low in bounds]


def _words_in(found: Table, box: Box) -> list[Word]:
    return found.page.filter(lambda each: inside(each, box)).extract_words(**SPACING)


def _unstack(values: list[str]) -> list[list[str]]:
    """Some tables rule only every few rows, which leaves a stack of numbers in each cell."""
    stacks = [value.split("\n") for value in values]
    depth = max(map(len, stacks))
    numbers = sum(len(stack) == depth and not any(map(str.isalpha, "".join(stack))) for stack in stacks)
    if numbers < len(stacks) / 2 or any(len(stack) != depth and stack != [""] for stack in stacks):
        return [values]
    return [[stack[i] if len(stack) == depth else "" for stack in stacks] for i in range(depth)]


def unruled(rows: list[list[Word]], first: int) -> tuple[list[Grid], int]:
    """The table whose header is this row of words, if the next rows keep to its columns, and how many rows it takes.

    Where rows are indented under labels, each label's rows are a table, with the label above its first column.
    """
    header = phrases_of(rows[first])
    if len(header) < 2 or LIST_MARK.fullmatch(header[0]["text"] + " ") or header[0]["text"].endswith(":"):
        return [], 0
    groups: list[tuple[str, list[dict[int, str]]]] = [("", [])]
    label_left: float | None = None
    used = 1
    for index in range(first + 1, len(rows)):
        row = rows[index]
        placed = _placed(row, header)
        if not placed or row[0]["top"] - rows[index - 1][0]["bottom"] > 2.5 * row[0]["height"]:
            break
        if _is_label(placed, rows[index : index + 2], header):
            groups.append((placed[min(placed)], [placed] if len(placed) > 1 else []))
            label_left = row[0]["x0"]
        elif len(placed) < 2:
            break
        elif label_left is not None and row[0]["x0"] < label_left + 2:
            groups.append(("", [placed]))
            label_left = None
        else:
            groups[-1][1].append(placed)
        used += 1
    body = [placed for _, group in groups for placed in group]
    has_stub = any(STUB in placed for placed in body)
    # Without a name over the first column, only figures tell a table from text that happens to line up.
    figures = sum(any(cell[:1].isdigit() for column, cell in placed.items() if column != STUB) for placed in body)
    if len(body) + 1 < LEAST_UNRULED_ROWS or (has_stub and figures <= len(body) / 2):
        return [], 0
    names = [*([""] if has_stub else []), *(phrase["text"] for phrase in header)]
    columns = range(STUB if has_stub else 0, len(header))
    box = (header[0]["x0"], header[0]["top"], header[-1]["x1"], rows[first + used - 1][0]["bottom"])
    grids = []
    for label, group in groups:
        top_row = [" – ".join(filter(None, [label, names[0]])), *names[1:]]
        if group:
            grids.append(Grid([top_row, *([placed.get(i, "") for i in columns] for placed in group)], box))
    return grids, used


def _is_label(placed: dict[int, str], pair: list[list[Word]], header: list[Word]) -> bool:
    """The first line of a cell that wraps is no label: its second line starts in lower case."""
    if len(pair) < 2 or min(placed) > 0 or (len(placed) > 1 and min(placed) != STUB):
        return False
    below = _placed(pair[1], header)
    has_figures = any(map(str.isdigit, "".join(list(placed.values())[1:])))
    indent = pair[1][0]["x0"] - pair[0][0]["x0"]
    is_under = len(below) > 1 and min(below) == min(placed) and 4 < indent < 40
    return is_under and not has_figures and not pair[1][0]["text"][0].islower()


def _placed(row: list[Word], header: list[Word]) -> dict[int, str]:
    """The row's text under each column. Empty if it does not keep to them."""
    placed = {}
    for wide in phrases_of(row):
        # Cells in a tight table are closer together than the names above them.
        tight = phrases_of([word for word in row if wide["x0"] <= word["x0"] < wide["x1"]] or [wide], gap=0.55)
        for phrase in [wide] if len(_columns_over(wide, header)) == 1 else tight:
            columns = _columns_over(phrase, header)
            if len(columns) != 1 or columns[0] in placed:
                return {}
            placed[columns[0]] = phrase["text"]
    return placed


def _columns_over(phrase: Word, header: list[Word]) -> list[int]:
    over = [i for i, name in enumerate(header) if name["x0"] < phrase["x1"] and phrase["x0"] < name["x1"]]
    beside = phrase["x1"] <= header[0]["x0"] or header[0]["x0"] - phrase["x0"] > 12 * phrase["height"]
    return [STUB] if beside and over in ([], [0]) else over


def rows_of(words: list[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda each: each["top"] + each["bottom"]):
        if rows and (word["top"] + word["bottom"]) / 2 < rows[-1][0]["bottom"]:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [sorted(row, key=lambda each: each["x0"]) for row in rows]


def phrases_of(row: list[Word], gap: float = 1.0) -> list[Word]:
    """Joins words that are no further apart than `gap` times their height."""
    phrases = [row[0]]
    for word in row[1:]:
        last = phrases[-1]
        if word["x0"] - last["x1"] > gap * word["height"]:
            phrases.append(word)
        else:
            phrases[-1] = last | {"text": f"{last['text']} {word['text']}", "x1": word["x1"]}
    return phrases
