"""What is kept of one person's questions, as they may see it today."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from kb.accounts.models import User
from kb.planner.conversations import Shown, shown
from kb.planner.models import Receipt, Turn
from kb.review.agents import agents_for
from kb.review.scope import scope_for


@dataclass(frozen=True)
class Asked:
    id: UUID
    conversation_id: UUID
    at: datetime
    agent: str  # empty if they may no longer use it
    question: str
    reply: dict[str, Any] | None  # None once they would no longer be served what it rested on
    trace: list[dict[str, Any]]


class Records:
    def __init__(self, user: User) -> None:
        self.user = user
        self.agents = {agent.item_id: agent for agent in agents_for(user)}
        self.turns = Turn.objects.filter(conversation__asker=user).order_by()
        self.receipts = Receipt.objects.filter(asker=user)

    def questions(self, which: Q, agent_id: int | None = None) -> QuerySet[Any]:
        """(id, time) of each question that has a turn, a receipt or both. `which` may name fields that both have."""
        turns, receipts = self.turns.filter(which), self.receipts.filter(which)
        if agent_id:
            turns, receipts = turns.filter(conversation__agent=agent_id), receipts.filter(agent=agent_id)
        alone = receipts.exclude(Exists(Turn.objects.filter(pk=OuterRef("pk"))))
        return alone.values_list("id", "at").union(turns.values_list("id", "asked_at"), all=True).order_by("at", "id")

    def read(self, found: Iterable[tuple[UUID, datetime]]) -> Iterator[Asked]:
        ids = [pk for pk, _ in found]
        # A receipt has what a turn needs to be shown again, but for the trace.
        turns = {each.pk: (_as_turn(each), each.agent_id) for each in self.receipts.filter(pk__in=ids)}
        stored = self.turns.filter(pk__in=ids).select_related("conversation")
        turns |= {each.pk: (each, each.conversation.agent_id) for each in stored}
        seen: dict[UUID, Shown] = {}
        for agent_id in {agent_id for _, agent_id in turns.values()} & self.agents.keys():
            theirs = [turn for turn, asked in turns.values() if asked == agent_id]
            seen |= {each.turn.pk: each for each in shown(scope_for(self.user, self.agents[agent_id].slug), theirs)}
        for turn, agent_id in (turns[pk] for pk in ids if pk in turns):
            name = self.agents[agent_id].settings.name if agent_id in self.agents else ""
            reply, trace = (seen[turn.pk].reply, seen[turn.pk].trace) if turn.pk in seen else (None, [])
            yield Asked(turn.pk, turn.conversation_id, turn.asked_at, name, turn.question, reply, trace)


def _as_turn(receipt: Receipt) -> Turn:
    return Turn(
        id=receipt.pk,
        conversation_id=receipt.conversation_id,
        asked_at=receipt.at,
        question=receipt.question,
        reply=receipt.reply,
        trace=[],
        revisions=[pk for pk in receipt.mentions if pk != receipt.agent_revision_id],
        attributes=receipt.attributes,
    )
