"""The phrasing index, for Q&A, templates and workflows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kb.errors import Problem
from kb.language.inference import Floats, embed, embedder_name
from kb.matching.models import Phrasing
from kb.review.models import Revision


@dataclass(frozen=True, eq=False)
class Shelf:
    """The phrasings of some revisions, a row each, with those of one revision together and in their own order."""

    revision_ids: tuple[int, ...]
    texts: tuple[str, ...]
    vectors: Floats


@dataclass(frozen=True)
class Near:
    revision_id: int
    phrasing: str
    similarity: float


def index_phrasings(revision: Revision, texts: Sequence[str]) -> None:
    Phrasing.objects.bulk_create(
        Phrasing(revision=revision, text=text, model=embedder_name(), embedding=vector)
        for text, vector in zip(texts, embed(texts), strict=True)
    )


def reembed_phrasings() -> None:
    """Moves the phrasings that another model embedded to the current one."""
    while rows := list(Phrasing.objects.exclude(model=embedder_name()).order_by("pk")[:500]):
        for row, vector in zip(rows, embed([row.text for row in rows]), strict=True):
            row.model, row.embedding = embedder_name(), vector
        Phrasing.objects.bulk_update(rows, ["model", "embedding"])
    _shelf.cache_clear()


def shelf(revision_ids: Sequence[int]) -> Shelf:
    """Pass the ids that `servable` gave for this question.

    The cache cannot outlive a change: a revision's phrasings are fixed, and what is servable is asked anew each time.
    """
    return _shelf(tuple(sorted(revision_ids)), embedder_name())


def nearest(question: str, revision_ids: Sequence[int], most: int) -> list[Near]:
    """The revisions nearest in meaning, each with its best phrasing."""
    rows = shelf(revision_ids)
    if not rows.texts:
        return []
    similarities = rows.vectors @ embed([question])[0]
    best: dict[int, Near] = {}
    for i in np.argsort(-similarities):
        best.setdefault(rows.revision_ids[i], Near(rows.revision_ids[i], rows.texts[i], float(similarities[i])))
        if len(best) == most:
            break
    return list(best.values())


@lru_cache(maxsize=32)
def _shelf(revision_ids: tuple[int, ...], model: str) -> Shelf:
    rows = list(Phrasing.objects.filter(revision__in=revision_ids).order_by("revision_id", "pk"))
    if other := next((row.model for row in rows if row.model != model), None):
        raise Problem(f"Some phrasings were indexed with {other}, but KB_EMBEDDER is {model}. Run: kb reindex")
    vectors = np.array([row.embedding for row in rows], np.float32)
    return Shelf(tuple(row.revision_id for row in rows), tuple(row.text for row in rows), vectors)


@lru_cache(maxsize=32)
def shelf_of(phrasings: tuple[tuple[int, str], ...]) -> Shelf:
    """A shelf of texts that are not in the index, each with its revision's id."""
    texts = tuple(text for _, text in phrasings)
    return Shelf(tuple(revision_id for revision_id, _ in phrasings), texts, embed(texts))
