"""A cited place in a document, and the document's file."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models.functions import Now
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from kb.accounts.models import User
from kb.documents.blocks import Layout, Shape, cells, lines
from kb.documents.content import DocumentContent
from kb.documents.files import open_file
from kb.documents.parsing import format_of
from kb.documents.search import superseded
from kb.documents.texts import layout_of
from kb.errors import Forbidden, Invalid
from kb.review import kinds
from kb.review.models import Publication, Revision
from kb.review.permissions import STAFF
from kb.review.scope import Scope, scope_for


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
    scope, revision = _readable(request, agent, revision_id)
    layout = layout_of(revision)
    start, end = _offset(request, "start"), _offset(request, "end")
    if not start < end <= len(layout.text):
        start = end = 0
    current = Revision.objects.servable(scope).filter(item=revision.item).first()
    shown = {
        "agent": scope.agent,
        "revision": revision,
        "content": revision.read(DocumentContent),
        "newer": current if current != revision else None,
        "superseded": revision.item.key in superseded(scope),
        "place": layout.at(start) if end else None,
        "blocks": list(_blocks(layout, start, end)),
    }
    return render(request, "documents/citation.html", shown)


@require_safe
@never_cache
def cited_file(request: HttpRequest, agent: str, revision_id: int) -> FileResponse:
    return _serve(_readable(request, agent, revision_id)[1])


@require_safe
@never_cache
def staff_file(request: HttpRequest, revision_id: int) -> FileResponse:
    user = _user(request)
    if not user.has_role(*STAFF):
        raise Http404
    return _serve(get_object_or_404(Revision.objects.visible_to(user).of(kinds.DOCUMENT), pk=revision_id))


def _user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def _readable(request: HttpRequest, agent: str, revision_id: int) -> tuple[Scope, Revision]:
    try:
        scope = scope_for(_user(request), agent)
    except Forbidden:
        raise Http404 from None
    revisions = Revision.objects.visible_to(scope.asker).filter(
        item__in=Revision.objects.servable(scope).of(kinds.DOCUMENT).values("item"),
        pk__in=Publication.objects.filter(starts_at__lte=Now()).values("revision"),
    )
    return scope, get_object_or_404(revisions.exclude(valid_from__gt=scope.today), pk=revision_id)


def _offset(request: HttpRequest, name: str) -> int:
    try:
        return max(0, int(request.GET.get(name, "")))
    except ValueError:
        return 0


def _blocks(layout: Layout, start: int, end: int) -> Iterator[_Shown]:
    text, page = layout.text, None
    header: list[str] = []
    for stretch in layout.stretches:
        low = text.index(" ", stretch.start) + 1 if stretch.shape == Shape.HEADING else stretch.start
        first, last = (min(max(offset, low), stretch.end) for offset in (start, end))
        rows = []
        if stretch.shape == Shape.TABLE:
            spans = [(low + a, low + b) for a, b in lines(text[low : stretch.end])]
            if not stretch.continues:
                header, spans = cells(text[slice(*spans[0])]), spans[2:]
            rows = [(cells(text[a:b]), a < end and start < b, end > 0 and a <= start < b) for a, b in spans]
        anchored = end > 0 and layout.at(start) is stretch and not any(row[2] for row in rows)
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
