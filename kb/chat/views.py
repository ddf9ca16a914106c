"""The pages that askers use."""

from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from kb.accounts.models import User
from kb.chat.progress import reporting, stage_of
from kb.chat.waterfall import waterfall
from kb.errors import Busy, Forbidden
from kb.operations.admission import admitted
from kb.planner.answering import answer
from kb.planner.conversations import conversations_of, shown
from kb.planner.examples import examples
from kb.planner.models import Conversation, Turn
from kb.quality.recalls.alerts import alerts_in
from kb.review.agents import agents_for
from kb.review.scope import Scope, scope_for
from kb.switches.state import agent_is_stopped

RECENT = 12


class SearchForm(forms.Form):
    q = forms.CharField(label="Search", required=False, widget=forms.SearchInput)


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    return render(request, "chat/home.html", {"agents": agents_for(request.user)})


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def chat(request: HttpRequest, slug: str, conversation_id: UUID | None = None) -> HttpResponse:
    scope = scope_of(request, slug)
    conversation = get_object_or_404(conversations_of(scope), pk=conversation_id) if conversation_id else None
    page = {"agent": scope.agent, "recent": conversations_of(scope)[:RECENT], "conversation": conversation}
    if request.method != "POST":
        return render(request, "chat/chat.html", page | _so_far(scope, conversation))

    kind, _, key = request.POST.get("pick", "").partition(":")
    question = request.POST.get("question", "").replace("\r\n", "\n")
    try:
        with admitted(scope.asker), reporting(scope.asker, request.headers.get("X-Ticket", "")) as reached:
            turn = answer(scope, question, conversation, pick=(kind, key) if key else None, on_stage=reached)
    except Busy as busy:
        if request.headers.get("HX-Request"):
            refused = HttpResponse(str(busy), "text/plain; charset=utf-8", busy.status, headers={"X-Busy": "true"})
        else:
            kept = _so_far(scope, conversation) | {"busy": busy, "typed": question}
            refused = render(request, "chat/chat.html", page | kept, status=busy.status)
        refused["Retry-After"] = busy.retry_after
        return refused
    address = reverse("chat:conversation", args=[slug, turn.conversation_id])
    if not request.headers.get("HX-Request"):
        return redirect(f"{address}#turn-{turn.pk}")
    turns = shown(scope, [turn])
    fresh = {"conversation": turn.conversation, "shown": turns[0], "alerts": alerts_in(scope, turns)}
    response = render(request, "chat/answered.html", page | fresh)
    response["HX-Replace-Url"] = address
    return response


def _so_far(scope: Scope, conversation: Conversation | None) -> dict[str, Any]:
    turns = shown(scope, list(conversation.turns.select_related("feedback"))) if conversation else []
    return {
        "turns": turns,
        "alerts": alerts_in(scope, turns),
        "examples": [] if turns else examples(scope),
        "stopped": agent_is_stopped(scope.agent.slug),
    }


@never_cache
@require_safe
def conversations(request: HttpRequest, slug: str) -> HttpResponse:
    scope = scope_of(request, slug)
    filters, found = SearchForm(request.GET), conversations_of(scope)
    if filters.is_valid() and filters.cleaned_data["q"]:
        found = found.filter(turns__question__icontains=filters.cleaned_data["q"]).distinct()
    page = Paginator(found, 25).get_page(request.GET.get("page"))
    return render(request, "chat/conversations.html", {"agent": scope.agent, "filters": filters, "page": page})


@never_cache
@require_safe
def trace(request: HttpRequest, slug: str, turn_id: UUID) -> HttpResponse:
    scope = scope_of(request, slug)
    turn = shown(scope, [get_object_or_404(Turn, pk=turn_id, conversation__in=conversations_of(scope))])[0]
    return render(request, "chat/trace.html", {"agent": scope.agent, "shown": turn, "waterfall": waterfall(turn.trace)})


@never_cache
@require_safe
def progress(request: HttpRequest, slug: str) -> HttpResponse:
    assert isinstance(request.user, User)
    return JsonResponse({"stage": stage_of(request.user, request.GET.get("ticket", ""))})


def scope_of(request: HttpRequest, slug: str) -> Scope:
    assert isinstance(request.user, User)
    try:
        return scope_for(request.user, slug)
    except Forbidden as problem:
        raise Http404 from problem
