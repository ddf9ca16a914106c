"""CSV and TSV. The separator is the one that makes a header, so no answer's punctuation can mislead it."""

import csv
import io
import re
from contextlib import suppress
from itertools import islice

from kb.curated_qa.sheets.columns import Header, header_of
from kb.curated_qa.sheets.tables import MOST_MEGABYTES, MOST_ROWS, TOO_MANY_ROWS, Cell, Table
from kb.documents import plain_text
from kb.documents.formats.delimited import DECLARED, as_shown
from kb.errors import Problem

SEPARATORS = "\t;,|:~^\x1f"
HEADER_WITHIN = 50  # lines


def decode(data: bytes) -> str:
    """Documents' own decoding also turns Unicode's line separators into line ends, which would split a row."""
    plain_text.decode(data, most=MOST_MEGABYTES * 1_000_000)
    text = data.decode(plain_text._encoding(data, "")).lstrip("\ufeff").rstrip("\x1a")
    if text.startswith("```"):  # copied from a chat with its fence
        text = "\n" + text.partition("\n")[2].rstrip().removesuffix("```")
    return re.sub("\r+\n|\r", "\n", text)


def read_delimited(text: str, name: str = "") -> Table:
    separators = SEPARATORS
    if declared := DECLARED.match(text):
        text, separators = text[declared.end() :], declared[1]
    lines = io.StringIO(text).readlines()
    found = [(header, each) for each in separators if (header := _header(lines, each))]
    if not found:
        first = [(number, [Cell(line)]) for number, line in enumerate(lines[:HEADER_WITHIN], 1) if line.strip()]
        return Table(name, first, delimited=True)
    header, separator = max(found, key=lambda pair: len(pair[0].names))
    # Azure quotes nothing, so a quote there is part of the answer. Excel adds quotes if it saves the file again.
    if header.from_azure and separator == "\t" and not _quoted_by_a_spreadsheet(text):
        rows = [line.removesuffix("\n").split("\t") for line in lines]
    else:
        rows = _rows(lines, separator)
    used = [(number, row) for number, row in enumerate(rows, 1) if any(map(str.strip, row))]
    if len(used) > MOST_ROWS:
        raise Problem(TOO_MANY_ROWS)
    return Table(name, [(number, [Cell(as_shown(each)) for each in row]) for number, row in used], delimited=True)


def _header(lines: list[str], separator: str) -> Header | None:
    for line in islice(filter(str.strip, lines), HEADER_WITHIN):
        with suppress(csv.Error):
            if header := header_of(next(csv.reader([line], delimiter=separator, skipinitialspace=True))):
                return header
    return None


def _quoted_by_a_spreadsheet(text: str) -> bool:
    cells = re.findall(r'(?<![^\t\n])"(?:[^"]|"")*+"(?![^\t\n])|"', text)
    return '"' not in cells and any(re.search('[\n\t,"]', cell[1:-1]) or cell == '"Question"' for cell in cells)


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for row in reader:
            source = "".join(lines[start : reader.line_num])
            if '"' in source and not _well_quoted(source, separator):
                # On one line, quotes that enclose no cell are the writer's own. Over several, they swallowed rows.
                if reader.line_num > start + 1 or any(each.endswith("\n") for each in row):
                    raise csv.Error
                row = _as_typed(source.removesuffix("\n"), separator)
            rows.append(row)
            start = reader.line_num
    except csv.Error:
        raise Problem(
            f"Row {len(rows) + 1} has a quote that is never closed, "
            f"or a cell of over {csv.field_size_limit():,} characters."
        ) from None
    return rows


def _cell_pattern(separator: str) -> str:
    return rf' *"((?:[^"]|"")*+)" *(?={re.escape(separator)}|\n?\Z)'


def _well_quoted(source: str, separator: str) -> bool:
    cell = rf'(?>{_cell_pattern(separator)}|(?! *")[^{re.escape(separator)}\n]*)'
    return re.fullmatch(rf"{cell}(?:{re.escape(separator)}{cell})*\n?", source) is not None


def _as_typed(line: str, separator: str) -> list[str]:
    edge = re.escape(separator)
    cells = re.finditer(rf"{edge}(?:{_cell_pattern(separator)}|([^{edge}]*))", separator + line)
    return [cell[2] if cell[1] is None else cell[1].replace('""', '"') for cell in cells]
