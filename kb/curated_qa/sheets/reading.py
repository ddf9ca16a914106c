"""From a file's bytes to its entries. The bytes decide the format, whatever the name says. Needs no database."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from kb.curated_qa.sheets.delimited import decode, read_delimited
from kb.curated_qa.sheets.entries import Entry, gather
from kb.curated_qa.sheets.products import read_json
from kb.curated_qa.sheets.rows import Row, has_header, rows_of
from kb.curated_qa.sheets.tables import MOST_MEGABYTES, MOST_ROWS, TOO_LARGE, TOO_MANY_ROWS, Notes, Table, quoted
from kb.documents.formats.package import OLE
from kb.errors import Invalid, Problem

MOST_BYTES = MOST_MEGABYTES * 1_000_000
MOST_FAULTS_TOLD = 20
MOST_ZIPPED_FILES = 10
DATE_ORDERS = {"day-first": True, "month-first": False}


@dataclass(frozen=True)
class Sheet:
    entries: list[Entry]
    notes: list[str]


def read_sheet(data: bytes, *, day_first: bool | None = None) -> Sheet:
    """Raises Problem if the file as a whole cannot be read. A faulty row is an entry with faults."""
    if len(data) > MOST_BYTES:
        raise Problem(TOO_LARGE)
    notes = Notes()
    try:
        rows = _rows(data, notes)
    except Invalid as error:
        raise Problem(error.message) from error
    if not rows:
        raise Problem(" ".join(["The file has no questions to import.", *notes.lines()]))
    entries = gather(rows, day_first, notes)
    return Sheet(entries, notes.lines())


def refuse_faults(name: str, entries: Iterable[Entry]) -> None:
    if faults := [fault for entry in entries for fault in entry.faults]:
        more = [f"There are {len(faults) - MOST_FAULTS_TOLD:,} more."] * (len(faults) > MOST_FAULTS_TOLD)
        raise Problem("\n".join([f"Nothing was imported from {name}.", *faults[:MOST_FAULTS_TOLD], *more]))


def _rows(data: bytes, notes: Notes) -> list[Row]:
    if data.startswith((b"PK\x03\x04", OLE)):
        tables = _unzipped(data, notes) or _workbook(data, notes)
    elif re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]])', text := decode(data)):
        return list(read_json(text, notes))
    else:
        tables = [read_delimited(text)]
    if sum(len(table.rows) for table in tables) > MOST_ROWS:
        raise Problem(TOO_MANY_ROWS)
    headed = [table for table in tables if has_header(table)]
    if not headed:
        raise Problem(_no_header(tables))
    for table in tables:
        if not any(table is each for each in headed):
            notes.add(f"{quoted(table.name)} has no Question and Answer columns, and was left out")
    return [row for table in headed for row in rows_of(table, table.name if len(tables) > 1 else "", notes)]


def _no_header(tables: list[Table]) -> str:
    first = next((table.rows[0] for table in tables if table.rows), None)
    if first is None:
        return "The file has no questions to import."
    words = quoted(", ".join(cell.text for cell in first[1] if cell.text), 100)
    return (
        f"No header was found. Row {first[0]} has {words}. "
        "Put a row above the questions that names one column “Question” and another “Answer”."
    )


def _workbook(data: bytes, notes: Notes) -> list[Table]:
    from kb.curated_qa.sheets.workbooks import read_workbook  # openpyxl is slow to import, and text does not need it

    return read_workbook(data, notes)


def _unzipped(data: bytes, notes: Notes) -> list[Table]:
    """Azure exports a zip archive of TSV files, or of a workbook. Empty for anything else."""
    tables: list[Table] = []
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if "mimetype" in archive.namelist() or any(name.startswith("Index/") for name in archive.namelist()):
            raise Problem("The file is from LibreOffice or Numbers. Save it as .xlsx or CSV first.")
        if "[Content_Types].xml" in archive.namelist():
            return []
        parts = [
            part
            for part in archive.infolist()
            if part.filename.lower().endswith((".tsv", ".csv", ".xlsx")) and not part.filename.startswith("__MACOSX")
        ]
        if not 0 < len(parts) <= MOST_ZIPPED_FILES:
            raise Problem(f"A zip archive must hold from 1 to {MOST_ZIPPED_FILES} TSV, CSV or Excel files.")
        if sum(part.file_size for part in parts) > MOST_BYTES:
            raise Problem(TOO_LARGE)
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or part.flag_bits & 1:
                raise Problem("The zip archive is encrypted, or packed in an unusual way. Unpack it first.")
            with archive.open(part) as opened:
                inner = opened.read(part.file_size)
            if inner.startswith(b"PK\x03\x04"):
                tables += _workbook(inner, notes)
            elif inner.strip(b"\xef\xbb\xbf \r\n"):
                tables.append(read_delimited(decode(inner), PurePosixPath(part.filename).name))
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        return []  # the workbook's reader says what is wrong with it
    return tables
