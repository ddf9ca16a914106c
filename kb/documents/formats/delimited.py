"""CSV and TSV. A cell is text and is never converted, so 007, NA and 1,50 stay as they were typed."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from kb.documents import plain_text
from kb.documents.blocks import Block
from kb.documents.formats.grids import MOST_ROWS, TOO_MANY_ROWS, Budget, cell, sheet_blocks
from kb.errors import Invalid

# Commas come last, since they are common inside the cells of files that are separated by something else.
_SEPARATORS = "\t;|,"
DECLARED = re.compile(r'"?sep=([^\n"])"?[,;\t ]*\n', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports stop Excel from dropping leading zeros


def parse(data: bytes, done: Callable[[float], None]) -> list[Block]:
    rows = [[cell(as_shown(text)) for text in row] for row in check(data)]
    return list(sheet_blocks(rows, Budget(), level=1))


def check(data: bytes) -> list[list[str]]:
    text = plain_text.decode(data).rstrip("\x1a")
    if text.startswith("```"):  # copied from a chat with its fence
        text = "\n" + text.partition("\n")[2].rstrip().removesuffix("```")
    if declared := DECLARED.match(text):
        rows = _rows(text[declared.end() :], declared[1], first_line=2)
    else:
        rows = _rows(text, max(_SEPARATORS, key=lambda separator: _fit(text, separator)), first_line=1)
    used = [row for row in rows if any(row)]
    if len(used) > MOST_ROWS:
        raise Invalid("file", TOO_MANY_ROWS)
    Budget().spend(cells=sum(map(len, used)))
    return rows


def as_shown(text: str) -> str:
    return kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(text)) else text


def _fit(text: str, separator: str) -> int:
    """How many of the first rows this separator splits, counted twice where it splits them alike."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for row in islice(filter(None, csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)), 500):
            # A quote left at the edge of a cell suggests that the split went through a quoted one.
            if len(row) > 1 and not any(each.count('"') % 2 and each.endswith('"') for each in row[1:-1]):
                widths[len(row)] += 1
    return widths.total() + max(widths.values(), default=0)


def _rows(text: str, separator: str, first_line: int) -> list[list[str]]:
    lines = io.StringIO(text).readlines()
    rows: list[list[str]] = []
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for row in reader:
            source = lines[start : reader.line_num]
            if len(source) > 1 or any(each.endswith("\n") for each in row):
                # A stray quote would swallow the rows after it, so a cell over several lines must be well formed.
                padless = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', "".join(source))
                next(csv.reader(io.StringIO(padless), delimiter=separator, skipinitialspace=True, strict=True))
            rows.append(row)
            start = reader.line_num
    except csv.Error as error:
        raise Invalid(
            "file",
            f"Line {start + first_line} has a quote that is never closed, "
            f"or a cell of over {csv.field_size_limit():,} characters.",
        ) from error
    return rows
