"""The list of briefs, asking for one, and its grid."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Role
from kb.briefs import actions, exporting
from kb.briefs.access import READERS, briefs_for, claims_of, may_withdraw
from kb.briefs.changes import changes_to
from kb.briefs.forms import BriefFilters, BriefForm
from kb.briefs.grid import grid_of
from kb.briefs.models import Brief, Claim
from kb.errors import Forbidden, Invalid, Problem
from kb.review.agents import agents_for
from kb.review.scope import scope_for

PAGE_SIZE = 50
SECTION = {"section": "briefs"}


def visible(request: SignedIn, pk: int) -> Brief:
    return get_object_or_404(briefs_for(request.user).select_related("agent", "by", "accepted_by", "job"), pk=pk)


@role_required(*READERS)
@require_safe
def briefs(request: SignedIn) -> HttpResponse:
    filters = BriefFilters(request.GET)
    found = briefs_for(request.user) if filters.is_valid() else Brief.objects.none()
    for word in filters.cleaned_data.get("q", "").split():
        found = found.filter(Q(title__icontains=word) | Q(subjects__icontains=word) | Q(facts__icontains=word))
    if state := filters.cleaned_data.get("state"):
        found = found.filter(accepted_at__isnull=state == "open")
    page = Paginator(found.select_related("by", "job").order_by("-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    agents = agents_for(request.user) if request.user.has_role(Role.ANALYST) else []
    agents = [agent for agent in agents if agent.settings.bundle.get("document")]
    return render(request, "briefs/briefs.html", SECTION | {"filters": filters, "page": page, "agents": agents})


@role_required(Role.ANALYST)
@require_http_methods(["GET", "HEAD", "POST"])
def new(request: SignedIn, slug: str, like: int | None = None) -> HttpResponse:
    try:
        scope = scope_for(request.user, slug)
    except Forbidden:
        raise Http404 from None
    initial = _as_typed(visible(request, like)) if like else {}
    form = BriefForm(scope, request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        given = form.cleaned_data | {name: form.cleaned_data[name].splitlines() for name in ("subjects", "facts")}
        try:
            return redirect("briefs:brief", actions.create(slug, actor=request.user, **given).pk)
        except Invalid as invalid:
            form.add_error(invalid.field, invalid.message)
        except Problem as problem:
            form.add_error(None, str(problem))
    return render(request, "briefs/new.html", SECTION | {"form": form, "agent": scope.agent})


def _as_typed(brief: Brief) -> dict[str, object]:
    return {
        "title": brief.title,
        "subjects": "\n".join(map("; ".join, brief.subjects)),
        "facts": "\n".join(map("; ".join, brief.facts)),
        "documents": list(brief.documents.values_list("item__key", flat=True)),
    }


@role_required(*READERS)
@require_safe
def brief(request: SignedIn, pk: int) -> HttpResponse:
    found = visible(request, pk)
    claims = list(claims_of(found))
    shown = {
        "brief": found,
        "grid": grid_of(found, claims),
        "changes": changes_to(found, claims, request.user),
        "undecided": sum(each.state == Claim.State.PROPOSED for each in claims),
        "seen": sum(each.decisions for each in claims),
        "may_withdraw": may_withdraw(found, request.user),
        "may_ask": request.user.has_role(Role.ANALYST),
    }
    return render(request, "briefs/brief.html", SECTION | shown)


@role_required(*READERS)
@require_POST
def accept(request: SignedIn, pk: int) -> HttpResponse:
    visible(request, pk)
    seen = request.POST.get("seen", "")
    try:
        actions.accept(pk, actor=request.user, seen=int(seen) if seen.isdecimal() and len(seen) < 10 else -1)
        messages.success(request, "The brief is accepted, and can be exported.")
    except Problem as problem:
        messages.error(request, str(problem))
    return redirect("briefs:brief", pk)


@role_required(*READERS)
@require_POST
def withdraw(request: SignedIn, pk: int) -> HttpResponse:
    visible(request, pk)
    try:
        actions.withdraw(pk, actor=request.user)
        messages.success(request, "The brief is withdrawn.")
    except Problem as problem:
        messages.error(request, str(problem))
    return redirect("briefs:briefs")


@role_required(*READERS)
@require_safe
def export(request: SignedIn, pk: int, suffix: str) -> HttpResponse:
    found = visible(request, pk)
    if suffix not in exporting.TYPES:
        raise Http404
    try:
        content = exporting.export(pk, suffix, actor=request.user)
    except Problem as problem:
        messages.error(request, str(problem))
        return redirect("briefs:brief", pk)
    disposition = content_disposition_header(True, f"{slugify(found.title)[:80] or 'brief'}.{suffix}")
    return HttpResponse(content, exporting.TYPES[suffix], headers={"Content-Disposition": disposition})
