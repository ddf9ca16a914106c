"""The stretch of a document that a revision rests on, with the words around it."""

from dataclasses import dataclass

from django.db.models.functions import Substr

from kb.accounts.models import User
from kb.review.models import Dependency, Revision
from kb.review.references import hidden_from

# Characters shown on each side of the quote.
AROUND = 350


@dataclass(frozen=True)
class Passage:
    document: Revision
    before: str
    quote: str
    after: str
    page: int | None
    section: str
    is_published: bool


def passage_for(revision: Revision, viewer: User) -> Passage | None:
    """None if it quotes nothing, is not yet submitted, or quotes what the viewer may not read."""
    readable = Revision.objects.visible_to(viewer).filter(deletion=None)
    cited = Dependency.objects.filter(revision=revision, quoted__in=readable).select_related("quoted__item").first()
    if cited is None or cited.quoted is None or cited.start is None or cited.end is None:
        return None
    if hidden_from(viewer, revision.kind.references(revision.read(revision.kind.schema))):
        return None
    # Documents lie above this package, so their rows are reached by relation. The database cuts out the stretch.
    document = Revision.objects.filter(pk=cited.quoted.pk)
    first = max(cited.start - AROUND, 0)
    stretch = Substr("stored_text__text", first + 1, cited.end - first + AROUND + 1)
    text = document.values_list(stretch, flat=True).get()
    chunks = document.filter(chunks__start__lt=cited.end, chunks__end__gt=cited.start).order_by("chunks__start")
    page, headings = chunks.values_list("chunks__page", "chunks__headings").first() or (None, [])
    before, quote, after = "", cited.quote, ""
    if text:
        start, end = cited.start - first, cited.end - first
        before, quote, after = text[:start], text[start:end], text[end:]
    # Half a number would mislead, so the cuts fall between words.
    if text and first:
        before = "… " + before.partition(" ")[2]
    if len(after) > AROUND:
        after = after.rpartition(" ")[0] + " …"
    return Passage(cited.quoted, before, quote, after, page, " › ".join(headings), document.live().exists())
