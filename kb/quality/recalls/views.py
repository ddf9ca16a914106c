"""The page on which a revision is recalled and its recipients are listed, and the page that a recipient is sent to."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from kb.accounts.access import SignedIn, refuse, role_required
from kb.accounts.models import User
from kb.errors import Forbidden, Invalid, Problem
from kb.planner.models import Turn
from kb.quality.recalls import recalling
from kb.quality.recalls.alerts import alerts_for
from kb.quality.recalls.models import Recall
from kb.quality.recalls.recipients import READERS, export, giving, recipients, with_agent_names
from kb.quality.recalls.sameness import ANSWERING_FIELDS, corrects
from kb.review.agents import agents_for
from kb.review.console.finding import find_revision
from kb.review.models import Revision, State
from kb.review.permissions import Action, obstacle
from kb.review.scope import scope_for

PAGE_SIZE = 25


class RecallForm(forms.Form):
    message = forms.CharField(
        label="Your message to them",
        max_length=recalling.LONGEST_MESSAGE,
        widget=forms.Textarea({"rows": 4}),
        help_text="Say what was wrong, and what they should do if they passed it on.",
    )
    also = forms.TypedMultipleChoiceField(
        label="Also recall the revisions that give the same answer",
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, twins: Sequence[Revision], live: Revision | None) -> None:
        super().__init__(data, initial={"also": [twin.number for twin in twins]})
        also = self.fields["also"]
        assert isinstance(also, forms.ChoiceField)
        also.choices = [(t.number, f"Revision {t.number}{', which is published now' * (t == live)}") for t in twins]


class Filters(forms.Form):
    q = forms.CharField(
        label="Search", required=False, max_length=200, widget=forms.SearchInput({"placeholder": "Name or email"})
    )
    told = forms.ChoiceField(required=False, choices=[("", "Everyone"), ("yes", "Told"), ("no", "Not told")])


@role_required(*READERS)
@require_http_methods(["GET", "HEAD", "POST"])
def recall(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    revision = _recallable(request.user, kind, key, number)
    barred = obstacle(Action.RECALL, revision, request.user)
    made, twins, live = recalling.recall_of(revision), recalling.twins(revision, request.user), revision.item.live()
    form = RecallForm(request.POST if request.method == "POST" else None, twins, live)
    if form.is_bound and barred:
        return refuse(request, barred)
    if form.is_valid():
        try:
            told = recalling.recall(revision, actor=request.user, **form.cleaned_data).tellings.count()
        except Forbidden as forbidden:
            return refuse(request, str(forbidden))
        except Problem as problem:
            named = isinstance(problem, Invalid) and problem.field == "message"
            form.add_error("message" if named else None, getattr(problem, "message", str(problem)))
        else:
            messages.success(request, f"Recalled. {told:,} {'person was' if told == 1 else 'people were'} told.")
            return redirect(request.path)
    covered = _covered(request.user, revision, made)
    filters = Filters(request.GET)
    found = recipients(covered, made)
    if not filters.is_valid():
        found = found.none()
    for word in filters.cleaned_data.get("q", "").split():
        found = found.filter(
            Q(asker__username__icontains=word) | Q(asker__full_name__icontains=word) | Q(asker__email__icontains=word)
        )
    if wanted := filters.cleaned_data.get("told"):
        found = found.filter(Q(told__isnull=wanted == "no"))
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    quoting = Revision.objects.visible_to(request.user).last_published().filter(dependencies__quoted__in=covered)
    context = {
        "section": "items",
        "revision": revision,
        "recall": made,
        "covered": covered,
        "twins": twins,
        "is_live": revision == live,
        "still_served": live if made and live and live in twins and not corrects(live, made) else None,
        "quoting": quoting.select_related("item").defer("content").distinct().order_by("title"),
        "form": None if barred else form,
        "barred": barred,
        "filters": filters,
        "page": page,
        "rows": with_agent_names(list(page), request.user),
    }
    return render(request, "recalls/recall.html", context)


@role_required(*READERS)
@require_safe
def download(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    revision = _recallable(request.user, kind, key, number)
    made = recalling.recall_of(revision)
    file = export(revision, _covered(request.user, revision, made), made, actor=request.user)
    disposition = content_disposition_header(True, f"{key}-revision-{number}-recipients.csv")
    return HttpResponse(file, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})


@never_cache
@require_safe
def yours(request: SignedIn, number: int) -> HttpResponse:
    made = get_object_or_404(Recall.objects.select_related("revision__item"), pk=number)
    given = giving(made.revision.item.kind, made.revisions).filter(asker=request.user).order_by("-at")
    rows = given.annotate(kept=Exists(Turn.objects.filter(pk=OuterRef("pk"))))
    page = Paginator(rows.only("at", "agent", "conversation_id"), PAGE_SIZE).get_page(request.GET.get("page"))
    if not page and not made.tellings.filter(to=request.user).exists():
        raise Http404
    usable = {agent.item_id: agent for agent in agents_for(request.user)}
    times = [(receipt, usable.get(receipt.agent_id)) for receipt in page]
    agent, scope = next((agent for _, agent in times if agent), None), None
    with suppress(Forbidden):
        scope = scope_for(request.user, agent.slug) if agent else None
    alert = alerts_for([made], request.user, scope)[made]
    return render(request, "recalls/yours.html", {"alert": alert, "agent": agent, "page": page, "times": times})


def _recallable(viewer: User, kind: str, key: str, number: int) -> Revision:
    revision = find_revision(viewer, kind, key, number)
    if kind not in ANSWERING_FIELDS or revision.state != State.APPROVED:
        raise Http404
    return revision


def _covered(viewer: User, revision: Revision, made: Recall | None) -> list[Revision]:
    """The revisions whose recipients are listed: those of the recall, or those that it would offer to take in."""
    if made is None:
        return sorted([revision, *recalling.twins(revision, viewer)], key=lambda each: each.number)
    return list(
        Revision.objects.visible_to(viewer).filter(pk__in=made.revisions).select_related("item").order_by("number")
    )
