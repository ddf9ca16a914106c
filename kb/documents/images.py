"""Image files: PNG, JPEG and TIFF."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps

from kb.documents import ocr, scans
from kb.documents.blocks import Block
from kb.documents.pdf_blocks import blocks_of
from kb.errors import Invalid

MOST_MEGAPIXELS = 50
DAMAGED = "The file is damaged, or is not a PNG, JPEG or TIFF image."
TOO_LARGE = f"The image is larger than the limit of {MOST_MEGAPIXELS} megapixels."

_FILES = ["PNG", "JPEG", "TIFF"]
_EMBEDDED = [*_FILES, "GIF", "BMP", "WEBP"]


def check(data: bytes) -> None:
    with _opened(data, _FILES) as image:
        ocr.check_pages(_page_count(image))
        for number in range(_page_count(image)):
            _turn_to(image, number)


def parse(data: bytes, done: Callable[[float], None]) -> list[Block]:
    check(data)
    pages = []
    with _opened(data, _FILES) as image:
        count = _page_count(image)
        for number in range(count):
            _turn_to(image, number)
            pages.append(scans.pieces(ocr.read(ImageOps.exif_transpose(image))))
            done((number + 1) / count)
    return blocks_of(pages)


def picture(data: bytes) -> Image.Image | None:
    """A picture from inside a document. None if it is damaged, too large or of another type."""
    try:
        with _opened(data, _EMBEDDED) as image:
            _turn_to(image, 0)
            return ImageOps.exif_transpose(image)
    except Invalid:
        return None


def _page_count(image: Image.Image) -> int:
    """The further frames of other types are previews or animation."""
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def _turn_to(image: Image.Image, number: int) -> None:
    image.seek(number)
    if image.width * image.height > MOST_MEGAPIXELS * 1e6:
        raise Invalid("file", TOO_LARGE)


@contextmanager
def _opened(data: bytes, formats: list[str]) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=formats) as image:
            yield image
    except Image.DecompressionBombError as error:
        raise Invalid("file", TOO_LARGE) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError) as error:
        raise Invalid("file", DAMAGED) from error
