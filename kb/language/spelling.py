"""Mending typos. A real word is never changed: Austria is not a slip for Australia."""

from collections.abc import Collection
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from kb.language.store import Task, network

LONGEST_WORD = 24
# How often the dictionary must have seen a word, for a typo to be mended to it when the agent's own words do not fit.
COMMON = 2000


@lru_cache(maxsize=1)
def _dictionary() -> SpellChecker:
    return SpellChecker(distance=1)


@lru_cache(maxsize=100_000)
def frequency(word: str) -> int:
    """How often the word stands in a corpus of about two billion words."""
    return int(_dictionary()[word])


def is_word(word: str) -> bool:
    # The dictionary is American, and short of names and recent words. The embedder's vocabulary has those.
    tokenizer = network(Task.EMBEDDER).tokenizer
    return frequency(word) > 0 or (len(word) > 2 and tokenizer.token_to_id(word) is not None)


def mend(word: str, known: Collection[str]) -> str:
    """The one of `known`, or else the common word, that this is a slip for. All are in lower case."""
    if word in known or not (3 <= len(word) <= LONGEST_WORD and word.isascii() and word.isalpha()) or is_word(word):
        return word
    slips = 2 if len(word) >= 8 else 1
    near = [
        (d, other) for other, d, _ in process.extract(word, known, scorer=OSA.distance, score_cutoff=slips, limit=9)
    ]
    # A short unknown word is more often an abbreviation than a slip, unless it has the right letters.
    near = [(d, other) for d, other in near if (len(word) > 3 and other[0] == word[0]) or not set(word) - set(other)]
    near = [(d, other) for d, other in near if not (word.endswith(other) or other.endswith(word))]
    if near:
        return min(near, key=lambda each: (each[0], -frequency(each[1]), each[1]))[1]
    return _common_word(word) if len(word) > 4 else word


@lru_cache(maxsize=10_000)
def _common_word(word: str) -> str:
    others = [other for other in _dictionary().candidates(word) or () if other[0] == word[0] and other.isalpha()]
    best = max(others, key=lambda other: (frequency(other), other), default=word)
    return best if frequency(best) >= COMMON else word
