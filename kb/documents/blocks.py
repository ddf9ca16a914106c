"""What every parser makes of a file, and the stored text that all offsets point into."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from kb.language.text import sentences

MOST_CHARACTERS = 5_000_000
TOO_LONG = f"The file has more text than the limit of {MOST_CHARACTERS:,} characters."

_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ud800-\udfff]")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
LIST_MARK = re.compile(r"\s*(?:[-*+•◦▪●■–]|\d{1,3}[.)])\s+")


class Shape(StrEnum):
    HEADING = "heading"
    PROSE = "prose"
    TABLE = "table"
    FIGURE = "figure"  # its text is what the source itself says of it, such as a caption, and may be empty


@dataclass(frozen=True)
class Block:
    """In `text`, a line break ends a sentence or a row: parsers undo the breaks that only wrap a line."""

    shape: Shape
    text: str
    page: int | None = None
    level: int = 0  # of a heading, from 1
    continues: bool = False  # the block before it, after a page break
    description: str = ""  # searched, but not in the stored text, and so never quoted
    image: bytes | None = field(default=None, repr=False)  # of a figure, for OCR


@dataclass(frozen=True)
class Stretch:
    """Where a block lies in the stored text. A figure with no text has no width."""

    shape: Shape
    start: int
    end: int
    page: int | None
    headings: tuple[str, ...]
    continues: bool
    # Only a layout that was just parsed has these two.
    description: str = ""
    image: bytes | None = field(default=None, repr=False)

    @property
    def section(self) -> str:
        return self.headings[-1] if self.headings else ""


@dataclass(frozen=True)
class Layout:
    """A document as Markdown, with the place of each block."""

    text: str
    stretches: tuple[Stretch, ...]

    def at(self, offset: int) -> Stretch:
        return self.stretches[max(0, bisect_right(self.stretches, offset, key=lambda each: each.start) - 1)]


def tidy(text: str) -> str:
    return " ".join(_UNSEEN.sub("", text).split())


def table_row(row: Iterable[str]) -> str:
    return "| " + " | ".join(tidy(cell).replace("|", r"\|") for cell in row) + " |"


def table(rows: Sequence[Sequence[str]], page: int | None = None) -> Block:
    """The first row is the header."""
    lines = [table_row(rows[0]), table_row(["---"] * len(rows[0])), *map(table_row, rows[1:])]
    return Block(Shape.TABLE, "\n".join(lines), page)


def cells(row: str) -> list[str]:
    return [cell.strip().replace(r"\|", "|") for cell in _CELL_EDGE.split(row)[1:-1]]


def lay_out(blocks: Iterable[Block]) -> Layout:
    pieces: list[str] = []
    stretches: list[Stretch] = []
    path: list[tuple[int, str]] = []
    end = 0
    for block in blocks:
        text = _UNSEEN.sub("", block.text).rstrip()
        if not text and not (block.shape == Shape.FIGURE and (block.description or block.image)):
            continue
        if block.shape == Shape.HEADING:
            path = [*(each for each in path if each[0] < block.level), (block.level, text)]
            text = f"{'#' * block.level} {text}"
        joint = "\n\n" if not block.continues else "\n" if block.shape == Shape.TABLE else " "
        joint = joint if text and end else ""
        pieces += [joint, text]
        start = end + len(joint)
        end = start + len(text)
        headings = tuple(heading for _, heading in path)
        stretches.append(
            Stretch(block.shape, start, end, block.page, headings, block.continues, block.description, block.image)
        )
    return Layout("".join(pieces), tuple(stretches))


def lines(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(r"\S(?:[^\n]*\S)?", text)]


def statements(text: str) -> list[tuple[int, int]]:
    """The sentences of some prose. A list item's number stays with its first sentence."""
    spans = []
    for start, end in lines(text):
        mark = LIST_MARK.match(text, start, end)
        body = mark.end() if mark else start
        spans += [(body + first if first else start, body + last) for first, last in sentences(text[body:end])]
    return spans
