"""The items that one question is matched against, and what their own words say about them.

Everything here comes from these items alone, so an item that is hidden from the asker changes no result.
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kb.language.codes import find_codes
from kb.language.inference import Floats
from kb.language.text import fold, plain
from kb.matching.glossary import Glossary
from kb.matching.terms import Term, terms_of
from kb.matching.vectors import question_vectors

GRAM_BUCKETS = 1 << 18
USUAL_NARROWNESS = 0.25
LEAST_WITH_OWN_NAME = 3


@dataclass(frozen=True, eq=False)
class Entry:
    """One revision's phrasings. `texts` and `vectors` have the glossary's terms in place of their other names."""

    revision_id: int
    phrasings: tuple[str, ...]  # as approved
    texts: tuple[str, ...]
    vectors: Floats
    not_questions: tuple[str, ...] = ()
    answer: str = ""


@dataclass(frozen=True, eq=False)
class Shelf:
    entries: tuple[Entry, ...]
    glossary: Glossary = field(default_factory=Glossary)

    @cached_property
    def texts(self) -> list[str]:
        return [text for entry in self.entries for text in entry.texts]

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        """The first row of each entry."""
        return np.cumsum([0, *(len(entry.texts) for entry in self.entries)], dtype=np.intp)[:-1]

    @cached_property
    def vectors(self) -> Floats:
        return np.concatenate([entry.vectors for entry in self.entries])

    @cached_property
    def codes(self) -> dict[str, str]:
        """Each code that is written without a space, and how the items spell it."""
        return {name: spelling for text in reversed(self.texts) for name, _, spelling in _codes(text)}

    @cached_property
    def quantities(self) -> dict[str, str]:
        """Each amount that has a unit, and how the items write it."""
        terms = (term for text in reversed(self.texts) for term in self.terms(text))
        return {term.key: term.text for term in terms if term.exact and term.unit}

    @cached_property
    def prefixes(self) -> frozenset[str]:
        return frozenset(prefix for text in self.texts for _, prefix, _ in _codes(text))

    @cached_property
    def stored(self) -> dict[str, dict[int, str]]:
        """For each phrasing in its plain form, the revisions that have it, each with its approved spelling."""
        stored: dict[str, dict[int, str]] = {}
        for entry in self.entries:
            for phrasing, text in zip(entry.phrasings, entry.texts, strict=True):
                for form in (phrasing, text):
                    stored.setdefault(plain(form), {}).setdefault(entry.revision_id, phrasing)
        return stored

    @cached_property
    def spellings(self) -> frozenset[str]:
        words = (term.text for text in self.texts for term in self.terms(text) if not term.exact)
        return frozenset(map(fold, {*words, *self.glossary.words}))

    @cached_property
    def spread(self) -> Counter[str]:
        """How many items have each term."""
        return Counter(
            key for entry in self.entries for key in {t.key for text in entry.texts for t in self.terms(text)}
        )

    @cached_property
    def names(self) -> frozenset[str]:
        """Terms that the items write with a capital wherever they do not open a sentence."""
        terms = [term for text in self.texts for term in self.terms(text)[1:]]
        return frozenset({term.key for term in terms if term.name} - {term.key for term in terms if not term.name})

    @cached_property
    def own_name(self) -> str:
        """The organisation's name, if one stands out: many items have it, and an answer uses it without being asked."""
        counts = [*sorted(((self.spread[name], name) for name in self.names), reverse=True), (0, ""), (0, "")]
        (most, name), (second, _) = counts[:2]
        if most < max(LEAST_WITH_OWN_NAME, 2 * second, len(self.entries) / 5):
            return ""
        unasked = (e for e in self.entries if all(term.key != name for text in e.texts for term in self.terms(text)))
        return name if any(term.key == name for entry in unasked for term in self.terms(entry.answer)) else ""

    @cached_property
    def narrowness(self) -> float:
        """How alike the items are on average: high when they all belong to one trade."""
        centres = np.array([entry.vectors.mean(axis=0) for entry in self.entries])
        total, count = centres.sum(axis=0), len(centres)
        between = float(total @ total - (centres**2).sum())
        # A few items say little, so the estimate starts from that of a usual agent.
        return (between + USUAL_NARROWNESS * 20) / (count * (count - 1) + 20)

    def terms(self, text: str) -> tuple[Term, ...]:
        return terms_of(text, self.prefixes)

    def likeness(self, question: str) -> float:
        """The cosine to the nearest phrasing."""
        return float((self.vectors @ question_vectors([self.glossary.apply(question)])[0]).max())

    def spelt_like(self, text: str) -> Floats:
        """For each row, the cosine of character trigrams, with the rare ones weighing most."""
        rows, rarity = self._grams
        grams = _grams(text)
        weights = rarity[grams]
        return np.asarray(rows[:, grams] @ (weights / max(float(np.linalg.norm(weights)), 1e-9)), np.float32)

    @cached_property
    def _grams(self) -> tuple[Any, Floats]:
        from scipy import sparse

        each = [_grams(text) for text in self.texts]
        by_entry = [
            np.unique(np.concatenate(each[s : s + len(e.texts)]))
            for s, e in zip(self.starts, self.entries, strict=True)
        ]
        items = np.bincount(np.concatenate(by_entry), minlength=GRAM_BUCKETS)
        rarity = (np.log((1 + len(self.entries)) / (1 + items)) + 1).astype(np.float32)
        weights = [rarity[grams] / max(float(np.linalg.norm(rarity[grams])), 1e-9) for grams in each]
        layout = (np.concatenate(weights), np.concatenate(each), np.cumsum([0, *map(len, each)]))
        return sparse.csr_array(layout, shape=(len(each), GRAM_BUCKETS)).tocsc(), rarity


@lru_cache(maxsize=100_000)
def _codes(text: str) -> Sequence[tuple[str, str, str]]:
    found = [code for code in find_codes(text) if not code.spaced]
    return [(c.name, c.prefix, re.sub(r"(?<=[\dA-Z])s$", "", text[c.start : c.end])) for c in found]


@lru_cache(maxsize=100_000)
def _grams(text: str) -> NDArray[np.int32]:
    padded = [f" {word} " for word in re.findall(r"\w+", fold(text).replace("-", ""))]
    grams = {zlib.crc32(word[i : i + 3].encode()) % GRAM_BUCKETS for word in padded for i in range(len(word) - 2)}
    return np.array(sorted(grams), np.int32)
