"""A passage: a chunk, with what its document says of itself."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from django.db.models.functions import Substr

from kb.documents.blocks import Shape
from kb.documents.content import Authority, DocumentContent
from kb.documents.models import Chunk, StoredText
from kb.review.models import Revision

_HEADING = re.compile(r"\n#+ ")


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
    metadata: Mapping[str, object] = field(default_factory=dict, hash=False)
    review_by: date | None = None
    # The whole table that these rows belong to. For prose and figures, `start` and `end`.
    unit_start: int = 0
    unit_end: int = 0
    shape: Shape = Shape.PROSE
    description: str = ""  # of a table or figure: searched, never quoted

    @property
    def section(self) -> str:
        return self.headings[-1] if self.headings else ""


def load_passages(ids: Sequence[int]) -> list[Passage]:
    """In the order of the chunks' ids as given. A chunk that has been deleted meanwhile is left out."""
    chunks = Chunk.objects.defer("embedding").in_bulk(ids)
    revisions = Revision.objects.filter(pk__in={chunk.revision_id for chunk in chunks.values()}).select_related("item")
    documents = {each.pk: (each, each.read(DocumentContent)) for each in revisions}
    return [_passage(chunks[pk], *documents[chunks[pk].revision_id]) for pk in ids if pk in chunks]


def neighbours(passage: Passage) -> tuple[Passage | None, Passage | None]:
    """The passages just before and just after, where they are in the same section of the same revision."""
    chunks = Chunk.objects.filter(revision=passage.revision_id).exclude(text="")
    chunks = chunks.defer("embedding").select_related("revision__item")
    before = chunks.filter(start__lt=passage.start).order_by("start").last()
    after = chunks.filter(start__gt=passage.start).order_by("start").first()
    return (
        _alone(before) if before and _in_section(passage, before, before.end, passage.start) else None,
        _alone(after) if after and _in_section(passage, after, passage.end, after.start) else None,
    )


def _in_section(passage: Passage, chunk: Chunk, gap_start: int, gap_end: int) -> bool:
    if tuple(chunk.headings) != passage.headings:
        return False
    # Two sections in a row may have the same heading.
    gap = Substr("text", gap_start + 1, max(gap_end - gap_start, 1))
    between = StoredText.objects.filter(pk=passage.revision_id).values_list(gap, flat=True).first()
    return not _HEADING.search(between or "")


def _alone(chunk: Chunk) -> Passage:
    return _passage(chunk, chunk.revision, chunk.revision.read(DocumentContent))


def _passage(chunk: Chunk, revision: Revision, content: DocumentContent) -> Passage:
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
        metadata=content.metadata,
        review_by=content.review_by,
        unit_start=chunk.unit_start,
        unit_end=chunk.unit_end,
        shape=Shape(chunk.shape),
        description=chunk.description,
    )
