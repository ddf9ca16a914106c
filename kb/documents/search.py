"""The passages that bear on a question, among those that the asker may read."""

from collections import defaultdict
from dataclasses import replace

from kb.documents import keywords, vectors
from kb.documents.blocks import tidy
from kb.documents.chunking import as_searched
from kb.documents.collection import collection, searchable, superseded
from kb.documents.copies import ambiguous_field, without_copies
from kb.documents.filters import Filters, choose_filters
from kb.documents.passages import Passage, load_passages, neighbours
from kb.language.inference import rerank
from kb.review.scope import Scope

__all__ = ["Passage", "ambiguous_field", "filters_for", "neighbours", "search", "searchable", "superseded"]

FROM_EACH_SEARCH = 50
FROM_EACH_AMONG_COPIES = 500
LEAST_RERANKED = 8
# Reciprocal rank fusion's usual 60 ranks the best passage of one search below any that both searches found.
FUSION_DAMPING = 2


def filters_for(scope: Scope, question: str) -> Filters:
    """The filters that `search` applies to this question."""
    return choose_filters(scope, tidy(question), (alike.metadata for alike in collection(scope)))


def search(scope: Scope, question: str, most: int = 20) -> list[Passage]:
    """Best first. There is no threshold: whether a passage answers is for the reader to say."""
    question = tidy(question)
    wanted = max(most, LEAST_RERANKED)
    for depth in (max(most, FROM_EACH_SEARCH), max(most, FROM_EACH_AMONG_COPIES)):
        rankings = _rankings(scope, question, depth)
        distinct = without_copies(question, load_passages(_fuse(*rankings)))
        if len(distinct) >= wanted or all(len(ranking) < depth for ranking in rankings):
            break
    return _reranked(question, distinct[:wanted])[:most]


def _rankings(scope: Scope, question: str, depth: int) -> tuple[list[int], list[int]]:
    """Ids of chunks, by vector and by keyword. Both searches see only the revisions that pass every filter."""
    visible = collection(scope)
    filters = choose_filters(scope, question, (alike.metadata for alike in visible))
    admitted = [alike for alike in visible if filters.admits(alike.metadata)]
    if not question or not admitted:
        return [], []
    revisions = [pk for alike in admitted for pk in alike.revisions]
    chunks, terms = sum(alike.chunks for alike in admitted), sum(alike.terms for alike in admitted)
    return (
        vectors.nearest(question, revisions, chunks, depth),
        keywords.best_matches(question, revisions, chunks, terms, depth),
    )


def _fuse(*rankings: list[int]) -> list[int]:
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, chunk_id in enumerate(ranking, 1):
            scores[chunk_id] += 1 / (FUSION_DAMPING + rank)
    return sorted(scores, key=lambda chunk_id: -scores[chunk_id])


def _reranked(question: str, passages: list[Passage]) -> list[Passage]:
    if not passages:
        return []
    scores = rerank(
        question, [as_searched(p.title, p.headings, p.table_header, p.text, p.description) for p in passages]
    )
    scored = [replace(passage, score=score) for passage, score in zip(passages, scores, strict=True)]
    return sorted(scored, key=lambda passage: -passage.score)
