"""Finds a column's values among the words of a question, by their names and despite slips."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kb.language.store import Task, network
from kb.language.text import fold
from kb.sql_templates.reading.lexicon import FILLER
from kb.sql_templates.reading.words import Word, words_of

LONGEST_NAME = 12  # in words
LONGEST_TYPO = 4  # in words
ONE_SLIP_FROM, TWO_SLIPS_FROM = 5, 10  # in letters
PIECE = 3  # in letters
MANY_KEYS = 200  # of one shape; fewer are quicker to compare than to narrow


@dataclass(frozen=True)
class Hit:
    """The words from `first` up to `end` name one of `values`. More than one means that they are ambiguous."""

    first: int
    end: int
    values: tuple[str, ...]
    as_written: bool = False  # with the capitals of the name
    inflected: bool = False


@dataclass(frozen=True, eq=False)
class Names:
    """Keys are a name's letters and digits alone, so that AC/DC, ac-dc and ACDC are one."""

    values: frozenset[str]
    by_key: Mapping[str, list[tuple[str, str]]]  # to names, each with its value
    by_shape: Mapping[tuple[str, int], list[str]]  # first letter and length, to the keys without digits
    by_piece: Mapping[tuple[str, int], Mapping[str, list[str]]]  # for shapes with many keys


def index_names(values: Sequence[str], listed: Mapping[str, Sequence[str]]) -> Names:
    """A listed name counts only if the column holds its value."""
    more = {fold(value): names for value, names in listed.items()}
    by_key: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for value in values:
        for name in (value, *more.get(fold(value), ())):
            key = _key(name)
            by_key[key].append((name, value))
            if name[:4].lower() == "the " and len(key) > 6:
                by_key[key[3:]].append((name[4:], value))
    by_key.pop("", None)
    by_shape: dict[tuple[str, int], list[str]] = defaultdict(list)
    for key in by_key:
        if not re.search(r"\d", key):
            by_shape[key[0], len(key)].append(key)
    by_piece = {shape: _by_piece(keys) for shape, keys in by_shape.items() if len(keys) > MANY_KEYS}
    return Names(frozenset(values), dict(by_key), dict(by_shape), by_piece)


def _by_piece(keys: list[str]) -> dict[str, list[str]]:
    holders: dict[str, list[str]] = defaultdict(list)
    for key in keys:
        for piece in {key[i : i + PIECE] for i in range(len(key) - PIECE + 1)}:
            holders[piece].append(key)
    return dict(holders)


def values_called(names: Names, name: str) -> tuple[str, ...]:
    """The values that go by this name, all of it."""
    if name in names.values:
        return (name,)
    key = _key(name)
    found = next((names.by_key[each] for each in (key, *_inflections(key)) if each in names.by_key), [])
    return _by_marks(found, name.strip(), len(name.strip()))


def find_values(names: Names, text: str, words: Sequence[Word]) -> Iterator[Hit]:
    """Every stretch of words that is a name, overlapping ones too."""
    for first, end, key in _stretches(words, LONGEST_NAME):
        inflected = key not in names.by_key
        if inflected and re.search(r"\dS$", words[end - 1].typed):
            continue  # another model, where a small s would be a plural
        found = names.by_key.get(key) or next((names.by_key[k] for k in _inflections(key) if k in names.by_key), [])
        if not found:
            continue
        rest = text[words[first].start :]
        written = [(name, value) for name, value in found if rest.startswith(name.strip()) and not name.islower()]
        stretch = words[first:end]
        initials = len(stretch) > 1 and all(len(word.text) == 1 for word in stretch) and rest[1:2] == "."
        if (
            all(word.text in FILLER for word in stretch)
            and not initials
            and not _meant_as_name(text, words, first, bool(written))
        ):
            continue
        typed = text[stretch[0].start : stretch[-1].end]
        if stretch[0].clause != stretch[-1].clause and not any(set(name) & set(",.:!?(-") for name, _ in found):
            continue
        if re.search(r"['’]s$", typed) and not any(re.search(r"['’]s$", name) for name, _ in found):
            continue
        if values := _by_marks(found, rest, len(typed)):
            yield Hit(first, end, values, bool(written), inflected)


