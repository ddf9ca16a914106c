"""A quote with the words that decide what it means, and whether another version still says the same.

No model judges this. Any change of words in the quote's own sentences counts, since a person must look at it.
"""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq
from rapidfuzz.utils import default_process

from kb.documents.blocks import LIST_MARK, Layout, cells, lines, statements
from kb.documents.evidence import Place, places, wording

# Of 100. Below it, two passages share little more than common words.
LEAST_LIKENESS = 45
SAME_SECTION_BONUS = 10
SHORTLIST = 20

_LIMITS = re.compile(
    r"n['’]t\b|\b(?:no|not|non|never|cannot|only|except\w*|exclu\w+|unless|void|withdrawn|obsolete|former\w*|old"
    r"|previous\w*|superseded|discontinued|repealed|revoked|suspended|expired|ended|ceased?|ceases|draft|proposed)\b",
    re.IGNORECASE,
)
_CONTRAST = re.compile(r"\W*(?:however|but|except\w*|unless|provided|subject to|notwithstanding)\b", re.IGNORECASE)
_REFERS_BACK = re.compile(r"\W*(?:note\W+)?(?:it|its|they|their|this|that|these|those|such|the above)\b", re.IGNORECASE)
_REFERS_ON = re.compile(r"\b(?:following|follows|below|next)\b", re.IGNORECASE)
_FINISHED = re.compile(r"[.!?:。！？][\"'”’)*_]*$")
_NUMBERING = re.compile(
    r"^(?:(?:section|chapter|part|clause|article)\s+\d+(?:\.\d+)*\W*|\d+(?:[.)]\d*)+\s+)", re.IGNORECASE
)


@dataclass(frozen=True)
class Sentence:
    """A sentence of prose, a table's row or a heading."""

    start: int
    end: int
    text: str
    indent: int | None  # of the list item that it is part of

    @property
    def is_row(self) -> bool:
        return self.text.startswith("|")

    @property
    def is_prose(self) -> bool:
        return not self.text.startswith(("|", "#"))

    @property
    def introduces(self) -> bool:
        limits_what_follows = bool(_REFERS_ON.search(self.text) and _LIMITS.search(self.text))
        return self.is_prose and (self.text.rstrip("*_").endswith(":") or limits_what_follows)

    @property
    def body(self) -> str:
        """Without its bullet or number, which changes whenever an item is put in above."""
        mark = LIST_MARK.match(self.text)
        return self.text[mark.end() :] if mark else self.text


@dataclass(frozen=True)
class Surroundings:
    headings: tuple[str, ...]
    before: tuple[Sentence, ...]  # a table's header, a list's opening, or what "it" stands for
    own: tuple[Sentence, ...]
    after: tuple[Sentence, ...]  # exceptions that follow at once
    page: int | None

    @property
    def quote(self) -> str:
        return _joined(self.own)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, map(_joined, (self.before, self.own, self.after))))


def surroundings(layout: Layout, place: Place) -> Surroundings:
    every = _sentences(layout.text)
    first = bisect_right(every, place.start, key=lambda each: each.end)
    return _around(layout, first, bisect_left(every, place.end, key=lambda each: each.start))


def unchanged_place(old: Layout, new: Layout, quote: str) -> Place | None:
    """Where the new version has the quote in the surroundings that it first has in the old."""
    if (was := next(places(old, quote), None)) is None:
        return None
    then = surroundings(old, was)
    for place in places(new, quote):
        now = surroundings(new, place)
        if _said(then) == _said(now) and _same_section(old, then.headings, new, now.headings):
            return place
    return None


def nearest(layout: Layout, to: Surroundings) -> Surroundings | None:
    """The passage that is most like one from another version, if any is."""
    every, size, wanted = _sentences(layout.text), len(to.own), _plain_words(to.quote)
    longest = max(range(size), key=lambda index: len(to.own[index].text))
    texts = [each.text for each in every]
    alike = process.extract(to.own[longest].text, texts, scorer=fuzz.WRatio, processor=default_process, limit=SHORTLIST)
    runs = {
        (first, first + length)
        for _, _, index in alike
        for first in (index, index - longest - 1, index - longest, index - longest + 1)
        for length in (size - 1, size, size + 1)
        if 0 <= first <= index < first + length <= len(every)
    }

    def likeness(found: Surroundings) -> tuple[float, int]:
        words = _plain_words(found.quote)
        # By the plain ratio alone, a sentence would lose to its neighbours once a long clause is added to it.
        kept = 100 * LCSseq.similarity(wanted, words) / len(wanted)
        same_section = _words(found.headings[-1:]) == _words(to.headings[-1:])
        return (2 * fuzz.ratio(wanted, words) + kept) / 3 + SAME_SECTION_BONUS * same_section, -len(found.own)

    best = max((_around(layout, *run) for run in sorted(runs)), key=likeness, default=None)
    return best if best and likeness(best)[0] >= LEAST_LIKENESS else None


