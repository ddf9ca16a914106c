"""Rewriting a follow-up with the words of the question before it. Each rewriting is then judged as any question is."""

import re

import numpy as np

from kb.language.clauses import has_substance, opens_question
from kb.language.codes import Code, find_codes
from kb.language.english import AUXILIARIES, COURTESIES, DETERMINERS, PREPOSITIONS
from kb.language.inference import embed
from kb.language.numbers import find_numbers
from kb.matching.matcher import stored_for
from kb.matching.shelf import Shelf

MOST_READINGS = 3
LONGEST_SLOT = 3  # in words

_POLITE = f"(?:{'|'.join(sorted(COURTESIES))}|great|cool|perfect|again|you|now|then|so)"
_PREPOSITION = f"(?:{'|'.join(sorted(PREPOSITIONS))})"
_LEAD = re.compile(
    rf"(?:{_POLITE}\b[\s,.!]*)*"
    r"(?P<link>(?:and|also|but|plus)\b[\s,]*)?"
    r"(?P<turn>(?:(?:what|how) about|what if|(?:the )?same (?:question |thing )?(?:for|with|but))\b\s*"
    rf"|how (?:much|many|long) (?={_PREPOSITION}\b))?",
    re.IGNORECASE,
)
_TRAIL = re.compile(rf"(?:[\s,.!?]*\b(?:{_POLITE}|instead|too|ones?))*[\s,.!?]*$", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(?:(?P<owner>its|their)|it|them|they|(?:that|this) one)\b(?!['’])", re.IGNORECASE)
_NO_OBJECT = re.compile(rf"\bhow many(?= (?:{'|'.join(sorted(AUXILIARIES))})\b)", re.IGNORECASE)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_LEANS = re.compile(
    rf"\b(?:(?:{'|'.join(sorted(AUXILIARIES))}|about|me|s) (?:they|he|she|their|its|his|her)"
    r"|(?:for|from|to) (?:them|him)|(?:that|same) (?:day|week|month|quarter|year|period|time)"
    r"|(?:day|week|month|quarter|year) (?:before|after) that)\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"[\w'’-]+")


def fragment_of(words: str, shelf: Shelf) -> str:
    """What "and the B-2?" or "what about Spain?" brings, or nothing if the words are a question of their own."""
    lead = _LEAD.match(words)
    assert lead is not None
    rest = _TRAIL.sub("", words[lead.end() :])
    if not any(term.counts for term in shelf.terms(rest)) or (opens_question(rest) and not lead["turn"]):
        return ""
    short = len(rest.split()) <= LONGEST_SLOT + 1
    bare = all(term.exact or not term.counts for term in shelf.terms(rest)) or rest.split()[0].lower() in PREPOSITIONS
    return rest if lead["link"] or lead["turn"] or (short and bare) else ""


def leans_back(words: str, *, continues: bool) -> bool:
    """Whether the words go on from the question before. Within one message, a mere "and" only joins two questions."""
    lead = _LEAD.match(words)
    assert lead is not None
    linked = (lead["link"] or "").lower().startswith("and") or re.search(
        "about|same", lead["turn"] or "", re.IGNORECASE
    )
    return bool(_LEANS.search(words) or (linked and not continues))


def points_back(words: str) -> bool:
    return bool(_PRONOUN.search(words) or re.search(r"\bone\W*$", words))


def topic_of(previous: str, shelf: Shelf) -> str:
    """What the question before was about, as a sentence to put in front of the next."""
    topic = _topic(previous, find_codes(previous, shelf.prefixes))
    return f"About {topic}." if topic else ""


def with_fragment(previous: str, fragment: str, shelf: Shelf) -> tuple[str, ...]:
    """The previous question with the fragment in the place of what it is most like."""
    old, new = find_codes(previous, shelf.prefixes), find_codes(fragment, shelf.prefixes)
    if old and len(new) == 1 and not has_substance(_without(fragment, new)):
        alike = [code for code in old if code.prefix == new[0].prefix] or _subjects(old)
        return tuple(_put(previous, c.start, c.end, fragment[new[0].start : new[0].end]) for c in alike)

    core = _core(fragment)
    slots = _slots(previous, old, numeric=bool(find_numbers(_without(core, new))))
    for start, end in slots:
        if stored_for(_put(previous, start, end, core), shelf):
            return (_put(previous, start, end, core),)
    names = {term.start for term in shelf.terms(previous) if term.name}
    if any(term.name or term.key in shelf.names for term in shelf.terms(f"the {core}")):
        slots = [slot for slot in slots if slot[0] in names] or slots
    readings = []
    if slots:
        vectors = embed([core, *(previous[start:end] for start, end in slots)])
        ranked = np.argsort(-(vectors[1:] @ vectors[0]))[: MOST_READINGS - 1]
        readings = [_put(previous, start, end, core) for start, end in (slots[int(i)] for i in ranked)]
    if subject := _subject(previous, old):
        readings.append(f"{fragment} for the {subject}")
    return (*readings, f"{previous.rstrip('?. ')} {fragment}")


def with_subject(words: str, previous: str, shelf: Shelf, *, continues: bool) -> tuple[str, ...]:
    """A whole question that may lean on the one before for what it is about: "how much does it weigh?"."""
    lead = _LEAD.match(words)
    assert lead is not None
    if lead["link"]:
        words, continues = words[lead.end("link") :], True
    codes = find_codes(previous, shelf.prefixes)
    subject = _subject(previous, codes)
    if find_codes(words, shelf.prefixes):
        return (words,)
    if pronoun := _PRONOUN.search(words):
        names = [subject, _topic(previous, codes)] if subject or not codes else []
        owner = "'s" if pronoun["owner"] else ""
        named = [_put(words, *pronoun.span(), f"the {name}{owner}") for name in dict.fromkeys(names) if name]
        # With no code to go by, "it" is as likely to stand for nothing, as in "how long does it take?".
        return (*named, words) if codes and subject else (words, *named)
    if codes and subject and (gap := _NO_OBJECT.search(words)):
        return (_put(words, gap.end(), gap.end(), f" {subject}"), words)
    return (words, f"{words.rstrip('?. ')} for the {subject}?") if subject and continues else (words,)


def _subjects(codes: list[Code]) -> list[Code]:
    """A spaced code, such as ISO 9001, more often names a standard than the thing that is asked about."""
    return [code for code in codes if not code.spaced] or codes


def _subject(text: str, codes: list[Code]) -> str:
    if not codes:
        names = _NAME.findall(text)
        return names[0] if len(names) == 1 else ""
    subjects = _subjects(codes)
    return text[subjects[0].start : subjects[0].end] if len({code.name for code in subjects}) == 1 else ""


def _topic(text: str, codes: list[Code]) -> str:
    """The last run of words with substance, or the one around the code."""
    runs = _runs(text)
    around = [run for run in runs if any(run[0].start() <= code.start < run[-1].end() for code in _subjects(codes))]
    return text[(around or runs)[-1][0].start() : (around or runs)[-1][-1].end()] if runs else ""


def _runs(text: str) -> list[list[re.Match[str]]]:
    runs: list[list[re.Match[str]]] = [[]]
    for word in _WORD.finditer(text):
        if has_substance(word[0]):
            runs[-1].append(word)
        elif runs[-1]:
            runs.append([])
    return [run for run in runs if run]


def _slots(text: str, codes: list[Code], *, numeric: bool) -> list[tuple[int, int]]:
    """Stretches that a fragment could replace. A code stays, and so does a number unless the fragment brings one."""
    slots = []
    for run in _runs(text):
        for i, first in enumerate(run):
            for last in run[i : i + LONGEST_SLOT]:
                start, end = first.start(), last.end()
                if all(code.end <= start or end <= code.start for code in codes) and (
                    numeric == bool(find_numbers(text[start:end]))
                ):
                    slots.append((start, end))
    return slots


def _core(fragment: str) -> str:
    words = fragment.split()
    while len(words) > 1 and (words[0].lower() in DETERMINERS | PREPOSITIONS or not has_substance(words[0])):
        words.pop(0)
    return " ".join(words)


def _without(text: str, codes: list[Code]) -> str:
    for code in reversed(codes):
        text = _put(text, code.start, code.end, "")
    return text


def _put(text: str, start: int, end: int, words: str) -> str:
    return text[:start] + words + text[end:]
