"""The few items that are worth a close look: nearest in meaning or in spelling, a place for each item."""

from dataclasses import dataclass

import numpy as np

from kb.language.inference import Floats
from kb.matching.profile import Profile, profile_of
from kb.matching.question import Question
from kb.matching.shelf import Shelf
from kb.matching.vectors import question_vectors

BY_MEANING, BY_SPELLING = 8, 3
# Only so many of an item's nearest phrasings are blended, which bounds the work for a very large item.
MOST_BLENDED = 20


@dataclass(frozen=True, eq=False)
class Listed:
    item: Profile
    wording: str  # the question, with its context if that brings it nearer
    meanings: Floats  # for each phrasing
    spellings: Floats
    # How near a mix of the item's phrasings comes. Unlike their mean, it can only gain from another phrasing.
    blend: float
    # The item's part in the mix of all shortlisted phrasings that comes nearest.
    share: float

    @property
    def nearest(self) -> list[int]:
        """Its phrasings, nearest first."""
        return [int(i) for i in np.argsort(-(self.meanings + 0.3 * self.spellings), kind="stable")]


def shortlist(question: Question, shelf: Shelf) -> list[Listed]:
    wordings = list(dict.fromkeys([question.core, question.whole]))
    vectors = question_vectors(wordings)
    likeness = vectors @ shelf.vectors.T
    view = int(likeness.max(axis=1).argmax())
    meanings, spellings = likeness[view], shelf.spelt_like(wordings[view])
    tops = [np.argsort(-np.maximum.reduceat(s, shelf.starts), kind="stable") for s in (meanings, spellings)]
    chosen = list(dict.fromkeys([*tops[0][:BY_MEANING], *tops[1][:BY_SPELLING]]))
    rows = [np.arange(len(shelf.entries[i].texts)) + shelf.starts[i] for i in chosen]
    blended = [each[np.argsort(-meanings[each])[:MOST_BLENDED]] for each in rows]
    weights, _ = _mix(shelf.vectors[np.concatenate(blended)], vectors[view])
    shares = np.add.reduceat(weights, np.cumsum([0, *map(len, blended)])[:-1]) / max(weights.sum(), 1e-9)
    return [
        Listed(
            profile_of(shelf.entries[i], shelf.prefixes),
            wordings[view],
            meanings[own],
            spellings[own],
            _mix(shelf.vectors[nearest], vectors[view])[1],
            float(share),
        )
        for i, own, nearest, share in zip(chosen, rows, blended, shares, strict=True)
    ]


def _mix(vectors: Floats, target: Floats) -> tuple[Floats, float]:
    """The weights, none negative, with which the vectors come nearest the target, and the cosine that they reach."""
    # scipy takes long to import, and most commands never match a question.
    from scipy.optimize import nnls

    gram = (vectors @ vectors.T).astype(np.float64) + 0.1 * np.eye(len(vectors))
    root = np.linalg.cholesky(gram)
    likeness = (vectors @ target).astype(np.float64)
    weights, _ = nnls(root.T, np.linalg.solve(root, likeness), maxiter=50 * len(vectors))
    return weights, float(np.sqrt(max(weights @ likeness, 0)))
