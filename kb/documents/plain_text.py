"""Text files, in whatever encoding they were saved."""

import codecs
import re
from contextlib import suppress
from itertools import pairwise

from kb.documents.blocks import LIST_MARK, MOST_CHARACTERS, Block, Shape, tidy
from kb.documents.formats.encodings import guess
from kb.errors import Invalid

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_AS_BROWSERS_READ = {"iso8859-1": "cp1252", "ascii": "cp1252", "shift_jis": "cp932", "gb2312": "gb18030"}
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_UNDERLINE = re.compile(r"\s*(={3,}|-{3,})\s*")
WRAPPED_FROM = 60  # characters in a line


def decode(data: bytes, *, declared: str = "", most: int = MOST_CHARACTERS) -> str:
    """`declared` is the encoding that the file names, which counts only where the bytes leave doubt."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Invalid("file", "The file is not text, but an Office file or a zip archive. Check the type in its name.")
    try:
        text = _TERMINAL_COLOUR.sub("", data.decode(_encoding(data, declared)))
    except UnicodeError:
        text = None
    if text is None or data.startswith(b"%PDF-") or len(_CONTROL.findall(text)) > len(text) / 100:
        raise Invalid("file", "The file is not text in any known encoding. Check its type, or save it as UTF-8.")
    if not tidy(text):
        raise Invalid("file", "The file has no text.")
    if len(text) > most:
        raise Invalid("file", f"The file has more text than the limit of {most:,} characters.")
    return re.sub("\r+\n|[\r\f\u2028\u2029]", "\n", text)


def _encoding(data: bytes, declared: str) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) > len(data) / 4:
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        with suppress(LookupError, UnicodeError):
            name = codecs.lookup(declared).name
            name = _AS_BROWSERS_READ.get(name, name)
            if not name.startswith("utf") and data.decode(name):
                return name
        return guess(data) or "utf-8"
    return "utf-8"


def parse(text: str) -> list[Block]:
    """Blank lines part paragraphs, and a line underlined with = or - is a heading."""
    blocks = []
    for paragraph in re.split(r"\n\s*\n", text):
        rows = [tidy(row) for row in paragraph.split("\n") if tidy(row)]
        if len(rows) > 1 and _UNDERLINE.fullmatch(rows[1]):
            blocks.append(Block(Shape.HEADING, rows[0], level=1 if "=" in rows[1] else 2))
            rows = rows[2:]
        blocks.append(Block(Shape.PROSE, _unwrap(rows)))
    return blocks


def _unwrap(rows: list[str]) -> str:
    pieces = rows[:1]
    for before, row in pairwise(rows):
        wrapped = (len(before) >= WRAPPED_FROM or row[0].islower()) and not LIST_MARK.match(row)
        pieces += [" " if wrapped else "\n", row]
    return "".join(pieces)
