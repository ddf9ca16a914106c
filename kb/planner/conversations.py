"""Storing turns, and showing them again under today's permissions."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from kb.errors import Forbidden, Invalid
from kb.planner import kept_calls, receipts
from kb.planner.models import Conversation, Turn
from kb.planner.plan import Memory
from kb.planner.reply import Reply, SQLPart
from kb.planner.trace import Trace
from kb.review.editions import still_served
from kb.review.scope import Scope


@dataclass(frozen=True)
class Shown:
    """A turn as its asker may see it now. Without a reply, what it said has been changed, withdrawn or restricted."""

    turn: Turn
    reply: dict[str, Any] | None
    trace: list[dict[str, Any]]


def conversations_of(scope: Scope) -> QuerySet[Conversation]:
    return Conversation.objects.filter(asker=scope.asker, agent=scope.agent.item_id).order_by("-updated_at")


def conversation_named(scope: Scope, name: str | uuid.UUID) -> Conversation:
    try:
        return conversations_of(scope).get(pk=uuid.UUID(str(name)))
    except (ValueError, Conversation.DoesNotExist):
        raise Invalid("conversation", "You have no such conversation with this agent.") from None


def memory_of(scope: Scope, conversation: Conversation | None) -> Memory:
    if conversation is None:
        return Memory()
    if (conversation.asker_id, conversation.agent_id) != (scope.asker.pk, scope.agent.item_id):
        raise Forbidden("This conversation is someone else's, or with another agent.")
    last = conversation.turns.last()
    # The memory may hold an approved question's words, so it lapses with the reply.
    return Memory.model_validate(last.memory) if last and shown(scope, [last])[0].reply else Memory()


@transaction.atomic
def store(
    scope: Scope,
    conversation: Conversation | None,
    question: str,
    reply: Reply,
    trace: Trace,
    memory: Memory,
    *,
    picked: str = "",
) -> Turn:
    # Saving one that was deleted meanwhile would bring its title back.
    if not (conversation and Conversation.objects.filter(pk=conversation.pk).update(updated_at=timezone.now())):
        conversation = Conversation.objects.create(
            agent_id=scope.agent.item_id, asker=scope.asker, title=title_from(question)
        )
    said, spans = reply.as_json(), trace.as_json()
    revisions = sorted({*_revision_ids(said), *filter(None, [memory.template_id, memory.answer_id])})
    if kept_calls.calls_in(spans):
        # Words pass down a run of follow-ups, so any earlier reply may have lent some to a prompt.
        lent = [pk for each in conversation.turns.values_list("revisions", flat=True) for pk in each]
        kept_calls.seal(scope, spans, [*revisions, *lent])
    from_rows = memory.template_id or any(isinstance(part, SQLPart) for part in reply.parts)
    turn = Turn.objects.create(
        conversation=conversation,
        question=question,
        reply=said,
        trace=spans,
        memory=memory.model_dump(mode="json"),
        revisions=revisions,
        attributes=scope.asker.attributes if from_rows else None,
        picked=picked,
    )
    receipts.issue(scope, turn)
    return turn


def title_from(question: str) -> str:
    return " ".join(question.split())[:200]


def shown(scope: Scope, turns: list[Turn]) -> list[Shown]:
    named = {
        pk for turn in turns for pk in (*turn.revisions, *_revision_ids(turn.trace), *kept_calls.held_in(turn.trace))
    }
    servable = {None, *still_served(scope, named)}
    return [
        Shown(turn, turn.reply, [_only(scope, span, servable) for span in turn.trace])
        if servable.issuperset(turn.revisions) and turn.attributes in (None, scope.asker.attributes)
        else Shown(turn, None, [])
        for turn in turns
    ]


def _only(scope: Scope, span: dict[str, Any], servable: set[int | None]) -> dict[str, Any]:
    return span | {
        "notes": [note for note in span["notes"] if note["revision_id"] in servable],
        "calls": [kept_calls.as_seen(scope, call, servable) for call in span.get("calls", ())],
    }


def _revision_ids(value: object) -> Iterator[int]:
    if isinstance(value, dict):
        for name, inner in value.items():
            if name in ("revision_id", "source_revision_id") and inner:
                yield inner
            elif name not in ("rows", "parameters", "calls"):
                yield from _revision_ids(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _revision_ids(inner)