def find_typos(names: Names, words: Sequence[Word], strange: Set[int], taken: Set[int]) -> Iterator[Hit]:
    """Near misses that hold a `strange` word. Digits must agree, and a real word is no slip: Iceland is not Ireland."""
    suspects = {i for i in strange if not is_real_word(words[i].text)}
    for first, end, key in _stretches(words, LONGEST_TYPO) if suspects else ():
        places = range(first, end)
        if len(key) < ONE_SLIP_FROM - 1 or suspects.isdisjoint(places) or not taken.isdisjoint(places):
            continue
        slips = 2 if len(key) >= TWO_SLIPS_FROM else 1
        lengths = range(max(len(key) - slips, ONE_SLIP_FROM), len(key) + slips + 1)
        keys = [each for length in lengths for each in _candidates(names, key, length, slips)]
        near = process.extract(key, keys, scorer=OSA.distance, score_cutoff=slips, limit=None)
        values = {
            value
            for each, _, _ in near
            for name, value in names.by_key[each]
            if not re.search(r"\d", key + each) and len(words_of(name)) >= end - first
        }
        if values:
            yield Hit(first, end, tuple(sorted(values)))


def _candidates(names: Names, key: str, length: int, slips: int) -> Sequence[str]:
    """Keys of one length that may be within so many slips. A long list is narrowed by the pieces that they share.

    Of one piece more than there are slips, with a letter between them, one is untouched. The rarest are chosen.
    """
    keys = names.by_shape.get((key[0], length), [])
    pieces = names.by_piece.get((key[0], length))
    if pieces is None:
        return keys
    holders = [pieces.get(key[i : i + PIECE], []) for i in range(len(key) - PIECE + 1)]
    # For each start, the cheapest choice of pieces from there on.
    best: list[list[list[str]] | None] = [[]] * (len(key) + 2)
    for _ in range(slips + 1):
        fewer, best = best, [None] * (len(key) + 2)
        for i in reversed(range(len(holders))):
            rest = fewer[i + PIECE + 1]
            options = [each for each in (best[i + 1], None if rest is None else [holders[i], *rest]) if each]
            best[i] = min(options, key=lambda lists: sum(map(len, lists)), default=None)
    return keys if best[0] is None else list(chain.from_iterable(best[0]))


def is_real_word(word: str) -> bool:
    """The embedder's vocabulary serves as a dictionary of common words and names."""
    return network(Task.EMBEDDER).tokenizer.token_to_id(word) is not None


def _key(name: str) -> str:
    return "".join(re.findall(r"[^\W_]+", fold(name).replace("&", "and")))


# Each word of a question is looked up for each parameter of each template.
_word_key = lru_cache(maxsize=1000)(_key)


def _stretches(words: Sequence[Word], longest: int) -> Iterator[tuple[int, int, str]]:
    parts = [_word_key(word.typed) for word in words]
    for first in range(len(words)):
        key = ""
        for end in range(first + 1, min(first + longest, len(words)) + 1):
            if part := parts[end - 1]:
                key += part
                yield first, end, key
            elif not key:
                break


@lru_cache(maxsize=1000)
def _inflections(key: str) -> tuple[str, ...]:
    if len(key) < 4:
        return ()
    forms = [key + "s", key + "es", key.removesuffix("s"), key.removesuffix("es")]
    return *forms, re.sub("ies$", "y", key), re.sub("y$", "ies", key)


def _meant_as_name(text: str, words: Sequence[Word], first: int, written: bool) -> bool:
    """Tells the US from "us", and a band called Yes or a grade A from the words."""
    word = words[first]
    if first and words[first - 1].text == "the" and word.text in ("us", "it"):
        return True
    opens = not first or words[first - 1].clause != word.clause
    shouted = text.isupper() and len(words) > 2
    if word.text == "us" and (opens or (first and words[first - 1].text == "in")):
        return True
    return written and not shouted and (not opens or len(words) == 1 or (word.typed.isupper() and len(word.typed) > 1))


def _by_marks(found: list[tuple[str, str]], rest: str, length: int) -> tuple[str, ...]:
    """Names that differ only in their marks, as A+ and A- or C and C++ do, are told apart by what was typed."""
    typed = fold(rest)
    literal = [(name, value) for name, value in found if typed.startswith(fold(name))]
    longest = max((len(fold(name)) for name, _ in literal), default=0)
    chosen = [(name, value) for name, value in literal if len(fold(name)) == longest]
    if re.match(r"[+#]|-(?![\w-])", rest[max(length, longest) :]):
        return ()
    # A value's own spelling beats another value's listed name.
    own = [(name, value) for name, value in chosen if name == value]
    return tuple(dict.fromkeys(value for _, value in own or chosen or found))
