"""Where an approved answer comes from, whether that still holds, and how much of it an asker may know."""

from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

from django.db.models import Q
from django.utils import timezone

from kb.curated_qa.content import Evidence, QAContent
from kb.documents.blocks import Layout
from kb.documents.evidence import places
from kb.documents.links import citation_url
from kb.documents.surroundings import unchanged_place
from kb.documents.texts import layout_of
from kb.errors import Invalid
from kb.review import kinds
from kb.review.models import Dependency, Revision
from kb.review.scope import Scope


@dataclass(frozen=True)
class Source:
    title: str
    url: str
    page: int | None = None
    revision_id: int | None = None


def source_of(scope: Scope, content: QAContent) -> Source | None:
    """A document that the asker may not read is not named."""
    if evidence := content.evidence:
        document = Revision.objects.servable(scope).of(kinds.DOCUMENT, evidence.document).first()
        layout = layout_of(document) if document else None
        if document and layout and (found := list(places(layout, evidence.quote))):
            place = found[0]
            if len(found) > 1 and (old := _first_quoted(document, evidence)):
                place = unchanged_place(old, layout, evidence.quote) or place
            url = citation_url(scope.agent.slug, document.pk, place.start, place.end)
            return Source(document.title, url, place.page, document.pk)
    return Source(content.link, content.link) if content.link else None


def broken_evidence(revision: Revision) -> str | None:
    """Why the revision's source no longer bears it out. The cause names nothing that the source says."""
    evidence = revision.read(QAContent).evidence
    if evidence is None:
        return None
    document = Revision.objects.of(kinds.DOCUMENT, evidence.document).live().first()
    if document is None:
        return "Its source document is not published."
    if successor(evidence.document):
        return "Another document has superseded its source document."
    layout = layout_of(document)
    if not any(places(layout, evidence.quote)):
        return "The published version of its source document does not have the supporting words."
    quoted = quoted_version(revision)
    if quoted is None or quoted == document:
        return None
    old = readable_layout(quoted)
    if old is None or unchanged_place(old, layout, evidence.quote) is None:
        return "The published version of its source document has changed the passage around the supporting words."
    return None


def quoted_version(revision: Revision) -> Revision | None:
    """The version of the source that the revision was submitted on."""
    dependency = revision.dependencies.exclude(quoted=None).select_related("quoted__item").first()
    return dependency.quoted if dependency else None


def readable_layout(document: Revision) -> Layout | None:
    try:
        return None if document.deletion_id else layout_of(document)
    except Invalid:
        return None


def successor(key: str) -> Revision | None:
    """A published document that supersedes this one, from the day that it takes effect for any agent."""
    newer = Revision.objects.of(kinds.DOCUMENT).live().filter(content__supersedes=key)
    if not newer.exists():
        return None
    begun = newer.filter(Q(valid_from=None) | Q(valid_from__lte=_furthest_today()))
    return begun.select_related("item").order_by("pk").last()


def _furthest_today() -> date:
    zones = Revision.objects.of(kinds.AGENT).live().values_list("content__timezone", flat=True)
    return max(timezone.localdate(timezone=ZoneInfo(zone or "UTC")) for zone in {*zones} or {None})


def _first_quoted(document: Revision, evidence: Evidence) -> Layout | None:
    resting = Dependency.objects.filter(on=document.item_id, quote=evidence.quote, revision__in=Revision.objects.live())
    dependency = resting.select_related("quoted").order_by("pk").first()
    return readable_layout(dependency.quoted) if dependency and dependency.quoted else None
