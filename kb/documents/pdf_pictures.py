"""The parts of a PDF that are read by eye: scanned pages and pictures."""

import io
import math
import threading

import pypdfium2
from pdfplumber.page import Page
from PIL import Image

from kb.documents import ocr
from kb.documents.pdf_tables import Box

SCAN_DPI = 300
PICTURE_DPI = 200
LONGEST_STAMP = 300  # characters of real text that a scanner or an archive may print on a scan

pdfium_lock = threading.Lock()  # PDFium is not thread-safe


def may_be_scanned(page: Page) -> bool:
    """Also true where the letters are drawn as outlines, or come from a font that does not say what they are."""
    unmapped = sum(each["text"].startswith("(cid:") for each in page.chars)
    legible = sum(bool(each["text"].strip()) for each in page.chars) - unmapped
    if unmapped > legible:
        return True
    if not legible:
        return bool(page.images or page.curves)
    pictured = sum(each["width"] * each["height"] for each in page.images)
    return legible <= LONGEST_STAMP and bool(pictured >= 0.7 * page.width * page.height)


def render(data: bytes, number: int, dpi: int = SCAN_DPI) -> Image.Image:
    with pdfium_lock:
        document = pypdfium2.PdfDocument(data)
        try:
            page = document[number - 1]
            width, height = page.get_size()
            scale = min(dpi / 72, math.sqrt(ocr.MOST_PIXELS / max(1, width * height)))
            picture: Image.Image = page.render(scale=scale, grayscale=True).to_pil().copy()
            return picture
        finally:
            document.close()


def cut_out(rendered: Image.Image, shown: Box, box: Box) -> bytes | None:
    """`shown` is the part of the page that was rendered."""
    scale = rendered.width / (shown[2] - shown[0])
    left, top = max(box[0], shown[0]) - shown[0], max(box[1], shown[1]) - shown[1]
    right, bottom = min(box[2], shown[2]) - shown[0], min(box[3], shown[3]) - shown[1]
    if min(right - left, bottom - top) * scale < 2:
        return None
    file = io.BytesIO()
    rendered.crop((left * scale, top * scale, right * scale, bottom * scale)).save(file, "PNG", compress_level=1)
    return file.getvalue()