def _plain_words(text: str) -> list[str]:
    return [word for word in wording(text) if any(map(str.isalnum, word))]


def _around(layout: Layout, first: int, stop: int) -> Surroundings:
    every = _sentences(layout.text)
    last = stop
    while last < len(every) and _qualifies(every[last]):
        last += 1
    stretch = layout.at(every[first].start)
    return Surroundings(stretch.headings, _before(every, first), every[first:stop], every[stop:last], stretch.page)


def _qualifies(sentence: Sentence) -> bool:
    text = sentence.text
    return sentence.is_prose and bool(_CONTRAST.match(text) or (_REFERS_BACK.match(text) and _LIMITS.search(text)))


def _before(every: tuple[Sentence, ...], first: int) -> tuple[Sentence, ...]:
    own, top = every[first], first
    found = set()
    while top and own.is_row and every[top - 1].is_row and every[top].start - every[top - 1].end == 1:
        top -= 1
    if top < first:
        found.add(top)
    depth = own.indent
    while top and depth is not None and (indent := every[top - 1].indent) is not None:
        top -= 1
        if indent < depth:
            found.add(top)
            depth = indent
    if top and every[top - 1].introduces:
        found.add(top - 1)
    while first and _REFERS_BACK.match(every[first].body) and every[first - 1].is_prose:
        first -= 1
        found.add(first)
    return tuple(every[index] for index in sorted(found))


def _said(found: Surroundings) -> list[tuple[str, ...]]:
    """Cells are kept apart, so that a value cannot move to an empty column unseen."""

    def words(sentence: Sentence) -> list[str]:
        if sentence.is_row:
            return [word for cell in cells(sentence.text) for word in ("|", *wording(cell))]
        return list(wording(sentence.body))

    return [tuple(word for each in part for word in words(each)) for part in (found.before, found.own, found.after)]


def _same_section(old: Layout, then: tuple[str, ...], new: Layout, now: tuple[str, ...]) -> bool:
    """Headings may be renumbered, and gain or lose plain words. A title may change unless that limits the text."""
    if _limiting(then) != _limiting(now):
        return False
    skip = int(_has_title(old) and _has_title(new))
    was, is_now = _words(then[skip:]), _words(now[skip:])
    if was == is_now:
        return True
    sections = {_words(path[skip:]) for path in {stretch.headings for stretch in new.stretches}}
    # If the old section is still there, the passage must be somewhere inside it.
    if was and was in sections and not any(_words(now[skip:depth]) == was for depth in range(len(now))):
        return False
    return (was < is_now or is_now < was) and all(word.isalpha() for word in was ^ is_now)


def _has_title(layout: Layout) -> bool:
    return len({stretch.headings[0] for stretch in layout.stretches if stretch.headings}) == 1


def _limiting(headings: tuple[str, ...]) -> set[str]:
    return set(_LIMITS.findall(" ".join(headings).casefold()))


def _words(headings: tuple[str, ...]) -> frozenset[str]:
    return frozenset(word for heading in headings for word in _plain_words(_NUMBERING.sub("", heading)))


def _joined(sentences: tuple[Sentence, ...]) -> str:
    return "".join(each.text + (" " if each.is_prose else "\n") for each in sentences).strip()


@lru_cache(maxsize=8)
def _sentences(text: str) -> tuple[Sentence, ...]:
    """A sentence that a line or a page broke in two is put together again."""
    found: list[Sentence] = []
    for start, end in lines(text):
        line = text[start:end]
        indent = start - text.rfind("\n", 0, start) - 1 if LIST_MARK.match(line) else None
        for first, last in [(0, len(line))] if line.startswith(("|", "#")) else statements(line):
            sentence = Sentence(start + first, start + last, line[first:last], indent)
            if found and not first and indent is None and _runs_on(found[-1], sentence):
                begun = found.pop()
                sentence = Sentence(begun.start, sentence.end, f"{begun.text} {sentence.text}", begun.indent)
            found.append(sentence)
    return tuple(found)


def _runs_on(begun: Sentence, rest: Sentence) -> bool:
    if not (begun.is_prose and rest.is_prose) or _FINISHED.search(begun.text[-10:]):
        return False
    return not rest.text[0].isupper() or begun.text.endswith((",", "-"))
