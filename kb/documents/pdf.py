"""PDF files, with a text layer or scanned."""

import io
import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import pdfplumber
import pypdfium2
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from kb.documents import ocr, scans
from kb.documents.blocks import Block
from kb.documents.pdf_blocks import Pages, blocks_of
from kb.documents.pdf_columns import Gutters
from kb.documents.pdf_figures import Figure
from kb.documents.pdf_lines import Piece, read_page
from kb.documents.pdf_pictures import PICTURE_DPI, cut_out, may_be_scanned, pdfium_lock, render
from kb.documents.pdf_tables import Box
from kb.errors import Invalid

MOST_PAGES = 1000
MOST_PICTURED_PAGES = 100  # later pictures are not read
DAMAGED = "The file is damaged, or is not a PDF."

# It warns of every oddity in fonts and colours, none of which a person can act on.
logging.getLogger("pdfminer").setLevel(logging.ERROR)


def check(data: bytes) -> None:
    with pdfium_lock:
        try:
            document = pypdfium2.PdfDocument(data)
            try:
                if len(document) > MOST_PAGES:
                    raise Invalid("file", f"The PDF has {len(document):,} pages, and the limit is {MOST_PAGES:,}.")
                if len(document) > ocr.MOST_PAGES:
                    ocr.check_pages(sum(map(_is_only_pictures, document)))
                if not any(next(page.get_objects(), None) for page in document):
                    raise Invalid("file", "The PDF has no text: its pages are blank.")
            finally:
                document.close()
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                raise Invalid("file", "The PDF is encrypted. Save a copy with no password.") from error
            raise Invalid("file", DAMAGED) from error


def _is_only_pictures(page: pypdfium2.PdfPage) -> bool:
    def has(kind: int) -> bool:
        return next(page.get_objects(filter=[kind]), None) is not None

    try:
        return not has(pypdfium2.raw.FPDF_PAGEOBJ_TEXT) and has(pypdfium2.raw.FPDF_PAGEOBJ_IMAGE)
    finally:
        page.close()


def parse(data: bytes, done: Callable[[float], None]) -> list[Block]:
    check(data)
    pages: Pages = []
    shown: list[Box] = []
    gutters: Gutters = set()
    scanned = 0
    try:
        with pdfplumber.open(io.BytesIO(data)) as document:
            for page in document.pages:
                pieces = read_page(page, gutters)
                if may_be_scanned(page):
                    ocr.check_pages(scanned := scanned + 1)
                    scan = ocr.read(render(data, page.page_number))
                    # A title over a photograph is read better from the text layer.
                    in_layer = sum(each["text"].isalnum() for each in page.chars)
                    if sum(map(str.isalnum, "".join(scan.legible))) > 1.5 * in_layer:
                        pieces = scans.pieces(scan)
                pages.append(pieces)
                shown.append(page.cropbox)
                page.close()
                done(len(pages) / len(document.pages))
        return blocks_of(_with_pictures(data, pages, shown))
    except (PdfminerException, MalformedPDFException, pypdfium2.PdfiumError) as error:
        raise Invalid("file", DAMAGED) from error


def _with_pictures(data: bytes, pages: Pages, shown: list[Box]) -> Pages:
    """Gives each picture its pixels. One that is the same on three pages is a logo, and gets none."""

    def is_picture(piece: Piece) -> bool:
        return isinstance(piece, Figure) and not piece.description

    pictured = [index for index, page in enumerate(pages) if any(map(is_picture, page))]
    cuts: dict[tuple[int, Box], bytes | None] = {}
    for index in pictured[:MOST_PICTURED_PAGES]:
        rendered = render(data, index + 1, PICTURE_DPI)
        for piece in pages[index]:
            if isinstance(piece, Figure) and is_picture(piece):
                cuts[index, piece.box] = cut_out(rendered, shown[index], piece.box)
    uses = Counter(cuts.values())
    kept = {place: image for place, image in cuts.items() if uses[image] < 3}
    return [
        [replace(each, image=kept.get((index, each.box))) if isinstance(each, Figure) else each for each in page]
        for index, page in enumerate(pages)
    ]
