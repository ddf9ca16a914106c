"""Where an approved answer comes from, as far as this asker may know."""

from dataclasses import dataclass

from kb.curated_qa.content import QAContent
from kb.documents.evidence import locate
from kb.documents.links import citation_url
from kb.review import kinds
from kb.review.models import Revision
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
        if document and (place := locate(document, evidence.quote)):
            url = citation_url(scope.agent.slug, document.pk, place.start, place.end)
            return Source(document.title, url, place.page, document.pk)
    return Source(content.link, content.link) if content.link else None
