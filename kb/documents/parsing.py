"""Which parser reads which file, and the limits that hold for all of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import PurePath
from typing import IO
from unicodedata import normalize

from kb.documents import images, markdown, pdf, plain_text
from kb.documents.blocks import MOST_CHARACTERS, TOO_LONG, Block, Layout, lay_out
from kb.errors import Invalid

MOST_MEGABYTES = 50


Fraction = Callable[[float], None]


@dataclass(frozen=True)
class Format:
    media_type: str
    parse: Callable[[bytes, Fraction], list[Block]]
    # Quick enough for a request. Raises Invalid if the file does not open.
    check: Callable[[bytes], object]


_MARKDOWN = Format("text/markdown", lambda data, done: markdown.parse(plain_text.decode(data)), plain_text.decode)
_TEXT = Format("text/plain", lambda data, done: plain_text.parse(plain_text.decode(data)), plain_text.decode)
_OFFICE = "application/vnd.openxmlformats-officedocument"
_OLD = {".doc": ".docx", ".xls": ".xlsx", ".ppt": ".pptx"}


def _on_demand(media_type: str, module: str) -> Format:
    """The Office and HTML libraries are slow to import, and most processes never need them."""
    name = f"kb.documents.formats.{module}"
    return Format(
        media_type,
        lambda data, done: import_module(name).parse(data, done),
        lambda data: import_module(name).check(data),
    )


FORMATS = {
    ".pdf": Format("application/pdf", pdf.parse, pdf.check),
    ".docx": _on_demand(f"{_OFFICE}.wordprocessingml.document", "word"),
    ".pptx": _on_demand(f"{_OFFICE}.presentationml.presentation", "slides"),
    ".xlsx": _on_demand(f"{_OFFICE}.spreadsheetml.sheet", "excel"),
    ".csv": _on_demand("text/csv", "delimited"),
    ".tsv": _on_demand("text/tab-separated-values", "delimited"),
    ".html": _on_demand("text/html", "web_page"),
    ".htm": _on_demand("text/html", "web_page"),
    ".md": _MARKDOWN,
    ".markdown": _MARKDOWN,
    ".txt": _TEXT,
    ".text": _TEXT,
    ".png": Format("image/png", images.parse, images.check),
    ".jpg": Format("image/jpeg", images.parse, images.check),
    ".jpeg": Format("image/jpeg", images.parse, images.check),
    ".tif": Format("image/tiff", images.parse, images.check),
    ".tiff": Format("image/tiff", images.parse, images.check),
}


def format_of(name: str) -> Format:
    suffix = PurePath(name).suffix.lower()
    if suffix in _OLD:
        raise Invalid("file", f"Files of type {suffix} are in an old binary format. Save it as {_OLD[suffix]} first.")
    if suffix not in FORMATS:
        what = f"Files of type {suffix}" if suffix else "Files with no type in their name"
        raise Invalid("file", f"{what} cannot be read. Use one of {', '.join(FORMATS)}.")
    return FORMATS[suffix]


def read_bytes(binary_file: IO[bytes]) -> bytes:
    most = MOST_MEGABYTES * 1024 * 1024
    data = binary_file.read(most + 1)
    if len(data) > most:
        raise Invalid("file", f"The file is larger than the limit of {MOST_MEGABYTES} MB.")
    if not data:
        raise Invalid("file", "The file is empty.")
    return data


def parse(name: str, binary_file: IO[bytes], done: Fraction = lambda fraction: None) -> Layout:
    blocks = format_of(name).parse(read_bytes(binary_file), done)
    # macOS stores an accent apart from its letter, and nobody types it so.
    layout = lay_out(replace(block, text=normalize("NFC", block.text)) for block in blocks)
    if not layout.text:
        raise Invalid("file", "The file has no text.")
    if len(layout.text) > MOST_CHARACTERS:
        raise Invalid("file", TOO_LONG)
    return layout
