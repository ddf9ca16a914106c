"""Excel workbooks: text to the byte, and numbers and dates as their format shows them."""

import io
import re
import zipfile
from datetime import datetime
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.text import Text
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel
from openpyxl.xml.functions import fromstring

from kb.curated_qa.sheets.tables import BLANK, MOST_ROWS, TOO_MANY_ROWS, Cell, Notes, Place, Table, quoted
from kb.documents.formats import excel, number_formats
from kb.documents.formats.grids import Budget
from kb.documents.formats.package import EXCEL, reading
from kb.errors import Problem

# How a workbook stores a character that XML cannot hold, and an underscore that would be taken for one.
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_TO_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_STRINGS = "xl/sharedStrings.xml"


def escape(text: str) -> str:
    return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def read_workbook(data: bytes, notes: Notes) -> list[Table]:
    excel.check(data)
    tables, budget = [], Budget()
    with reading(EXCEL):
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        strings = _escaped_strings(data)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                tables.append(_table(sheet, strings, budget, notes))
            else:
                notes.add(f"The hidden sheet {quoted(sheet.title)} was left out")
    if sum(len(table.rows) for table in tables) > MOST_ROWS:
        raise Problem(TOO_MANY_ROWS)
    return [table for table in tables if table.rows]


def _escaped_strings(data: bytes) -> list[str] | None:
    """openpyxl deletes `x005F_` wherever it stands, so a workbook that has any is read again."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if _STRINGS not in archive.namelist() or b"x005F_" not in (markup := archive.read(_STRINGS)):
        return None
    nodes: Any = fromstring(markup)
    texts: list[Any] = [Text.from_tree(node) for node in nodes]
    return [text.content for text in texts]


def _table(sheet: Any, strings: list[str] | None, budget: Budget, notes: Notes) -> Table:
    cells: dict[tuple[int, int], Cell] = {}
    with sheet._get_source() as source:
        parser: Any = excel._SheetParser(source, strings or sheet._shared_strings, data_only=True)
        for _, row in parser.parse():
            for found in row:
                if found["value"] is not None and (cell := _cell(sheet, found)).text.strip():
                    cells[found["row"], found["column"]] = cell
    rows, columns = sorted({row for row, _ in cells}), sorted({column for _, column in cells})
    budget.spend(cells=len(rows) * len(columns))
    merging = Budget()
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        down = excel._within(rows, merged.min_row, merged.max_row)
        across = excel._within(columns, merged.min_col, merged.max_col)
        merging.spend(cells=len(down) * len(across))
        first = cells.get((merged.min_row, merged.min_col), BLANK)
        cells |= {(row, column): first for row in down for column in across}
    for number in rows:
        if excel._is_hidden(parser.row_dimensions.get(str(number), {})):
            notes.add("Rows that are hidden or filtered out were read too", Place(number, sheet.title))
    return Table(sheet.title, [(row, [cells.get((row, column), BLANK) for column in columns]) for row in rows])


def _cell(sheet: Any, found: dict[str, Any]) -> Cell:
    stored: Any = ReadOnlyCell(sheet, **found)
    value, epoch = found["value"], sheet.parent.epoch
    if found["data_type"] == "e":
        return Cell(value, flaw=f"holds the error {value}. Mend its formula")
    if isinstance(value, str) and found["data_type"] != "s":
        return Cell(value, flaw="holds a formula with no saved result. Open the file in Excel and save it again")
    if isinstance(value, str):
        text = _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value)
        return Cell(number_formats.shown_text(text, stored.number_format))
    if isinstance(value, int | float) and 1 <= value < 2_958_466 and is_date_format(stored.number_format):
        value = from_excel(value, epoch)
    return Cell(excel._shown(stored, epoch), day=value.date() if isinstance(value, datetime) else None)
