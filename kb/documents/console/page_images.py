"""A page of a PDF or a scan as a picture, with the cited words marked."""

import io
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import PurePath

import pypdfium2
from PIL import Image, ImageChops, ImageDraw, ImageOps

from kb.documents.blocks import Layout, lines
from kb.documents.files import open_file
from kb.documents.pdf_pictures import pdfium_lock
from kb.errors import Invalid

LONGEST_SIDE = 1400  # in pixels, whatever size the page claims
MARKER = (255, 226, 92)
SCANS = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
UNDRAWABLE = "This page cannot be drawn."


@dataclass(frozen=True)
class Words:
    """A line to mark, as letters and digits alone, and how often the same comes before it on its page."""

    letters: str
    earlier: int


def has_pages(stored_name: str) -> bool:
    return PurePath(stored_name).suffix in (".pdf", *SCANS)


def count_pages(stored_name: str) -> int:
    """Raises Invalid, as `draw` does, if the file is gone or does not open."""
    if stored_name.endswith(".pdf"):
        with _pdf(stored_name) as document:
            return len(document)
    with _scan(stored_name) as image:
        return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1


def cited_on(layout: Layout, page: int, start: int, end: int) -> list[Words]:
    found, before = [], ""
    for stretch in layout.stretches:
        if stretch.page != page:
            continue
        first, last = max(start, stretch.start), min(end, stretch.end)
        for low, high in lines(layout.text[first:last]):
            if letters := _letters(layout.text[first + low : first + high]):
                found.append(
                    Words(letters, (before + _letters(layout.text[stretch.start : first + low])).count(letters))
                )
        before += _letters(layout.text[stretch.start : stretch.end])
    return found


def draw(stored_name: str, number: int, cited: list[Words]) -> bytes:
    """A PNG of the page, counted from 1. Words are marked only where the file has a text layer."""
    if not has_pages(stored_name) or not 1 <= number <= count_pages(stored_name):
        raise Invalid("page", "There is no such page.")
    if stored_name.endswith(".pdf"):
        with _pdf(stored_name) as document:
            picture = _draw_pdf(document[number - 1], cited)
    else:
        with _scan(stored_name) as image:
            image.seek(number - 1)
            upright = ImageOps.exif_transpose(image)
            upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            picture = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA"))
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _draw_pdf(page: pypdfium2.PdfPage, cited: list[Words]) -> Image.Image:
    with closing(page.render(scale=LONGEST_SIDE / max(*page.get_size(), 1))) as bitmap:
        picture = bitmap.to_pil().convert("RGB")
        marks = Image.new("RGB", picture.size, "white")
        place = bitmap.get_posconv(page)
        for left, bottom, right, top in _boxes(page, cited) if cited else ():
            across, down = zip(place.to_bitmap(left, bottom), place.to_bitmap(right, top), strict=True)
            ImageDraw.Draw(marks).rectangle((min(across) - 3, min(down) - 3, max(across) + 3, max(down) + 3), MARKER)
    return ImageChops.multiply(picture, marks)


def _boxes(page: pypdfium2.PdfPage, cited: list[Words]) -> Iterator[tuple[float, float, float, float]]:
    text = page.get_textpage()
    codes = (pypdfium2.raw.FPDFText_GetUnicode(text, index) for index in range(text.count_chars()))
    placed = [(letter, index) for index, code in enumerate(codes) if code < 0x110000 for letter in _letters(chr(code))]
    letters = "".join(letter for letter, _ in placed)
    for words in cited:
        pieces = letters.split(words.letters)
        if len(pieces) == 1:
            continue
        at = len(words.letters.join(pieces[: min(words.earlier + 1, len(pieces) - 1)]))
        first, last = placed[at][1], placed[at + len(words.letters) - 1][1]
        yield from [text.get_rect(index) for index in range(text.count_rects(first, last - first + 1))]


def _letters(text: str) -> str:
    """The parser changes spacing, hyphens and ligatures, so only these can be matched with the page."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


@contextmanager
def _pdf(stored_name: str) -> Iterator[pypdfium2.PdfDocument]:
    with open_file(stored_name) as file:
        data = file.read()
    try:
        with pdfium_lock, closing(pypdfium2.PdfDocument(data)) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        raise Invalid("file", UNDRAWABLE) from error


@contextmanager
def _scan(stored_name: str) -> Iterator[Image.Image]:
    try:
        with open_file(stored_name) as file, Image.open(file, formats=["PNG", "JPEG", "TIFF"]) as image:
            yield image
    except (OSError, ValueError, EOFError) as error:
        raise Invalid("file", UNDRAWABLE) from error
