"""The passages that bear on a question, among those that the asker may read."""

from collections import defaultdict
from dataclasses import replace

from django.db.models import QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from kb.documents import keywords, vectors
from kb.documents.blocks import tidy
from kb.documents.chunking import as_searched
from kb.documents.copies import ambiguous_field, without_copies
from kb.documents.filters import Filters, choose_filters
from kb.documents.models import StoredText
from kb.documents.passages import Passage, load_passages, neighbours
from kb.language.inference import rerank
from kb.review import kinds
from kb.review.models import Revision, RevisionQuerySet
from kb.review.scope import Scope

__all__ = ["Passage", "ambiguous_field", "filters_for", "neighbours", "search", "searchable", "superseded"]

FROM_EACH_SEARCH = 50
FROM_EACH_AMONG_COPIES = 500
LEAST_RERANKED = 8
# Reciprocal rank fusion's usual 60 ranks the best passage of one search below any that both searches found.
FUSION_DAMPING = 2


def superseded(scope: Scope) -> set[str]:
    """Keys of documents that have been replaced, even if by one that this asker may not read."""
    return set(_replaced_keys(scope))


def _replaced_keys(scope: Scope) -> QuerySet[Revision, str]:
    documents = Revision.objects.in_force(scope).of(kinds.DOCUMENT)
    replacing = documents.annotate(replaces=Cast(KT("content__supersedes"), TextField())).filter(replaces__isnull=False)
    return replacing.values_list("replaces", flat=True)


def searchable(scope: Scope) -> RevisionQuerySet:
    """One statement, so that a document published meanwhile cannot appear beside the one that it replaces."""
    return Revision.objects.servable(scope).of(kinds.DOCUMENT).exclude(item__key__in=_replaced_keys(scope))


def filters_for(scope: Scope, question: str) -> Filters:
    """The filters that `search` applies to this question."""
    visible = searchable(scope).order_by("pk").values_list("content__metadata", flat=True)
    return choose_filters(scope, tidy(question), (metadata or {} for metadata in visible))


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
    stored = StoredText.objects.filter(revision__in=searchable(scope)).order_by("pk")
    rows = stored.values_list("revision__content__metadata", "pk", "chunk_count", "term_count")
    filters = choose_filters(scope, question, (row[0] or {} for row in rows))
    sizes = [row[1:] for row in rows if filters.admits(row[0] or {})]
    if not question or not sizes:
        return [], []
    revisions, chunk_counts, term_counts = zip(*sizes, strict=True)
    return (
        vectors.nearest(question, revisions, sum(chunk_counts), depth),
        keywords.best_matches(question, revisions, sum(chunk_counts), sum(term_counts), depth),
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
