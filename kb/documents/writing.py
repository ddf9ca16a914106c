"""A document answer in a chat model's words. Only sentences that their evidence supports are kept."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field

from kb.documents.answering import Finding
from kb.documents.blocks import statements, tidy
from kb.documents.citing import Citation, cite
from kb.documents.keywords import terms
from kb.documents.search import Passage
from kb.documents.writing_checks import has_caveat, objection, quantities
from kb.documents.writing_evidence import NotWritten, about, evidence_for
from kb.language import chat
from kb.language.english import NEGATIONS
from kb.language.text import sentences

PROMPT = "answer.v1"
MOST_SENTENCES = 8
LONGEST_SENTENCE = 500
MOST_JOINED = 3  # sentences of a passage that may support one of the model's

# Nothing can check a yes against a passage, so the sentence has to stand without it.
_VERDICT = re.compile(r"(?:yes|no)\s*(?:[,.;:!]|[-–—]\s)\s*(.?)", re.IGNORECASE)
_LEANS_BACK = re.compile(r"(?:it|its|they|their|this|that|these|those|such|otherwise|then|so)\b", re.IGNORECASE)

Span = tuple[int, int]  # in the document's text


class Sentence(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    evidence: str


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sentences: list[Sentence] = Field(json_schema_extra={"maxItems": 5})  # as the prompt asks


@dataclass(frozen=True)
class Written:
    text: str
    citations: tuple[Citation, ...]  # the finding's own, then whatever else a sentence rests on


@dataclass(frozen=True)
class _Kept:
    text: str
    passage: Passage
    span: Span


def write(question: str, finding: Finding, note: Callable[[str], None], *, quote_only: bool = False) -> Written:
    """Raises NotWritten or ChatFailure, and then the finding's quote is the answer."""
    evidence, quoted = evidence_for(question, finding, quote_only=quote_only), finding.citations[0]
    needed = _needed(quoted)
    material = {
        "question": question,
        "evidence": [{"id": name, "about": about(each), "text": each.text} for name, each in evidence.items()],
        "must_say": list(needed.values()),
    }
    reply = chat.ask(PROMPT, json.dumps(material, ensure_ascii=False), Answer)
    if any(each.evidence not in evidence for each in reply.value.sentences):
        raise NotWritten("The chat model cited evidence that it was not given.")
    said = [(text, evidence[each.evidence]) for each in reply.value.sentences for text in _split(each.text)]
    if len(said) > MOST_SENTENCES or any(len(text) > LONGEST_SENTENCE for text, _ in said):
        raise NotWritten("The chat model's answer is too long.")
    kept = _supported(said, note)
    if 2 * len(kept) < len(said) or not all(_covers(kept, span, words) for span, words in needed.items()):
        raise NotWritten("Too little of the chat model's answer is supported.")
    beyond = {each.span: each.passage for each in kept if not _within(each.span, (quoted.start, quoted.end))}
    citations = (quoted, *(cite(passage, span) for span, passage in beyond.items()))
    return Written(" ".join(dict.fromkeys(each.text for each in kept)), citations)


def _needed(quoted: Citation) -> dict[Span, str]:
    """The sentence that answers, and any exception that was quoted with it."""
    parts = {(quoted.start + a, quoted.start + b): quoted.quote[a:b] for a, b in statements(quoted.quote)}
    start, end = quoted.focus
    return {span: words for span, words in parts.items() if (span[0] < end and start < span[1]) or has_caveat(words)}


def _split(text: str) -> Iterator[str]:
    text = tidy(text)
    for start, end in sentences(text):
        sentence = text[start:end]
        if verdict := _VERDICT.match(sentence):
            sentence = verdict[1].upper() + sentence[verdict.end() :]
        if sentence:
            yield sentence


def _supported(said: list[tuple[str, Passage]], note: Callable[[str], None]) -> list[_Kept]:
    kept: list[_Kept] = []
    before: Span | None = None
    for number, (text, passage) in enumerate(said, 1):
        start, end = _closest(text, passage)
        span = passage.start + start, passage.start + end
        why = objection(text, passage.text[start:end], about(passage))
        if not why and _LEANS_BACK.match(text) and not (before and before[0] <= span[0] <= before[1] + len("\n\n")):
            why = "what it refers to is not the sentence before it"
        if why:
            note(f"Sentence {number} of the chat model's answer is removed: {why}.")
        else:
            kept.append(_Kept(text, passage, span))
        before = None if why else span
    return kept


def _closest(sentence: str, passage: Passage) -> Span:
    """The shortest run of sentences with most of this one's words. A wider one could lend it a number or a "not"."""
    units, own = statements(passage.text), {each for each in terms(sentence) if each not in NEGATIONS}
    runs = [(first[0], last[1]) for i, first in enumerate(units) for last in units[i : i + MOST_JOINED]]
    return min(runs, key=lambda run: (-len(own.intersection(terms(passage.text[run[0] : run[1]]))), run[1] - run[0]))


def _covers(kept: list[_Kept], span: Span, words: str) -> bool:
    saying = " ".join(each.text for each in kept if _within(span, each.span))
    return bool(saying) and set(quantities(words)) <= set(quantities(saying))


def _within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
