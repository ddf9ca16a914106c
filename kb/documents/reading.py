"""Asks the extractive reader where each passage answers, and widens its span to whole sentences or rows."""

import re
from dataclasses import dataclass, replace

from kb.documents.blocks import LIST_MARK, cells, lines, statements
from kb.documents.chunking import as_searched, context, spoken_row
from kb.documents.instructions import dictates_a_reply, is_aimed_at_a_model
from kb.documents.keywords import terms
from kb.documents.search import Passage
from kb.language.codes import find_codes
from kb.language.inference import read, rerank

LONGEST_ANSWER = 700
LONGEST_PREMISE = 450
LONGEST_WITH_BOTH = 600
LOST = -3.0  # below this margin, the reader's span is a guess
SHORT_QUOTE = 200  # below this, a sentence seldom stands without the next one
_BACK_REFERENCE = re.compile(
    r"(?:(?:if|when) )?(?:this|that|these|those|it|they|he|she|such|so|not|however|otherwise)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Reading:
    """`start` and `end` are offsets into the passage's text."""

    passage: Passage
    start: int
    end: int
    margin: float  # by how much the reader prefers this to "not here"
    words: str  # the reader's own span
    focus: tuple[int, int]  # the sentence or row that answers; the rest of the quote is there to be read with it
    shown: str  # what the reader was given
    sentence: str  # the focus, as it was shown
    premise: str  # the same, after the headings and the sentence before it
    relevance: float  # the reranker's logit for the passage's best sentence
    agreed: bool  # whether the reader's span is in that sentence

    @property
    def quote(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def text(self) -> str:
        with_header = f"{self.passage.table_header}\n{self.quote}"
        is_useful = any(cells(self.passage.table_header)) and len(with_header) <= LONGEST_ANSWER
        return with_header if is_useful else self.quote


@dataclass(frozen=True)
class _Unit:
    """A sentence or a row: where it is in the passage, and where in what the reader is shown."""

    start: int
    end: int
    shown_start: int
    shown_end: int


def read_passage(question: str, passage: Passage) -> Reading | None:
    if passage.table_header:
        passage = _best_row(question, passage)
    shown, units = _show(passage)
    if not units:
        return None
    about = context(passage.title, passage.headings)
    scores = rerank(question, [f"{about}\n{shown[unit.shown_start : unit.shown_end]}" for unit in units])
    best = scores.index(max(scores))
    (span,) = read(question, [shown])
    touched = [i for i, unit in enumerate(units) if unit.shown_start < span.end and span.start < unit.shown_end]
    if not touched and span.margin > LOST:
        return None  # its answer is in a heading, which is a passage of its own if it says anything
    # The reader seldom finds a span for a yes-or-no question. Then the most relevant sentence is the one to judge.
    chosen = touched if span.margin > LOST else [best]
    bounds = _widen(passage, units, chosen[0], chosen[-1], best)
    if bounds is None:
        return None
    first = units[chosen[0]]
    lead_up = shown[units[max(0, chosen[0] - 1)].shown_start : first.shown_end]
    return Reading(
        passage,
        *bounds,
        margin=span.margin,
        words=shown[span.start : span.end],
        focus=(first.start, units[chosen[-1]].end),
        shown=shown,
        sentence=shown[first.shown_start : first.shown_end],
        premise=f"{shown[: units[0].shown_start].strip()} {lead_up[-LONGEST_PREMISE:]}",
        relevance=scores[best],
        agreed=touched[:1] == [best],
    )


def snippet(question: str, passage: Passage) -> tuple[int, int] | None:
    """The sentence or row to show for a search result: the one with most of the question's terms."""
    asked, (_, units) = set(terms(question)), _show(passage)
    unit = max(
        units, key=lambda each: len(asked.intersection(terms(passage.text[each.start : each.end]))), default=None
    )
    return (unit.start, unit.end) if unit else None


def leans_back(passage: Passage) -> bool:
    """Whether it opens with a word such as "this", which needs the passage before it."""
    return not passage.table_header and bool(_BACK_REFERENCE.match(passage.text))


def _best_row(question: str, passage: Passage) -> Passage:
    """The reader slips between the rows of a table, so it is shown one: by the codes asked for, then by relevance."""
    spans = lines(passage.text)
    rows = [passage.text[start:end] for start, end in spans]
    scores = rerank(question, [as_searched(passage.title, passage.headings, passage.table_header, r) for r in rows])
    asked = {code.name for code in find_codes(question)}
    best = max(range(len(rows)), key=lambda i: (len(asked & {code.name for code in find_codes(rows[i])}), scores[i]))
    start, end = (passage.start + offset for offset in spans[best])
    return replace(passage, text=rows[best], start=start, end=end, score=max(passage.score, scores[best]))


def _show(passage: Passage) -> tuple[str, list[_Unit]]:
    shown, units = context(passage.title, [each for each in passage.headings if each != passage.text]) + ".", []
    instructing = False
    for start, end in lines(passage.text) if passage.table_header else statements(passage.text):
        words = passage.text[start:end]
        instructing = is_aimed_at_a_model(words) or (instructing and dictates_a_reply(words))
        if instructing:
            continue
        if passage.table_header:
            words = spoken_row(passage.table_header, words)
        shown += ("\n" if start == 0 or "\n" in passage.text[max(0, start - 4) : start] else " ") + words
        units.append(_Unit(start, end, len(shown) - len(words), len(shown)))
    return shown, units


def _widen(passage: Passage, units: list[_Unit], first: int, last: int, best: int) -> tuple[int, int] | None:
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
        if _BACK_REFERENCE.match(text, units[first].start) and fits(first - 1, last) and same_line(first - 1):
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
        # Where the reader and the reranker point to sentences near each other, both are quoted.
        low, high = min(first, best), max(last, best)
        if fits(low, high) and units[high].end - units[low].start <= LONGEST_WITH_BOTH:
            first, last = low, high
    return units[first].start, units[last].end
