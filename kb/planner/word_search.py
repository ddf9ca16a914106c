"""Finding texts by words that are half typed, mistyped or called something else. No model is used.

It only ranks texts for a person to choose from, so it may be far more generous than the matcher.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from kb.language.text import fold, stem

MOST_WORDS = 40
EXACT, OTHER_NAME, BEGINNING, MISTYPED = 1.0, 0.9, 0.8, 0.5
# These order the results, but a text need not have them.
SMALL_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the of for to in on at by with and or is are was were be do does did can could will would i me my we our
        you your it its s this that there what whats which who when where how please hi hello thanks tell about""",
    )
)
# Letters and digits part, so bc200, BC-200 and BC 200 are the same two words.
_WORD = re.compile(r"\d+(?:\.\d+)*|[\u2e80-\u9fff]|[^\W\d_\u2e80-\u9fff]+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_JOINED = re.compile(r"(?<![^\W\d_])[^\W\d_]+(?:[-.'][^\W\d_]+)+")

Words = tuple[str, ...]
Scores = NDArray[np.float32]
Synonyms = Mapping[Words, list[Words]]


@dataclass(frozen=True, eq=False)
class WordIndex:
    rows: dict[str, NDArray[np.int32]]  # word -> the texts that have it
    vocabulary: list[str]  # sorted
    lengths: NDArray[np.int32]


def index_words(texts: Iterable[str]) -> WordIndex:
    rows: defaultdict[str, list[int]] = defaultdict(list)
    lengths = []
    for row, text in enumerate(texts):
        folded = _folded(text)
        words = _WORD.findall(folded)
        # Wi-Fi is also wifi.
        for word in {*words, *(re.sub(r"\W", "", joined) for joined in _JOINED.findall(folded))}:
            rows[word].append(row)
        lengths.append(len(words))
    arrays = {word: np.array(found, np.int32) for word, found in rows.items()}
    return WordIndex(arrays, sorted(rows), np.array(lengths, np.int32))


def synonyms_in(glossary: Mapping[str, list[str]]) -> Synonyms:
    entries = ([words for name in (term, *names) if (words := _words(name))] for term, names in glossary.items())
    return {name: entry for entry in entries for name in entry}


def rank(index: WordIndex, typed: str, synonyms: Synonyms, *, share: float) -> list[int]:
    """The texts that have the most of what was typed, best first. Each has every number, and `share` of the words."""
    size = len(index.lengths)
    total, found, possible = np.zeros(size, np.float32), np.zeros(size, np.int32), np.ones(size, np.bool_)
    pieces = list(_pieces(index, _words(typed)[:MOST_WORDS], synonyms))
    telling = [words for words, _ in pieces if not SMALL_WORDS.issuperset(words)] or [words for words, _ in pieces]
    for words, scores in pieces:
        total += scores if words in telling else scores / 4
        if words in telling:
            found += scores > 0
        if any(word[0].isdigit() for word in words):
            possible &= scores > 0
    most = found[possible].max(initial=0)
    if most < max(1, share * len(telling)):
        return []
    rows = np.flatnonzero(possible & (found == most))
    return [int(row) for row in rows[np.lexsort((index.lengths[rows], -total[rows]))]]


def _folded(text: str) -> str:
    return _THOUSANDS.sub("", text.lower() if text.isascii() else fold(text))


def _words(text: str) -> Words:
    return tuple(_WORD.findall(_folded(text)))


def _pieces(index: WordIndex, words: Words, synonyms: Synonyms) -> Iterator[tuple[Words, Scores]]:
    """Each word, or run of words that is one name, with how well each text has it."""
    starts = {word[:3] for word in words}
    names = [name for name in synonyms if name[0][:3] in starts]
    while words:
        meant = [name for name in names if _begins_with(words, name)]
        length = min(len(words), max(map(len, meant), default=1))
        others = {other for name in meant if len(name) >= length for other in synonyms[name]}
        if not meant and len(words) > 1 and (joined := words[0] + words[1]).isalpha() and joined in index.rows:
            length, others = 2, {(joined,)}
        piece, words = words[:length], words[length:]
        scores = np.minimum.reduce([_scores(index, word, last=not words and word == piece[-1]) for word in piece])
        for other in others:
            scores = np.maximum(scores, OTHER_NAME * np.minimum.reduce([_whole(index, word) for word in other]))
        yield piece, scores


def _begins_with(words: Words, name: Words) -> bool:
    """Whether the words start with the name, or end partway through it."""
    head = words[: len(name)]
    if len(head) == len(name) and list(map(stem, head)) == list(map(stem, name)):
        return True
    typed = " ".join(words)
    return len(typed) >= 4 and words[-1].isalpha() and " ".join(name).startswith(typed)


def _scores(index: WordIndex, word: str, *, last: bool) -> Scores:
    scores = np.zeros(len(index.lengths), np.float32)
    is_number = word[0].isdigit()
    # 20 is not 200, unless it is still being typed.
    beginnings = _beginning(index, word) if last or not is_number else []
    if not is_number and not beginnings and len(word) >= 4:
        for near in _mistyped(index, word):
            scores[index.rows[near]] = MISTYPED
    for longer in beginnings:
        scores[index.rows[longer]] = BEGINNING
    return np.maximum(scores, _whole(index, word))


def _whole(index: WordIndex, word: str) -> Scores:
    """The word itself, or another form of it."""
    scores = np.zeros(len(index.lengths), np.float32)
    if word.isalpha() and len(word) > 3:
        root = stem(word)
        for form in _beginning(index, root[: max(3, len(root) - 1)]):
            if stem(form) == root:
                scores[index.rows[form]] = OTHER_NAME
    if word in index.rows:
        scores[index.rows[word]] = EXACT
    return scores


def _beginning(index: WordIndex, start: str) -> list[str]:
    return index.vocabulary[bisect_left(index.vocabulary, start) : bisect_left(index.vocabulary, start + "\U0010ffff")]


def _mistyped(index: WordIndex, word: str) -> list[str]:
    """Words that are a slip away from it, or that begin so."""
    slips = 1 if len(word) < 8 else 2
    near = process.extract(word, index.vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=None)
    begun = [
        known
        for known in (_beginning(index, word[0]) if len(word) > 4 else [])
        if any(OSA.distance(word, known[: len(word) + more], score_cutoff=1) <= 1 for more in (0, 1))
    ]
    return [known for known, _, _ in near] + begun
