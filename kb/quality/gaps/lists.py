"""The inbox, and the phrasings that askers' picks propose."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, F, Max, Min, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from kb.accounts.access import SignedIn, refuse, role_required
from kb.accounts.models import User
from kb.errors import Forbidden, Invalid, Problem
from kb.quality.gaps import actions, gathering
from kb.quality.gaps.forms import CAUSES, Filters, GapFilters
from kb.quality.gaps.models import Miss, Proposal
from kb.review.agents import Agent, agents_for
from kb.review.models import Revision

PAGE_SIZE = 25
# What opening a list gathers at most. The worker does the rest.
CATCH_UP_TURNS, CATCH_UP_SECONDS = 25, 2

tenders_only = role_required(*actions.TENDERS)
COUNTS = {f"{cause}_count": Count("pk", filter=Q(**{cause: True})) for cause in CAUSES}


@tenders_only
@require_safe
def inbox(request: SignedIn) -> HttpResponse:
    agents = agents_for(request.user)
    context = _opened(request.user, agents)
    filters = GapFilters(request.GET, agents)
    valid, asked = filters.is_valid(), filters.cleaned_data
    state = asked.get("state") or Miss.State.OPEN
    visible = Miss.objects.visible_to(request.user).filter(state=state)
    # Filters choose among gaps, and each is counted whole.
    wanted = Q(**{asked["cause"]: True}) if asked.get("cause") else Q()
    if words := asked.get("q"):
        wanted &= Q(question__icontains=words) | Q(turn__feedback__comment__icontains=words)
    found = visible.filter(agent__key=asked["agent"]) if asked.get("agent") else visible
    if wanted:
        found = found.filter(gap__in=visible.filter(wanted).values("gap"))
    gaps = found.values("gap", "agent").annotate(
        count=Count("pk"), wordings=Count("wording", distinct=True), last=Max("asked_at"), **COUNTS
    )
    ranked = gaps.order_by("-count", F("wants_person_count").desc(), "-last", "gap")
    page = Paginator(ranked if valid else ranked.none(), PAGE_SIZE).get_page(request.GET.get("page"))
    titles = {
        each["gap"]: each["text"]
        for each in wordings_of(visible.filter(gap__in=[row["gap"] for row in page])).reverse()
    }
    names = {agent.item_id: agent.settings.name for agent in agents}
    rows = [{**row, "title": titles.get(row["gap"], ""), "name": names.get(row["agent"])} for row in page]
    return render(
        request, "gaps/inbox.html", context | {"filters": filters, "page": page, "rows": rows, "state": state}
    )


@tenders_only
@require_safe
def proposals(request: SignedIn) -> HttpResponse:
    agents = agents_for(request.user)
    context = _opened(request.user, agents)
    filters = Filters(request.GET, agents)
    found = _undecided(request.user)
    if not filters.is_valid():
        found = found.none()
    if words := filters.cleaned_data.get("q"):
        found = found.filter(question__icontains=words)
    if slug := filters.cleaned_data.get("agent"):
        found = found.filter(agent__key=slug)
    ranked = found.values("agent", "item", "wording").annotate(
        count=Count("pk"), text=Min("question"), one=Min(Cast("pk", TextField())), last=Max("asked_at")
    )
    page = Paginator(ranked.order_by("-count", "-last", "one"), PAGE_SIZE).get_page(request.GET.get("page"))
    picked = Revision.objects.live().filter(item__in=[row["item"] for row in page]).select_related("item")
    live = {revision.item_id: revision for revision in picked}
    names = {agent.item_id: agent.settings.name for agent in agents}
    rows = [
        {
            **row,
            "live": revision,
            "name": names.get(row["agent"]),
            "writes": request.user.has_role(*revision.kind.writers),
        }
        for row in page
        if (revision := live.get(row["item"]))
    ]
    return render(request, "gaps/proposals.html", context | {"filters": filters, "page": page, "rows": rows})


@tenders_only
@require_POST
def decide(request: SignedIn, turn_id: UUID) -> HttpResponse:
    decision = request.POST.get("decision")
    try:
        if decision not in ("accept", "dismiss"):
            raise Problem("Choose to accept or to dismiss.")
        revision = actions.decide_proposal(turn_id, actor=request.user, accept=decision == "accept")
    except Forbidden as problem:
        return refuse(request, str(problem))
    except Problem as problem:
        messages.error(request, problem.message if isinstance(problem, Invalid) else str(problem))
    else:
        accepted = "Submitted for review." if revision else "The item has this phrasing already."
        messages.success(request, accepted if decision == "accept" else "Dismissed.")
    return redirect(reverse("gaps:proposals", query=request.GET))


def wordings_of(misses: QuerySet[Miss]) -> QuerySet[Miss, Any]:
    """The commonest first."""
    wordings = misses.values("gap", "wording").annotate(count=Count("pk"), text=Min("question"), first=Min("asked_at"))
    return wordings.order_by("-count", "first", "wording")


def _undecided(viewer: User) -> QuerySet[Proposal]:
    live = Revision.objects.visible_to(viewer).live().values("item")
    return Proposal.objects.visible_to(viewer).filter(decided=False, item__in=live)


def _opened(viewer: User, agents: list[Agent]) -> dict[str, Any]:
    waiting = gathering.waiting().filter(conversation__agent__in=[agent.item_id for agent in agents])
    gathering.gather(waiting, seconds=CATCH_UP_SECONDS, most=CATCH_UP_TURNS)
    proposed = _undecided(viewer).values("agent", "item", "wording").distinct().count()
    return {"section": "gaps", "behind": waiting.exists(), "proposed": proposed}
