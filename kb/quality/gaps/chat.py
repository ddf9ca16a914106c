"""What an asker sees under a reply: their feedback, and word of an answer."""

from dataclasses import dataclass, field
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from kb.accounts.access import SignedIn
from kb.accounts.models import User
from kb.errors import Forbidden, Invalid
from kb.planner.conversations import conversations_of
from kb.planner.models import Turn
from kb.quality.gaps.closing import address_of
from kb.quality.gaps.feedback import LONGEST_COMMENT, give_feedback
from kb.quality.gaps.models import Feedback, Miss
from kb.review.models import Revision
from kb.review.scope import scope_for


@dataclass
class Standing:
    feedback: Feedback = field(default_factory=Feedback)
    answered: str = ""  # the question to ask again
    dismissed: bool = False
    longest_comment: int = LONGEST_COMMENT


def standings(asker: User, slug: str, conversation_id: UUID) -> dict[UUID, Standing]:
    """For a whole conversation, in one query, and a few more if any of its questions has found an answer."""
    turns = Turn.objects.filter(conversation=conversation_id).select_related("feedback", "miss")
    turns = turns.defer("reply", "trace", "memory", "miss__embedding")
    found, answered = {}, []
    for turn in turns:
        state = turn.miss.state if hasattr(turn, "miss") else None
        found[turn.pk] = Standing(getattr(turn, "feedback", Feedback()), dismissed=state == Miss.State.DISMISSED)
        if state == Miss.State.ANSWERED:
            answered.append(turn.miss)
    if answered:
        servable = Revision.objects.servable(scope_for(asker, slug))
        items = set(
            servable.filter(item__in={pk for miss in answered for pk in miss.answered_by}).values_list(
                "item", flat=True
            )
        )
        # A follow-up, standing alone, may hold the words of an item that has since been restricted.
        readable = set(
            Miss.objects.visible_to(asker).filter(pk__in=[miss.pk for miss in answered]).values_list("pk", flat=True)
        )
        for miss in answered:
            if items.issuperset(miss.answered_by):
                found[miss.pk].answered = miss.question if miss.pk in readable else miss.turn.question
    return found


@never_cache
@require_POST
def feedback(request: SignedIn, slug: str, turn_id: UUID) -> HttpResponse:
    """Each button changes one thing. A thumb or a request that is pressed again is taken back."""
    try:
        scope = scope_for(request.user, slug)
    except Forbidden as problem:
        raise Http404 from problem
    turn = get_object_or_404(Turn, pk=turn_id, conversation__in=conversations_of(scope))
    before = Feedback.objects.filter(turn=turn).first() or Feedback()
    pressed, comment, error = request.POST.get("press", ""), request.POST.get("comment", before.comment), ""
    try:
        if pressed not in ("up", "down", "no-thumb", "person", "no-person", "comment"):
            raise Invalid("press", "Choose one of the buttons.")
        give_feedback(
            turn,
            actor=request.user,
            helpful={"up": True, "down": False, "no-thumb": None}.get(pressed, before.helpful),
            wants_person={"person": True, "no-person": False}.get(pressed, before.wants_person),
            comment=comment,
        )
    except Invalid as invalid:
        error = invalid.message
    if not request.headers.get("HX-Request"):
        if error:
            messages.error(request, error)
        return redirect(address_of(turn, slug))
    standing = standings(request.user, slug, turn.conversation_id)[turn.pk]
    context = {"agent": scope.agent, "turn": turn, "standing": standing, "pressed": pressed, "error": error}
    return render(request, "gaps/_feedback.html", context | {"typed": comment if error else ""})
