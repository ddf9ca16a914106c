"""Word accounting, both ways: what the question says that the item does not, and what the item needs that it lacks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kb.language.english import CONDITIONS
from kb.language.spelling import frequency
from kb.matching.forms import equivalents, forms_of
from kb.matching.profile import Profile
from kb.matching.question import Question
from kb.matching.shelf import Shelf
from kb.matching.terms import Term
from kb.matching.vectors import word_vectors

# Between these likenesses, two words go from unrelated to interchangeable.
UNLIKE, ALIKE = 0.35, 0.8


@dataclass(frozen=True)
class Gap:
    """A term of one side that the other side does not have."""

    term: Term
    weight: float  # how much the word says, from 0 to 1
    distance: float  # from the nearest word that the other side has, from 0 to 1
    unpaired: float = 0  # the same, among the other side's words that are left over too

    @property
    def size(self) -> float:
        return self.weight * self.distance


@dataclass(frozen=True)
class Account:
    extra: tuple[Gap, ...]  # in the question, and in none of the phrasings
    missing: tuple[Gap, ...]  # in some phrasing, and not in the question
    extra_context: tuple[Gap, ...]
    met: frozenset[str]  # the item's keys that the question has
    covered: frozenset[str]  # the question's keys that the item has


def account(question: Question, item: Profile) -> Account:
    said = (*question.terms, *question.context_terms)
    pairs = equivalents(forms_of((said,)), item.forms)
    covered, met = {ours for ours, _ in pairs}, {theirs for _, theirs in pairs}
    stored = item.forms.terms
    ours = {term.key: term for term in said if term.is_word}
    theirs = {term.key: term for term in stored.values() if term.is_word}
    return Account(
        _gaps([term for term in question.terms if term.key not in covered], theirs, met),
        _gaps([term for term in stored.values() if term.key not in met], ours, covered),
        _gaps([term for term in question.context_terms if term.key not in covered], theirs, met),
        frozenset(met),
        frozenset(covered & {term.key for term in said if term.counts}),
    )


def weight_of(term: Term) -> float:
    """Rare words say more."""
    if not term.is_word:
        return 1.0
    return min(1.0, max(0.1, math.log(3e7 / (frequency(term.folded) + 1)) / 8))


def rarity(key: str, shelf: Shelf) -> float:
    """1 for a term that a single item has, and 0 for one that they all have."""
    return 1 - math.log(max(shelf.spread[key], 1)) / math.log(len(shelf.entries) + 2)


def in_condition(term: Term, terms: Sequence[Term]) -> bool:
    return any(each.folded in CONDITIONS for each in terms[1:] if each.start <= term.start)


def _gaps(terms: list[Term], others: dict[str, Term], paired: set[str]) -> tuple[Gap, ...]:
    words = list({term.key: term for term in terms if term.is_word}.values())
    if not (words and others):
        return tuple(Gap(term, weight_of(term), 1, 1) for term in words)
    vectors = word_vectors([term.folded for term in (*words, *others.values())])
    distances = np.clip((ALIKE - vectors[: len(words)] @ vectors[len(words) :].T) / (ALIKE - UNLIKE), 0.15, 1)
    free = distances[:, [key not in paired for key in others]].min(axis=1, initial=1)
    return tuple(Gap(term, weight_of(term), float(distances[i].min()), float(free[i])) for i, term in enumerate(words))
