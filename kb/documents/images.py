"""Image files: PNG, JPEG and TIFF."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PIL import Image, ImageSequence

from kb.documents.blocks import Block
from kb.errors import Invalid

MOST_MEGAPIXELS = 50
DAMAGED = "The file is damaged, or is not a PNG, JPEG or TIFF image."
TOO_LARGE = f"The image is larger than the limit of {MOST_MEGAPIXELS} megapixels."


def check(data: bytes) -> None:
    with _opened(data) as image:
        if any(frame.width * frame.height > MOST_MEGAPIXELS * 1e6 for frame in ImageSequence.Iterator(image)):
            raise Invalid("file", TOO_LARGE)


def parse(data: bytes, done: Callable[[float], None]) -> list[Block]:
    check(data)
    raise Invalid("file", "Text cannot be read from an image.")


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF"]) as image:
            yield image
    except Image.DecompressionBombError as error:
        raise Invalid("file", TOO_LARGE) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError) as error:
        raise Invalid("file", DAMAGED) from error
