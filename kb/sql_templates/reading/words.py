"""A text as words that remember where they stood."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from kb.language.text import fold, stem
from kb.sql_templates.reading.lexicon import IRREGULAR

_WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*|[<>!]=|[^\w\s]")
_SIGNS = {"&": "and", "#": "number", "%": "percent", "≥": ">=", "≤": "<=", "≠": "!="}
_PAUSE = re.compile(r"[,;:?!()\n]|\.\s|\s[-–—]+\s|—")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


@dataclass(frozen=True)
class Word:
    text: str  # folded
    root: str
    typed: str
    start: int
    end: int
    clause: int  # counts the pauses before it


def words_of(text: str) -> list[Word]:
    return list(_words_of(text))


# Each template reads the same question.
@lru_cache(maxsize=64)
def _words_of(text: str) -> list[Word]:
    words: list[Word] = []
    clause = position = 0
    for match in _WORD.finditer(text):
        typed = match[0]
        if not (typed[0].isalnum() or typed in _SIGNS or typed == "!=" or unicodedata.category(typed[0]) == "Sm"):
            continue
        gap = text[position : match.start()]
        clause += bool(_PAUSE.search(gap))
        folded = "not" if typed.lower() == "t" and gap in ("'", "’") else _SIGNS.get(typed, fold(typed))
        words.append(Word(folded, root(folded), typed, *match.span(), clause))
        position = match.end()
    return words


def root(word: str) -> str:
    return stem(IRREGULAR.get(word, word))


def name_words(name: str) -> list[Word]:
    """The words of a name in a database, such as shipped_on or BillingCountry."""
    return words_of(_HUMP.sub(" ", name))


def quote(text: str, words: Sequence[Word], places: Iterable[int]) -> tuple[str, ...]:
    """The words at these places as they were typed, neighbours together."""
    runs: list[list[int]] = []
    for i in sorted(set(places)):
        if runs and runs[-1][-1] == i - 1 and words[i].clause == words[i - 1].clause:
            runs[-1].append(i)
        else:
            runs.append([i])
    return tuple(dict.fromkeys(text[words[run[0]].start : words[run[-1]].end] for run in runs))
