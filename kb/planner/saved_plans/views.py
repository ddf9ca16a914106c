"""The button under a plan that was too long."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from kb.accounts.access import SignedIn
from kb.errors import Forbidden, Invalid, Problem
from kb.planner.conversations import conversations_of, shown
from kb.planner.models import Turn
from kb.planner.saved_plans.saving import save_plan
from kb.review.scope import scope_for


@never_cache
@require_POST
def save(request: SignedIn, slug: str, turn_id: UUID) -> HttpResponse:
    """Only the name is read from the request. The steps are those that were stored with the turn."""
    try:
        scope = scope_for(request.user, slug)
    except Forbidden as problem:
        raise Http404 from problem
    turn = get_object_or_404(Turn, pk=turn_id, conversation__in=conversations_of(scope))
    name, error = request.POST.get("name", ""), ""
    try:
        save_plan(scope, turn, name)
    except Problem as problem:
        error = problem.message if isinstance(problem, Invalid) else str(problem)
    if not request.headers.get("HX-Request"):
        if error:
            messages.error(request, error)
        return redirect(f"{reverse('chat:conversation', args=[slug, turn.conversation_id])}#turn-{turn.pk}")
    context = {"agent": scope.agent, "shown": shown(scope, [turn])[0], "save_error": error, "typed_name": name}
    return render(request, "workflows/_offer.html", context)
