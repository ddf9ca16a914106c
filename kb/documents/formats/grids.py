"""Cells in rows and columns, whatever file they came from, and how they become tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from kb.documents.blocks import MOST_CHARACTERS, TOO_LONG, Block, Shape, table, tidy
from kb.errors import Invalid

MOST_ROWS = 100_000
MOST_CELLS = 1_000_000
TOO_MANY_ROWS = f"The file has more rows than the limit of {MOST_ROWS:,}."
TOO_MANY_CELLS = f"The file has more cells than the limit of {MOST_CELLS:,}."
LONGEST_TITLE = 120  # characters

_FIGURE = re.compile(r"\W*\d[\d\W]*")
_NO_VALUE = re.compile(r"\W*(n/?a|null|none|nan|tb[acd])?\W*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Cell:
    """A merged cell is one object in several places, which tells it from equal neighbours."""

    text: str


EMPTY = Cell("")
Row = Sequence[Cell]


def cell(text: str) -> Cell:
    return Cell(tidied) if (tidied := tidy(text)) else EMPTY


class Budget:
    """What one file's tables may hold. Merging and padding make far more cells and text than the file stores."""

    def __init__(self) -> None:
        self.cells = self.characters = 0

    def spend(self, cells: int = 0, characters: int = 0) -> None:
        self.cells += cells
        self.characters += characters
        if self.cells > MOST_CELLS:
            raise Invalid("file", TOO_MANY_CELLS)
        if self.characters > MOST_CHARACTERS:
            raise Invalid("file", TOO_LONG)


def filled(row: Row) -> list[Cell]:
    return [each for each in dict.fromkeys(row) if each.text]


def table_blocks(rows: Sequence[Row], budget: Budget, page: int | None = None, headed: bool = True) -> Iterator[Block]:
    """One table, without its empty rows and columns. A title merged across its top comes out above it."""
    rows = [row for row in rows if filled(row)]
    columns = sorted({column for row in rows for column, each in enumerate(row) if each.text})
    budget.spend(len(rows) * len(columns), sum(len(each.text) for row in rows for each in row))
    rows = [[row[column] if column < len(row) else EMPTY for column in columns] for row in rows]
    while rows and len(set(rows[0])) == 1 and (len(columns) > 1 or len(rows) == 1):
        yield Block(Shape.PROSE, rows.pop(0)[0].text, page)
    if not rows:
        return
    depth = _header_depth(rows) if headed else 0
    header = [" ".join(each.text for each in filled([row[i] for row in rows[:depth]])) for i in range(len(columns))]
    yield table([header, *([each.text for each in row] for row in rows[depth:])], page)


def _header_depth(rows: Sequence[Row]) -> int:
    """A cell merged over several columns names a group, if the row below it only names the group's members."""
    depth = 1
    while depth < min(len(rows) - 1, 4):
        above, row = rows[depth - 1], rows[depth]
        groups = {left for left, right in pairwise(above) if left is right and left.text}
        others = [(top, each) for top, each in zip(above, row, strict=True) if top not in groups]
        only_members = all(each is top or not each.text or not top.text for top, each in others)
        if not groups or not only_members or (_has_figures(row) and not any(top.text for top, _ in others)):
            break
        depth += 1
    return depth


def sheet_blocks(rows: Sequence[Row], budget: Budget, level: int) -> Iterator[Block]:
    """A sheet, where nothing marks the tables: titles stand above them, and empty rows within and between them."""
    for section, notes in _sections(rows):
        start = _header_row(section)
        for i, text in enumerate(map(_line, section[:start])):
            is_title = i == 0 and len(text) <= LONGEST_TITLE and not text.endswith(".")
            yield Block(Shape.HEADING, text, level=level) if is_title else Block(Shape.PROSE, text)
        yield from table_blocks(section[start:], budget)
        yield from (Block(Shape.PROSE, _line(row)) for row in notes)


def _line(row: Row) -> str:
    return " ".join(each.text for each in filled(row)).removeprefix("# ")


def _sections(rows: Sequence[Row]) -> Iterator[tuple[list[Row], list[Row]]]:
    """Each table's rows with its titles, and the notes below it."""
    section: list[Row] = []
    lines: list[Row] = []
    for has_text, group in groupby(rows, key=lambda row: bool(filled(row))):
        if not has_text:
            continue
        band = list(group)
        if all(len(filled(row)) == 1 for row in band):
            lines += band
            continue
        if section and _starts_table([*lines, *band], section):
            yield section, []
            section = []
        section += [*lines, *band]
        lines = []
    # Lone cells are values, unless they read as notes: a name keeps its row, and a figure its column.
    if any(_line(row).endswith(".") or _line(row).count(" ") > 5 or ": " in _line(row) for row in lines):
        yield section, lines
    else:
        yield [*section, *lines], []


def _starts_table(band: list[Row], section: list[Row]) -> bool:
    """After a gap, only a row that cannot be one more row of the table above starts another."""
    wide = [row for row in band if len(filled(row)) > 1]
    if len(wide) < 2 or any(_FIGURE.fullmatch(c.text) or _NO_VALUE.fullmatch(c.text) for c in filled(wide[0])):
        return False
    above = [row for row in section[-20:] if len(filled(row)) > 1]
    if len(above) > 1 and all(map(_has_figures, above[1:])):
        return True
    if above and all(map(_is_detail, above)):
        return not _is_detail(wide[0])
    if above and len(section) < 10 and max(map(_extent, above)) == 2 < len(filled(wide[0])):
        return True
    return bool(above) and wide[0] is not band[0] and max(map(_extent, wide)) != max(map(_extent, above))


def _header_row(rows: Sequence[Row]) -> int:
    widths = Counter(_extent(row) for row in rows[:200] if len(filled(row)) > 1)
    if not widths:
        return 0
    if len(rows) < 10 and all(len(filled(row)) == 1 or _is_detail(row) for row in rows):
        return len(rows)
    width = widths.most_common(1)[0][0]
    margin = min(next(i for i, each in enumerate(row) if each.text) for row in rows[:200])
    start = 0
    for i, row in enumerate(rows[:30]):
        count = len(filled(row))
        if count == 1 and (row[margin].text or _extent(row) < width):
            start = i + 1 if start == i else start
        elif count > 2 or (_extent(row) - margin) * 3 > (width - margin) * 2:
            # Short lines such as "Printed: 1 May" are passed over only if a likely header follows them.
            return i if not _has_figures(row) and (count > 3 or _is_detail(rows[start])) else start
    return start


def _is_detail(row: Row) -> bool:
    """Such as "Printed:" beside a date."""
    return len(filled(row)) == 2 and filled(row)[0].text.endswith(":") and not filled(row)[1].text.endswith(":")


def _extent(row: Row) -> int:
    return max(column + 1 for column, each in enumerate(row) if each.text)


def _has_figures(row: Row) -> bool:
    return any(_FIGURE.fullmatch(each.text) for each in row)
