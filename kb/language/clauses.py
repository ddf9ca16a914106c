"""A message as clauses: those that ask something, and the context around them."""

import re
from dataclasses import dataclass

from kb.language.english import AUXILIARIES, FUNCTION_WORDS, PLEASANTRIES, QUESTION_WORDS, REQUESTS
from kb.language.text import fold, sentences

_WH = f"(?:{'|'.join(sorted(QUESTION_WORDS))})"
_AUXILIARY = f"(?:{'|'.join(sorted(AUXILIARIES))})"
_SUBJECT = r"(?:i|we|you|he|she|it|they|there|the|an?|my|our|your|its|their|this|that)"
_INVERTED = rf"(?!(?:have|has|had) (?:the|an?|my|it)\b){_AUXILIARY} (?:{_SUBJECT}\b|(?-i:[A-Z]))"
_OPENING = rf"(?:{_WH}\b|{_INVERTED}|(?:show|list|tell me|give me)\b)"
# After a bare comma, "which" and "when" often open a clause that asks nothing.
_PLAIN_OPENING = rf"(?:(?:what|whats|how)\b|(?:when|where|who|why)(?:['’]s| {_AUXILIARY})\b|{_INVERTED})"
_BREAKS = [
    r"[;:] ",
    r"\n",
    r"\?(?=[^\W\d])",
    rf" [-–—] (?={_OPENING})",
    rf",? (?=(?:and|but|also|plus)(?: also| then)?,? {_OPENING})",
    rf", (?={_PLAIN_OPENING})",
]
_BREAK = re.compile("|".join(_BREAKS), re.IGNORECASE)
_NUMBERING = re.compile(r"(?:^|(?<=\s))\(?([1-9])[).] (?=\D)")
_LEAD_IN = frozenset({"and", "but", "also", "plus", "so", "then", "now", "i", "we"}) | PLEASANTRIES
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Clause:
    text: str
    asks: bool


def clauses(message: str) -> list[Clause]:
    """In the order written. A message in which nothing reads as a question is one clause that asks."""
    found = _numbered(message) or [
        Clause(text, _asks(text)) for start, end in sentences(message) for text in _pieces(message[start:end])
    ]
    return found if any(clause.asks for clause in found) else [Clause(message.strip(), True)]


def opens_question(text: str) -> bool:
    """Whether the text starts as a question or a request does, greetings aside."""
    first = next((word for word in _WORD.findall(fold(text)) if word not in _LEAD_IN), "")
    return first in QUESTION_WORDS | AUXILIARIES | REQUESTS


def has_substance(text: str) -> bool:
    return any(word not in FUNCTION_WORDS and word not in PLEASANTRIES for word in _WORD.findall(fold(text)))


def _asks(text: str) -> bool:
    return has_substance(text) and (text.rstrip("!\"'”’) ").endswith(("?", "？", "؟")) or opens_question(text))


def _pieces(sentence: str) -> list[str]:
    pieces, start = [], 0
    for match in _BREAK.finditer(sentence):
        before = sentence[start : match.start()]
        # "When and where is it?" is one question, and a line may be wrapped in mid-sentence.
        lone_word = fold(before).rpartition(" ")[2] in QUESTION_WORDS
        wrapped = match[0] == "\n" and not opens_question(sentence[match.end() :])
        if not (lone_word or wrapped):
            pieces.append(before + "?" * (match[0] == "?"))
            start = match.end()
    pieces.append(sentence[start:])
    return [" ".join(piece.split()) for piece in pieces if piece.strip()]


def _numbered(message: str) -> list[Clause]:
    """A list such as "1) … 2) …", in which every entry asks."""
    marks = list(_NUMBERING.finditer(message))
    if len(marks) < 2 or [int(mark[1]) for mark in marks] != list(range(1, len(marks) + 1)):
        return []
    ends = [mark.start() for mark in marks[1:]] + [len(message)]
    opening = message[: marks[0].start()].strip()
    entries = [Clause(message[mark.end() : end].strip(), True) for mark, end in zip(marks, ends, strict=True)]
    return [Clause(opening, False), *entries] if opening else entries
