"""Pairs from the questions that a document asks itself, and from its definitions. Answers are its own words."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from kb.curated_qa.proposing.pairs import LONGEST_ANSWER, Pair, is_faq, lowered, standing_alone, unnumbered
from kb.documents.blocks import LIST_MARK, Layout, Shape, lines, statements
from kb.language.codes import find_codes
from kb.language.english import FUNCTION_WORDS
from kb.language.text import fold

_Q = re.compile(r"(?:Q|Question) ?\d{0,3} ?[:.)] *", re.I)
_A = re.compile(r"(?:A ?\d{0,3} ?:|A\d{0,3}[.)]|Answer ?\d{0,3} ?:)\s*")
_INLINE_A = re.compile(rf"(?<=\s){_A.pattern}")
_NEXT_Q = re.compile(r"(?<=[.!?] )(?=(?:Q|Question) ?\d{0,3} ?: )")
_ASKS = re.compile(
    r"(?:what|when|where|which|who|whom|whose|why|how|can|could|may|must|should|will|would|do|does|did|is|are|am"
    r"|has|have|if)\b[^.?!]{4,200}\?",
    re.I,
)
_TERM = r"[\"“]?(?P<term>[^\W_][\w'’/&() -]{0,60}?)[\"”]?"
_MEANS = re.compile(rf"{_TERM} (?P<verb>means|shall mean|is defined as|refers to|stands for)\b[ :,]")
_IS_A = re.compile(rf"{_TERM} is an? \w")
_ENTRY = re.compile(rf"{_TERM}(?::| [-–—]) +\S.{{14}}")
_GLOSSARY = re.compile(r"\b(?:definitions|glossary|terminology|key terms|abbreviations)\b", re.I)
_GOES_ON = re.compile(r"(?:it|this|that|these|they|however|but|except|otherwise)\b", re.I)
# "A higher rate means…" and "Paying late means that…" state a consequence, and define nothing.
_CONSEQUENCE = re.compile(
    r"(?:an? )?(?:higher|lower|larger|smaller|longer|shorter|more|fewer|less)\b|\w+ing .*means that", re.I
)
_ARTICLE = re.compile(r"^(?:an?|the) ", re.I)


@dataclass(frozen=True)
class _Line:
    shape: Shape
    start: int
    end: int
    headings: tuple[str, ...]


@dataclass(frozen=True)
class _Asked:
    question: str
    answer_from: int
    marked: bool  # as a heading or by "Q:", and so no rhetorical question


def questions(layout: Layout, title: str) -> Iterator[Pair]:
    text, found = layout.text, _lines(layout)
    asked = {i: each for i, line in enumerate(found) if (each := _asked(text, line))}
    # A list of questions with no answers between them is a checklist.
    answered = {i for i, each in asked.items() if each.answer_from < found[i].end or i + 1 not in asked}
    in_section = Counter(found[i].headings for i in answered if not asked[i].marked)
    starts = {
        i
        for i, each in asked.items()
        if each.marked
        or (
            not text[: found[i].start].rstrip().endswith(":")
            and (in_section[found[i].headings] > 1 or any(map(is_faq, (title, *found[i].headings))))
        )
    }
    for i in sorted(starts):
        line, last = found[i], i
        while last + 1 < len(found) and last + 1 not in starts and found[last + 1].shape != Shape.HEADING:
            last += 1
        is_heading = line.shape == Shape.HEADING
        if (
            is_heading
            and last + 1 < len(found)
            and found[last + 1].headings[:-1][: len(line.headings)] == line.headings
        ):
            continue  # the answer goes on under further headings or questions
        answer = text[asked[i].answer_from : found[last].end].strip()
        answer = answer[mark.end() :] if (mark := _A.match(answer)) else answer
        question = standing_alone(asked[i].question, title, line.headings[:-1] if is_heading else line.headings)
        if question and 0 < len(answer) <= LONGEST_ANSWER and not answer.endswith(("?", ":")):
            # With its question, a passage such as "Yes." is found in its own place.
            yield Pair((question,), answer, text[line.start : found[last].end].lstrip("# "))


def definitions(layout: Layout, title: str) -> Iterator[Pair]:
    for line in _lines(layout):
        if line.shape != Shape.PROSE:
            continue
        text = layout.text[line.start : line.end]
        text = text[mark.end() :] if (mark := LIST_MARK.match(text)) else text
        entry = _ENTRY.match(text) if any(map(_GLOSSARY.search, (title, *line.headings))) else None
        if (
            entry
            and _is_term(entry["term"])
            and not _MEANS.match(text)
            and fold(entry["term"]) not in ("note", "example")
        ):
            yield from _defined(f"What does “{entry['term']}” mean?", text, title, line.headings)
            continue
        spans = statements(text)
        for i, (start, end) in enumerate(spans):
            if question := _definition(text[start:end], (title, *line.headings)):
                while i + 1 < len(spans) and _GOES_ON.match(text, spans[i + 1][0]):
                    i += 1
                yield from _defined(question, text[start : spans[i][1]], title, line.headings)


def _defined(question: str, passage: str, title: str, headings: tuple[str, ...]) -> Iterator[Pair]:
    alone = standing_alone(question, title, [each for each in headings if find_codes(each)])
    if alone and len(passage) <= LONGEST_ANSWER and not passage.endswith((":", "?")):
        yield Pair((alone,), passage, passage)


def _definition(sentence: str, headings: tuple[str, ...]) -> str | None:
    if (match := _MEANS.match(sentence)) and _is_term(match["term"]):
        if sentence[0] not in '"“' and _CONSEQUENCE.match(sentence):
            return None
        term = f"“{match['term']}”" if sentence[0] in '"“' else lowered(match["term"])
        return f"What does {term} {'stand for' if match['verb'] == 'stands for' else 'mean'}?"
    if (match := _IS_A.match(sentence)) and _is_term(match["term"]):
        # Most such sentences define nothing, so the subject must be a code, or what the section is about.
        name = _ARTICLE.sub("", match["term"])
        is_code = [(code.start, code.end) for code in find_codes(name)] == [(0, len(name))]
        if is_code or fold(name) in (fold(unnumbered(each)) for each in headings):
            return f"What is {lowered(match['term'])}?"
    return None


def _is_term(words: str) -> bool:
    name = fold(_ARTICLE.sub("", words)).split()
    return 0 < len(name) <= 5 and not any(word in FUNCTION_WORDS and word != "of" for word in name) and name[0] != "of"


def _asked(text: str, line: _Line) -> _Asked | None:
    if line.shape not in (Shape.HEADING, Shape.PROSE):
        return None
    whole = text[line.start : line.end]
    words = unnumbered(whole.lstrip("# "))
    if mark := _Q.match(words):
        words = words[mark.end() :]
        reply = _INLINE_A.search(words)
        length = reply.start() if reply else words.rfind("?") + 1 or len(words)
    elif line.shape == Shape.HEADING:
        length = len(words) if words.endswith("?") else 0
    else:
        length = match.end() if (match := _ASKS.match(words)) else 0
    question = words[:length].strip()
    if not (len(question.split()) >= 2 and len(question) <= 300):
        return None
    return _Asked(question, line.end - len(words) + length, bool(mark) or line.shape == Shape.HEADING)


def _lines(layout: Layout) -> list[_Line]:
    """A line that a page break cut is one line. One that runs several "Q:" together is as many."""
    found = []
    for start, end in lines(layout.text):
        stretch = layout.at(start)
        cuts = (
            [match.start() for match in _NEXT_Q.finditer(layout.text, start, end)]
            if stretch.shape == Shape.PROSE
            else []
        )
        found += [
            _Line(stretch.shape, *span, stretch.headings) for span in zip([start, *cuts], [*cuts, end], strict=True)
        ]
    return found
