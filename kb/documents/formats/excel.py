"""Excel workbooks: what is visible on each visible sheet, as its number format shows it."""

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from datetime import date, time, timedelta
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.datetime import to_excel
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from kb.documents.blocks import Block, Shape, tidy
from kb.documents.formats import number_formats
from kb.documents.formats.grids import EMPTY, MOST_ROWS, TOO_MANY_ROWS, Budget, Cell, Row, cell, sheet_blocks
from kb.documents.formats.package import EXCEL, checked, reading
from kb.errors import Invalid

MOST_SHEETS = 1000
TOO_MANY_SHEETS = f"The file has more sheets than the limit of {MOST_SHEETS:,}."

# These built-in dates follow the reader's own computer, so they come out in the one order that nobody misreads.
_BUILT_IN = {
    **dict.fromkeys([14, *range(27, 32), 36, *range(50, 55), 57, 58], "yyyy-mm-dd"),
    **dict.fromkeys([32, 34, 55], "h:mm"),
    **dict.fromkeys([33, 35, 56], "h:mm:ss"),
    22: "yyyy-mm-dd h:mm",
    # openpyxl has these two wrong.
    44: '"$"#,##0.00;"$"(#,##0.00);"$"-',
    47: "mm:ss.0",
}
_ESCAPED = re.compile(r"_x(00[01][0-9A-F])_")  # how a control character is stored


class _SheetParser(WorkSheetParser):
    """openpyxl's public readers fill in every cell of a declared or merged range, however large. This one does not."""

    def parse_cell(self, element: Any) -> Any:
        found: Any = super().parse_cell(element)
        formula = element.find(FORMULA_TAG)
        if formula is not None and found["value"] is None and element.get("t") != "str":
            # The program that wrote this file saved no result, and an empty cell would hide that.
            found["value"] = f"={formula.text or ''}"
        return found


def check(data: bytes) -> None:
    archive = checked(data, EXCEL)
    sheets = [name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+", name)]
    if len(sheets) > MOST_SHEETS:
        raise Invalid("file", TOO_MANY_SHEETS)
    budget = Budget()
    for markup in map(archive.read, sheets):
        budget.spend(cells=markup.count(b"</v>") + markup.count(b"</is>"))
        if markup.count(b"</c></row>") > MOST_ROWS:
            raise Invalid("file", TOO_MANY_ROWS)


def parse(data: bytes, done: Callable[[float], None]) -> list[Block]:
    check(data)
    with reading(EXCEL):
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if len({sheet._worksheet_path for sheet in sheets}) < len(sheets):  # type: ignore[attr-defined]
        raise Invalid("file", "The file is damaged: it lists one sheet several times.")
    blocks: list[Block] = []
    read, written = Budget(), Budget()
    for number, sheet in enumerate(sheets, 1):
        with reading(EXCEL):
            rows = _rows(sheet, read)
        if found := list(sheet_blocks(rows, written, level=2)):
            blocks += [Block(Shape.HEADING, tidy(sheet.title), level=1), *found]
        done(number / len(sheets))
    return blocks


def _rows(sheet: Any, budget: Budget) -> list[Row]:
    places: dict[tuple[int, int], Cell] = {}
    with sheet._get_source() as source:
        parser: Any = _SheetParser(source, sheet._shared_strings, data_only=True)
        for _, row in parser.parse():
            for found in row:
                stored = ReadOnlyCell(sheet, **found)
                if stored.value is not None and (shown := cell(_shown(stored, sheet.parent.epoch))).text:
                    budget.spend(characters=len(shown.text))
                    places[found["row"], found["column"]] = shown
    hidden_rows = {int(number) for number, row in parser.row_dimensions.items() if _is_hidden(row)}
    hidden_columns = [
        range(int(each["min"]), int(each.get("max", each["min"])) + 1)
        for each in parser.column_dimensions.values()
        if _is_hidden(each)
    ]
    used_rows = sorted({row for row, _ in places} - hidden_rows)
    used_columns = [c for c in sorted({c for _, c in places}) if not any(c in span for span in hidden_columns)]
    if len(used_rows) > MOST_ROWS:
        raise Invalid("file", TOO_MANY_ROWS)
    budget.spend(cells=len(used_rows) * len(used_columns))
    merging = Budget()
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        down = _within(used_rows, merged.min_row, merged.max_row)
        across = _within(used_columns, merged.min_col, merged.max_col)
        merging.spend(cells=len(down) * len(across))
        first = places.get((merged.min_row, merged.min_col), EMPTY)
        places |= {(row, column): first for row in down for column in across}
    rows: list[Row] = []
    for before, number in zip([0, *used_rows], used_rows, strict=False):
        if any(between not in hidden_rows for between in range(before + 1, number)):
            rows.append([])
        rows.append([places.get((number, column), EMPTY) for column in used_columns])
    return rows


def _within(numbers: list[int], low: int, high: int) -> list[int]:
    return numbers[bisect_left(numbers, low) : bisect_right(numbers, high)]


def _is_hidden(dimension: dict[str, str]) -> bool:
    return dimension.get("hidden") in ("1", "true")


def _shown(stored: Any, epoch: Any) -> str:
    value = stored.value
    code = _BUILT_IN.get(stored.style_array.numFmtId) or stored.number_format
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        return number_formats.shown_text(_ESCAPED.sub(lambda escape: chr(int(escape[1], 16)), value), code)
    if isinstance(value, date | time | timedelta):
        if code == "General":
            return str(value)
        value = to_excel(value, epoch)  # type: ignore[no-untyped-call]
    return number_formats.shown(value, code, epoch)
