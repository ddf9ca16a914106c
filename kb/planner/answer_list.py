"""One page of an agent's answers, in the same few queries however long it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.db.models import Prefetch

from kb.curated_qa.content import QAContent
from kb.curated_qa.sources import Source
from kb.planner.reply import Option, QAPart
from kb.planner.running import badge
from kb.review import kinds
from kb.review.models import Approval, Revision
from kb.review.scope import Scope


@dataclass(frozen=True)
class Entry:
    option: Option
    part: QAPart | None  # a template or a workflow has no answer until it is asked
    audience: str


def entries(scope: Scope, options: Sequence[Option], source_url: Callable[[str], str]) -> list[Entry]:
    """`source_url` takes an item's key. Finding its quote means reading the document, so that waits for a click."""
    servable = Revision.objects.servable(scope)
    approvals = Prefetch("approvals", Approval.objects.select_related("by").order_by("at"))
    revisions = (
        servable.select_related("item").prefetch_related(approvals).in_bulk([option.revision_id for option in options])
    )
    documents = dict(servable.of(kinds.DOCUMENT).values_list("item__key", "title"))
    return [
        Entry(
            option,
            _part(option, revision, documents, source_url) if option.kind == kinds.QA else None,
            revision.content.get("audience", "internal"),
        )
        for option in options
        if (revision := revisions.get(option.revision_id))
    ]


def _part(option: Option, revision: Revision, documents: dict[str, str], source_url: Callable[[str], str]) -> QAPart:
    content = revision.read(QAContent)
    source = Source(content.link, content.link) if content.link else None
    if content.evidence and content.evidence.document in documents:
        source = Source(documents[content.evidence.document], source_url(option.key))
    return QAPart(
        question=option.question, text=content.answer, source=source, **badge(revision, list(revision.approvals.all()))
    )
