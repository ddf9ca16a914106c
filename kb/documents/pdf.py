"""PDF files with a text layer."""

import io
import logging
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace

import pdfplumber
import pypdfium2
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from kb.documents.blocks import LIST_MARK, Block, Shape, cells, table, table_row
from kb.documents.pdf_lines import Line, read_page
from kb.documents.pdf_tables import Grid
from kb.errors import Invalid

MOST_PAGES = 1000
LONGEST_HEADING = 120
DAMAGED = "The file is damaged, or is not a PDF."

_PAGE_NUMBER = re.compile(r"[-– ]*(?:page )?(\d+)(?: ?(?:of|/) ?\d+)?[-– ]*", re.IGNORECASE)
_FINISHED = re.compile(r"""[.!?:;]["'”’)]*$""")
_pdfium = threading.Lock()  # PDFium is not thread-safe

# It warns of every oddity in fonts and colours, none of which a person can act on.
logging.getLogger("pdfminer").setLevel(logging.ERROR)

Pages = list[list[Line | Grid]]


def check(data: bytes) -> None:
    with _pdfium:
        try:
            document = pypdfium2.PdfDocument(data)
            try:
                if len(document) > MOST_PAGES:
                    raise Invalid("file", f"The PDF has {len(document):,} pages, and the limit is {MOST_PAGES:,}.")
                if not any(page.get_textpage().get_text_range().strip() for page in document):
                    raise Invalid("file", "The PDF has no text, as happens with a scan. Run it through OCR first.")
            finally:
                document.close()
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                raise Invalid("file", "The PDF is encrypted. Save a copy with no password.") from error
            raise Invalid("file", DAMAGED) from error


def parse(data: bytes, done: Callable[[float], None]) -> list[Block]:
    check(data)
    pages: Pages = []
    try:
        with pdfplumber.open(io.BytesIO(data)) as document:
            for page in document.pages:
                pages.append(read_page(page))
                page.close()
                done(len(pages) / len(document.pages))
    except (PdfminerException, MalformedPDFException) as error:
        raise Invalid("file", DAMAGED) from error
    return _blocks(_without_furniture(pages))


def _without_furniture(pages: Pages) -> Pages:
    """Drops page numbers, and lines that recur in the margins of most pages with no change but the page number."""

    def marks(line: Line, number: int) -> set[tuple[object, ...]]:
        place = (round(line.top / 6), line.size)
        counted = {
            (*place, line.text[: found.start()], int(found[0]) - number, line.text[found.end() :])
            for found in re.finditer(r"\d{1,6}", line.text)
        }
        return {(*place, line.text), *counted}

    seen = defaultdict(set)
    for number, page in enumerate(pages, 1):
        for piece in page:
            if isinstance(piece, Line) and piece.in_margin:
                for mark in marks(piece, number):
                    seen[mark].add(number)

    def is_furniture(piece: Line | Grid, number: int) -> bool:
        if isinstance(piece, Grid) or not piece.in_margin:
            return False
        if (found := _PAGE_NUMBER.fullmatch(piece.text)) and found[1] == str(number):
            return True
        return any(len(seen[mark]) >= max(2, 0.4 * len(pages)) for mark in marks(piece, number))

    return [[piece for piece in page if not is_furniture(piece, number)] for number, page in enumerate(pages, 1)]


def _blocks(pages: Pages) -> list[Block]:
    lines = [piece for page in pages for piece in page if isinstance(piece, Line)]
    levels = _heading_levels(lines)
    blocks: list[Block] = []
    for number, page in enumerate(pages, 1):
        before: Line | None = None
        for piece in page:
            last = blocks[-1] if blocks else None
            if isinstance(piece, Grid):
                if piece.caption:
                    blocks.append(Block(Shape.PROSE, piece.caption, number))
                blocks.append(_table(piece, number, blocks))
                before = None
                continue
            level = levels.get((piece.size, piece.bold), 0) if _may_head(piece) else 0
            if last and before and last.level == level and _same_block(before, piece):
                joint = " " if level else _joint(before, piece, page)
                blocks[-1] = replace(last, text=last.text + joint + piece.text)
            elif level:
                blocks.append(Block(Shape.HEADING, piece.text, number, level))
            else:
                open_ended = last is not None and last.shape == Shape.PROSE and not _FINISHED.search(last.text)
                blocks.append(Block(Shape.PROSE, piece.text, number, continues=open_ended and piece.text[0].islower()))
            before = piece
    return blocks


def _heading_levels(lines: list[Line]) -> dict[tuple[float, bool], int]:
    """The style with the most text is the body. Larger ones, and the body's size in bold, are headings."""
    amounts: Counter[tuple[float, bool]] = Counter()
    for line in lines:
        amounts[line.size, line.bold] += len(line.text)
    if not amounts:
        return {}
    size, bold = amounts.most_common(1)[0][0]
    styles = [style for style in amounts if style[0] >= size * 1.15 or (style[0] >= size and style[1] and not bold)]
    return {style: min(level, 6) for level, style in enumerate(sorted(styles, reverse=True), 1)}


def _may_head(line: Line) -> bool:
    return len(line.text) <= LONGEST_HEADING and any(map(str.isalpha, line.text)) and line.text[-1] not in ".,;"


def _same_block(before: Line, line: Line) -> bool:
    return abs(before.size - line.size) <= 1 and before.top < line.top < before.bottom + 0.65 * line.size


def _joint(before: Line, line: Line, page: list[Line | Grid]) -> str:
    if LIST_MARK.match(line.text):
        return "\n"
    if re.search(r"\S[-–]$", before.text):
        return ""
    # A line that had room for the next word was ended on purpose.
    edge = max(each.right for each in page if isinstance(each, Line) and abs(each.left - before.left) < 30)
    room = (len(line.text.split()[0]) + 2) * line.size * 0.7
    return "\n" if edge - before.right > room and not line.text[0].islower() else " "


def _table(grid: Grid, page: int, blocks: list[Block]) -> Block:
    """A table that opens a page carries on one of the same width that closed the last, unless it has a new header."""
    if blocks and blocks[-1].shape == Shape.TABLE and blocks[-1].page == page - 1:
        header = cells(next(block for block in reversed(blocks) if not block.continues).text.partition("\n")[0])
        repeated = grid.rows[0] == header
        if repeated or (len(header) == len(grid.rows[0]) and any(cell[:1].isdigit() for cell in grid.rows[0])):
            rows = grid.rows[1:] if repeated else grid.rows
            return Block(Shape.TABLE, "\n".join(map(table_row, rows)), page, continues=True)
    return table(grid.rows, page)
