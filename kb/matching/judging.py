"""Each shortlisted item beside the question, and the last check of the likeliest."""

import math
from dataclasses import dataclass

import numpy as np

from kb.matching import guards
from kb.matching.accounting import Account, account
from kb.matching.question import Question
from kb.matching.shelf import Shelf
from kb.matching.shortlist import Listed, shortlist
from kb.matching.signals import Signals, quick_signals, read_signals
from kb.matching.vectors import word_vectors
from kb.matching.weights import total

# An item that is further off than this is not worth a model's reading.
LEAST_BLEND = 0.45
# A sibling this near, with every word that the likeliest has, fits as well.
TWIN_BLEND = 0.06


@dataclass(frozen=True, eq=False)
class Pair:
    listed: Listed
    books: Account
    signals: Signals
    difference: guards.Difference | None

    @property
    def revision_id(self) -> int:
        return self.listed.item.entry.revision_id

    @property
    def phrasing(self) -> str:
        return self.listed.item.entry.phrasings[self.listed.nearest[0]]


def pairs_for(question: Question, shelf: Shelf) -> list[Pair]:
    pairs, nearest = [], shortlist(question, shelf)
    # One call for all the words that the accounts will compare costs much less than one for each item.
    stored = (term for listed in nearest for term in listed.item.forms.terms.values())
    word_vectors([term.folded for term in (*question.terms, *question.context_terms, *stored) if term.is_word])
    for listed in nearest:
        books = account(question, listed.item)
        difference = guards.difference(question, listed, books, shelf)
        signals = quick_signals(question, listed, books, shelf) | {"differs": float(difference is not None)}
        pairs.append(Pair(listed, books, signals, difference))
    return pairs


def ranked(pairs: list[Pair], weights: Signals) -> list[Pair]:
    return sorted(pairs, key=lambda pair: -total(weights, pair.signals))


def twins(pairs: list[Pair]) -> list[Pair]:
    """Siblings that the question gives no ground to rule out: it only leaves out what tells them from the first."""
    first = pairs[0]
    if first.signals["extra_worst"] > 0.3 or not (first.signals["needed"] > 0.3 or first.difference):
        return []
    return [
        pair
        for pair in pairs[1:]
        if (pair.difference is None or pair.difference.vague)
        and pair.books.covered >= first.books.covered
        and pair.signals["blend"] >= first.signals["blend"] - TWIN_BLEND
    ]


def standing_signals(pairs: list[Pair], weights: Signals) -> Signals:
    """The first pair's signals, and how it stands against the others."""
    first, others = pairs[0], pairs[1:]
    scores = np.array([total(weights, pair.signals) for pair in pairs])
    # With no other item, the lead is that over an unrelated one.
    blends = sorted((pair.signals["blend"] for pair in others), reverse=True) + [0.3] * 4
    free = [pair for pair in others if pair.difference is None and pair.books.covered >= first.books.covered]
    return first.signals | {
        "lead": math.log1p(min(scores[0] - scores[1:].max(initial=-math.inf), 10)),
        "chance": float(np.exp(scores[0] - np.logaddexp.reduce(scores))),
        "blend_lead": min(0.3, first.signals["blend"] - blends[0]),
        "crowd": sum(blends[1:4]) / 3,
        "twin": max([0.0, *(min(1, 1 - 8 * (first.signals["blend"] - pair.signals["blend"])) for pair in free)]),
    }


def is_answerable(pairs: list[Pair]) -> bool:
    """Whether the first pair can be answered at all, whatever the weights say."""
    return pairs[0].difference is None and pairs[0].signals["blend"] >= LEAST_BLEND and not twins(pairs)


def last_check(pairs: list[Pair], weights: Signals) -> Signals:
    return standing_signals(pairs, weights) | read_signals(pairs[0].listed)
