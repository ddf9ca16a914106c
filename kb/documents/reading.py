"""Asks the extractive reader where each passage answers, and widens its span to whole sentences or rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from kb.documents.blocks import LIST_MARK, lines, statements
from kb.documents.chunking import context, spoken_row
from kb.documents.instructions import is_aimed_at_a_model
from kb.documents.search import Passage
from kb.language.inference import Span, read

LONGEST_ANSWER = 700
SHORT_QUOTE = 200  # below this, a sentence seldom stands without the next one
_BACK_REFERENCES = ("this ", "that ", "these ", "those ", "it ", "they ", "he ", "she ", "such ", "however")


@dataclass(frozen=True)
class Reading:
    """`start` and `end` are offsets into the passage's text."""

    passage: Passage
    start: int
    end: int
    margin: float  # by how much the reader prefers this to "not here"
    words: str  # the reader's own span

    @property
    def quote(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def text(self) -> str:
        with_header = f"{self.passage.table_header}\n{self.quote}".lstrip()
        return with_header if len(with_header) <= LONGEST_ANSWER else self.quote


@dataclass(frozen=True)
class _Unit:
    """A sentence or a row: where it is in the passage, and where in what the reader is shown."""

    start: int
    end: int
    shown_start: int
    shown_end: int


def read_passages(question: str, passages: Sequence[Passage]) -> list[Reading]:
    shown = [_show(passage) for passage in passages]
    spans = read(question, [text for text, _ in shown])
    readings = (_widen(passage, *each, span) for passage, each, span in zip(passages, shown, spans, strict=True))
    return [reading for reading in readings if reading]


def _show(passage: Passage) -> tuple[str, list[_Unit]]:
    shown, units = context(passage.title, passage.headings) + ".", []
    # What follows an instruction to a model, in the same paragraph, is usually the rest of it.
    tainted_until = 0
    for start, end in lines(passage.text) if passage.table_header else statements(passage.text):
        words = passage.text[start:end]
        if is_aimed_at_a_model(words):
            tainted_until = (passage.text + "\n").index("\n", end)
        if start < tainted_until:
            continue
        if passage.table_header:
            words = spoken_row(passage.table_header, words)
        shown += ("\n" if start == 0 or "\n" in passage.text[max(0, start - 4) : start] else " ") + words
        units.append(_Unit(start, end, len(shown) - len(words), len(shown)))
    return shown, units


def _widen(passage: Passage, shown: str, units: list[_Unit], span: Span) -> Reading | None:
    touched = [i for i, unit in enumerate(units) if unit.shown_start < span.end and span.start < unit.shown_end]
    if not touched:
        return None
    first, last = touched[0], touched[-1]
    text = passage.text

    def fits(low: int, high: int) -> bool:
        if low < 0 or high >= len(units) or units[high].end - units[low].start > LONGEST_ANSWER:
            return False
        return not any(text[units[i].end : units[i + 1].start].strip() for i in range(low, high))

    def same_line(i: int) -> bool:
        return "\n" not in text[units[i].end : units[i + 1].start]

    if not fits(first, last):
        return None
    if not passage.table_header:
        leans_back = text[units[first].start :].lower().startswith(_BACK_REFERENCES)
        if leans_back and fits(first - 1, last) and same_line(first - 1):
            first -= 1
        while fits(first, last + 1):
            quote = text[units[first].start : units[last].end]
            in_list = quote.endswith(":") or ":\n" in quote or bool(LIST_MARK.match(quote))
            if same_line(last):
                wanted = in_list or len(quote) < SHORT_QUOTE
            else:
                wanted = in_list and bool(LIST_MARK.match(text, units[last + 1].start))
            if not wanted:
                break
            last += 1
    return Reading(passage, units[first].start, units[last].end, span.margin, shown[span.start : span.end])
