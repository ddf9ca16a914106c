"""The passages that bear on a question, among those that the asker may read."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date

from kb.documents import keywords, vectors
from kb.documents.blocks import tidy
from kb.documents.chunking import as_searched
from kb.documents.content import Authority, DocumentContent
from kb.documents.models import Chunk, StoredText
from kb.language.inference import rerank
from kb.review import kinds
from kb.review.models import Revision, RevisionQuerySet
from kb.review.scope import Scope

FROM_EACH_SEARCH = 50
LEAST_RERANKED = 20
FUSION_DAMPING = 60  # the usual constant of reciprocal rank fusion


@dataclass(frozen=True)
class Passage:
    document: str  # its key
    title: str
    version: int
    revision_id: int
    authority: Authority
    effective: date | None
    page: int | None
    headings: tuple[str, ...]
    table_header: str  # empty for prose
    text: str  # exactly the stored text from `start` to `end`
    start: int
    end: int
    score: float = 0.0  # the reranker's logit

    @property
    def section(self) -> str:
        return self.headings[-1] if self.headings else ""


def superseded(scope: Scope) -> set[str]:
    """Keys of documents that have been replaced, even if by one that this asker may not read."""
    replacing = Revision.objects.in_force(scope).of(kinds.DOCUMENT).filter(content__has_key="supersedes")
    return {content["supersedes"] for content in replacing.values_list("content", flat=True)}


def searchable(scope: Scope) -> RevisionQuerySet:
    return Revision.objects.servable(scope).of(kinds.DOCUMENT).exclude(item__key__in=superseded(scope))


def search(scope: Scope, question: str, most: int = 20) -> list[Passage]:
    """Best first. There is no threshold: whether a passage answers is for the reader to say."""
    question = tidy(question)
    sizes = StoredText.objects.filter(revision__in=searchable(scope)).values_list("pk", "chunk_count", "term_count")
    if not question or not sizes:
        return []
    revisions, chunk_counts, term_counts = zip(*sizes, strict=True)
    depth = max(most, FROM_EACH_SEARCH)
    fused = _fuse(
        vectors.nearest(question, revisions, sum(chunk_counts), depth),
        keywords.best_matches(question, revisions, sum(chunk_counts), sum(term_counts), depth),
    )
    chunks = Chunk.objects.filter(pk__in=fused[: max(most, LEAST_RERANKED)]).defer("embedding").order_by("pk")
    passages = [_passage(chunk) for chunk in chunks.select_related("revision__item")]
    scores = rerank(question, [as_searched(p.title, p.headings, p.table_header, p.text) for p in passages])
    scored = [replace(passage, score=score) for passage, score in zip(passages, scores, strict=True)]
    return sorted(scored, key=lambda passage: -passage.score)[:most]


def _fuse(*rankings: list[int]) -> list[int]:
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, chunk_id in enumerate(ranking, 1):
            scores[chunk_id] += 1 / (FUSION_DAMPING + rank)
    return sorted(scores, key=lambda chunk_id: -scores[chunk_id])


def _passage(chunk: Chunk) -> Passage:
    revision = chunk.revision
    content = revision.read(DocumentContent)
    return Passage(
        document=revision.item.key,
        title=revision.title,
        version=revision.number,
        revision_id=revision.pk,
        authority=content.authority,
        effective=content.effective,
        page=chunk.page,
        headings=tuple(chunk.headings),
        table_header=chunk.table_header,
        text=chunk.text,
        start=chunk.start,
        end=chunk.end,
    )
