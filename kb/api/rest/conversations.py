"""An asker's own conversations, as they may see them today, and what they can do with a reply."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.http import Http404
from pydantic import Field, StrictBool

from kb.accounts.models import TokenScope
from kb.api.rest.asking import Answer, conversation_of, scope_of
from kb.api.rest.operations import Call, operation
from kb.api.rest.paging import Page, Paging
from kb.api.rest.shapes import Given
from kb.planner.conversations import conversations_of, shown
from kb.planner.models import Turn
from kb.planner.saved_plans.outcomes import fates
from kb.planner.saved_plans.saving import save_plan
from kb.quality.gaps.feedback import LONGEST_COMMENT, give_feedback
from kb.quality.recalls.alerts import alerts_in
from kb.records.erasing import delete_own
from kb.review.content import Strict
from kb.review.scope import Scope


class ConversationFilters(Paging):
    q: str = Field("", max_length=200, description="Words that one of its questions holds.")


class ConversationSummary(Given):
    id: UUID
    title: str
    updated_at: datetime


class ConversationPage(Page[ConversationSummary]):
    pass


class Erased(Given):
    deleted: int
    kept: int = Field(description="Questions that the rules for keeping records do not let go yet.")


class Feedback(Strict):
    helpful: StrictBool | None = None
    wants_person: StrictBool = False
    comment: str = Field("", description=f"Up to {LONGEST_COMMENT:,} characters.")


class RecallAlert(Given):
    at: datetime
    message: str = Field(description="Empty if you may no longer see the item.")


class TurnSummary(Given):
    id: UUID
    asked_at: datetime
    question: str
    reply: Answer | None = Field(description="Null once what it rested on is changed, withdrawn or hidden from you.")
    recalls: list[RecallAlert] = Field(description="Not empty if the reply was found to be wrong.")
    feedback: Feedback | None


class TurnDetail(TurnSummary):
    trace: list[dict[str, Any]] = Field(description="The stages of the question's way, with their times and notes.")


class TurnPage(Page[TurnSummary]):
    pass


class WorkflowName(Strict):
    name: str = Field(description="The words with which people will ask for it.")


class SavedWorkflow(Given):
    state: Literal["waiting", "published", "unavailable"]
    question: str | None = Field(description="What to ask, once it is published.")


@operation(TokenScope.ASK)
def list_conversations(request: Call, slug: str, query: ConversationFilters) -> ConversationPage:
    """List your conversations with an agent, the latest first."""
    found = conversations_of(scope_of(request.user, slug))
    if query.q:
        found = found.filter(turns__question__icontains=query.q).distinct()
    rows = found.values("id", "title", "updated_at")
    return ConversationPage.of(request, query, rows, lambda page: map(ConversationSummary.model_validate, page))


@operation(TokenScope.ASK)
def list_turns(request: Call, slug: str, conversation: UUID, query: Paging) -> TurnPage:
    """Read a conversation, from its first question."""
    scope = scope_of(request.user, slug)
    turns = conversation_of(scope, conversation).turns.select_related("feedback")
    return TurnPage.of(request, query, turns, lambda page: _as_seen(scope, page))


@operation(TokenScope.ASK)
def delete_conversation(request: Call, slug: str, conversation: UUID) -> Erased:
    """Delete a conversation and its receipts."""
    found = conversation_of(scope_of(request.user, slug), conversation)
    deleted, kept = delete_own(actor=request.user, conversation_id=found.pk)
    return Erased(deleted=deleted, kept=kept)


@operation(TokenScope.ASK)
def get_turn(request: Call, slug: str, turn: UUID) -> TurnDetail:
    """Read one question and its reply, with the trace."""
    scope = scope_of(request.user, slug)
    return next(_as_seen(scope, [_turn(scope, turn)]))


@operation(TokenScope.ASK)
def set_feedback(request: Call, slug: str, turn: UUID, body: Feedback) -> Feedback:
    """Give feedback on a reply.

    It replaces all that you said of this reply before.
    """
    said = give_feedback(_turn(scope_of(request.user, slug), turn), actor=request.user, **body.model_dump())
    return Feedback.model_validate(said, from_attributes=True)


@operation(TokenScope.ASK)
def save_workflow(request: Call, slug: str, turn: UUID, body: WorkflowName) -> SavedWorkflow:
    """Save a plan that was too long as a workflow.

    The reply's `proposal` goes to review in your name. Saving it again changes nothing, and tells how it stands.
    """
    scope = scope_of(request.user, slug)
    plan = save_plan(scope, _turn(scope, turn), body.name)
    fate = fates(scope, [plan])[plan.workflow_id]
    if fate.live:
        return SavedWorkflow(state="published", question=fate.live.title)
    return SavedWorkflow(state="waiting" if fate.waiting else "unavailable", question=None)


def _turn(scope: Scope, name: UUID) -> Turn:
    if turn := Turn.objects.filter(pk=name, conversation__in=conversations_of(scope)).first():
        return turn
    raise Http404("You have no such reply from this agent.")


def _as_seen(scope: Scope, turns: list[Turn]) -> Iterator[TurnDetail]:
    seen = shown(scope, turns)
    alerts = alerts_in(scope, seen)
    for each in seen:
        turn, said = each.turn, getattr(each.turn, "feedback", None)
        yield TurnDetail(
            id=turn.pk,
            asked_at=turn.asked_at,
            question=turn.question,
            reply=Answer(id=turn.pk, conversation=turn.conversation_id, **each.reply) if each.reply else None,
            recalls=[RecallAlert(at=alert.at, message=alert.message) for alert in alerts.get(turn.pk, [])],
            feedback=Feedback.model_validate(said, from_attributes=True) if said else None,
            trace=each.trace,
        )
