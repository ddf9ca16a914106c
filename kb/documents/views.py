"""A cited place in a document, and the document's file and pages."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models.functions import Now
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from kb.accounts.models import User
from kb.documents.blocks import Layout, Shape, cells, lines
from kb.documents.console import page_images
from kb.documents.content import DocumentContent
from kb.documents.files import open_file
from kb.documents.parsing import format_of
from kb.documents.search import superseded
from kb.documents.texts import layout_of
from kb.errors import Forbidden, Invalid
from kb.review import kinds
from kb.review.denials import not_found
from kb.review.models import Publication, Revision, RevisionQuerySet
from kb.review.permissions import STAFF
from kb.review.scope import Scope, scope_for
from kb.switches.state import agent_is_stopped

MOST_PICTURED = 5


@dataclass(frozen=True)
class _Shown:
    """A block of the page. Text is split around the cited words; a table is rows, each cited or not."""

    shape: Shape
    new_page: int | None
    anchored: bool
    before: str
    cited: str
    after: str
    header: list[str]
    rows: list[tuple[list[str], bool, bool]]  # the cells, whether cited, whether the first cited


@require_safe
@never_cache
def citation(request: HttpRequest, agent: str, revision_id: int) -> HttpResponse:
    scope, revision = _readable(request, agent, revision_id, "citation")
    layout, content = layout_of(revision), revision.read(DocumentContent)
    start, end = _cited(request, layout)
    current = Revision.objects.servable(scope).filter(item=revision.item).first()
    pages = {each.page for each in layout.stretches if each.page and each.start < end and start < each.end}
    shown = {
        "agent": scope.agent,
        "revision": revision,
        "content": content,
        "published_at": revision.publications.earliest("starts_at").starts_at,
        "overdue": content.review_by is not None and content.review_by < scope.today,
        "newer": current if current != revision else None,
        "superseded": revision.item.key in superseded(scope),
        "place": layout.at(start) if end else None,
        "is_pdf": content.file.endswith(".pdf"),
        "pictured": sorted(pages)[:MOST_PICTURED] if page_images.has_pages(content.file) else [],
        "start": start,
        "end": end,
        "blocks": list(_blocks(layout, start, end)),
    }
    return render(request, "documents/citation.html", shown)


@require_safe
@never_cache
def cited_file(request: HttpRequest, agent: str, revision_id: int) -> FileResponse:
    return _serve(_readable(request, agent, revision_id, "file")[1])


@require_safe
@never_cache
def cited_page(request: HttpRequest, agent: str, revision_id: int, number: int) -> HttpResponse:
    _, revision = _readable(request, agent, revision_id, "page")
    layout = layout_of(revision)
    return _picture(revision, number, page_images.cited_on(layout, number, *_cited(request, layout)))


@require_safe
@never_cache
def staff_file(request: HttpRequest, revision_id: int) -> FileResponse:
    return _serve(_visible(request, revision_id, "file"))


@require_safe
@never_cache
def staff_page(request: HttpRequest, revision_id: int, number: int) -> HttpResponse:
    return _picture(_visible(request, revision_id, "page"), number, [])


def _user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def _named(revision_id: int) -> RevisionQuerySet:
    return Revision.objects.of(kinds.DOCUMENT).filter(pk=revision_id, deletion=None)


def _visible(request: HttpRequest, revision_id: int, what: str) -> Revision:
    user, asked_for = _user(request), _named(revision_id)
    if user.has_role(*STAFF) and (revision := asked_for.visible_to(user).first()):
        return revision
    raise not_found(user, asked_for, what)


def _readable(request: HttpRequest, agent: str, revision_id: int, what: str) -> tuple[Scope, Revision]:
    """A version that was once published, if its own restrictions admit the asker and they are served the document."""
    user, asked_for = _user(request), _named(revision_id)
    try:
        scope = scope_for(user, agent)
    except Forbidden:
        raise not_found(user, asked_for, what) from None
    if agent_is_stopped(agent):
        raise Http404
    revisions = asked_for.visible_to(user).filter(
        item__in=Revision.objects.servable(scope).of(kinds.DOCUMENT).values("item"),
        pk__in=Publication.objects.filter(starts_at__lte=Now()).values("revision"),
    )
    if revision := revisions.exclude(valid_from__gt=scope.today).first():
        return scope, revision
    raise not_found(user, asked_for, what)


def _picture(revision: Revision, number: int, cited: list[page_images.Words]) -> HttpResponse:
    try:
        png = page_images.draw(revision.read(DocumentContent).file, number, cited)
    except Invalid:
        raise Http404 from None
    return HttpResponse(png, content_type="image/png")


def _cited(request: HttpRequest, layout: Layout) -> tuple[int, int]:
    start, end = _offset(request, "start"), _offset(request, "end")
    return (start, end) if start < end <= len(layout.text) else (0, 0)


def _offset(request: HttpRequest, name: str) -> int:
    try:
        return max(0, int(request.GET.get(name, "")))
    except ValueError:
        return 0


def _blocks(layout: Layout, start: int, end: int) -> Iterator[_Shown]:
    text, page = layout.text, None
    header: list[str] = []
    opening = next((each for each in layout.stretches if each.end > start), None)
    for stretch in layout.stretches:
        if stretch.start == stretch.end:
            continue
        low = text.index(" ", stretch.start) + 1 if stretch.shape == Shape.HEADING else stretch.start
        first, last = (min(max(offset, low), stretch.end) for offset in (start, end))
        rows = []
        if stretch.shape == Shape.TABLE:
            spans = [(low + a, low + b) for a, b in lines(text[low : stretch.end])]
            if not stretch.continues:
                header, spans = cells(text[slice(*spans[0])]), spans[2:]
            rows = [(cells(text[a:b]), a < end and start < b, end > 0 and a <= start < b) for a, b in spans]
        anchored = end > 0 and opening is stretch and not any(row[2] for row in rows)
        pieces = text[low:first], text[first:last], text[last : stretch.end]
        yield _Shown(stretch.shape, stretch.page if stretch.page != page else None, anchored, *pieces, header, rows)
        page = stretch.page


def _serve(revision: Revision) -> FileResponse:
    content = revision.read(DocumentContent)
    try:
        file = open_file(content.file)
    except Invalid:
        raise Http404 from None
    media_type = format_of(content.file).media_type
    # Only a PDF opens in the browser, whose viewer keeps it apart from this site. A sandbox would block that viewer.
    is_pdf = media_type == "application/pdf"
    name = "".join(filter(str.isprintable, content.filename))
    response = FileResponse(file, as_attachment=not is_pdf, filename=name, content_type=media_type)
    response["X-Content-Type-Options"] = "nosniff"
    response["Content-Security-Policy"] = "script-src 'none'" if is_pdf else "default-src 'none'; sandbox"
    return response
