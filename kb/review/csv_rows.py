"""Rows for a spreadsheet, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable

# What makes a spreadsheet run a cell as a formula.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(inert, row) for row in rows)
    # Without the byte order mark, Excel does not read UTF-8.
    return file.getvalue().encode("utf-8-sig")
