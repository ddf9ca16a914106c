"""Words and sentences, the same way for every layer."""

import re
import threading
import unicodedata
from functools import lru_cache

import snowballstemmer

_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "’": "'", "‘": "'", "ʼ": "'"})
_DASHES = re.compile("[‐‑‒–—−]")
_SENTENCE_END = re.compile(r"""[.!?]+["'”’)\]]*\s+|[。！？]+\s*|\n\s*\n\s*""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|prof|st|vs|approx|fig|inc|ltd|co|e\.g|i\.e|cf|ca)|(?<![^\s.(])[a-z])\.$", re.IGNORECASE
)
_stemmers = threading.local()


def fold(text: str) -> str:
    """Text without what a person would not call a difference: case, Latin accents, width, curly marks, padding."""
    if text.isascii():
        return " ".join(text.lower().split())
    letters: list[str] = []
    for character in unicodedata.normalize("NFKD", text.casefold()):
        # In other scripts a mark makes another letter.
        accent = unicodedata.combining(character) and letters and letters[-1].isascii()
        if not accent and unicodedata.category(character) != "Cf":
            letters.append(character)
    composed = unicodedata.normalize("NFC", "".join(letters)).casefold()
    return " ".join(_DASHES.sub("-", composed).translate(_PLAIN_LETTERS).split())


@lru_cache(maxsize=100_000)
def plain(text: str) -> str:
    """Without case, spacing or punctuation, in any script. Marks among digits stay: 1.5 is not 15."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", fold(text))
    kept = []
    for i, character in enumerate(text):
        sort = unicodedata.category(character)
        before, after = text[max(0, i - 1) : i], text[i + 1 : i + 2]
        between = after.isdigit() and (before.isdigit() or (character in "-." and not before.strip()))
        if sort[0] in "LMN" or sort in ("Sc", "Sm") or character in "%#" or between:
            kept.append(character)
    return "".join(kept) or text


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = snowballstemmer.stemmer("english")
    return str(_stemmers.english.stemWord(word))


def sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the space around it."""
    ends = [
        match.end() for match in _SENTENCE_END.finditer(text) if match[0].count("\n") > 1 or not _continues(text, match)
    ]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def _continues(text: str, stop: re.Match[str]) -> bool:
    if not stop[0].startswith("."):
        return False
    before = text[max(0, stop.start() - 10) : stop.start() + 1]
    return bool(_ABBREVIATION.search(before)) or text[stop.end() : stop.end() + 1].islower()
