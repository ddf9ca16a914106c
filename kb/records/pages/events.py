"""One event in full, and the log as a file."""

from collections.abc import Iterator
from datetime import UTC

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_safe

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import User
from kb.audit.models import AnswerEvent, Event, Link
from kb.records.exporting import Row, download
from kb.records.keeping import OVERSEERS
from kb.records.pages.paging import bad_filters, batches, filters_used
from kb.review.console.audit_log import AuditFilters, matching, sentences_for

CHAINS: dict[str, type[Link]] = {each.noun: each for each in (Event, AnswerEvent)}
COLUMNS = ("number", "at", "happening", "sentence", "note", "actor_id", "subject_type", "subject_id", "details", "hash")


@role_required(*OVERSEERS)
@require_safe
def event(request: SignedIn, chain: str, number: int) -> HttpResponse:
    if chain not in CHAINS:
        raise Http404
    shown = get_object_or_404(CHAINS[chain], number=number)
    context = {
        "section": "audit",
        "event": shown,
        "sentence": sentences_for([shown], request.user)[0],
        "previous": CHAINS[chain]._default_manager.filter(number=number - 1).first(),
    }
    return render(request, "records/event.html", context)


@role_required(*OVERSEERS)
@require_GET
def export(request: SignedIn, suffix: str) -> HttpResponseBase:
    filters = AuditFilters(request.GET)
    if not filters.is_valid():
        return bad_filters(filters)
    events = matching(filters.cleaned_data, request.user).order_by("number")
    events = events.filter(number__lte=events.values_list("number", flat=True).last() or 0)
    rows = _rows(events, request.user)
    used = filters_used(filters)
    return download("events", suffix, rows, COLUMNS, actor=request.user, rows=events.count(), filters=used)


def _rows(events: QuerySet[Link], viewer: User) -> Iterator[Row]:
    for batch in batches(events.iterator()):
        for sentence in sentences_for(batch, viewer):
            worded = {"at": sentence.event.at.astimezone(UTC).isoformat(), "sentence": str(sentence)}
            worded["note"] = sentence.note
            yield {name: worded[name] if name in worded else getattr(sentence.event, name) for name in COLUMNS}
