"""What an asker is shown in place of an answer that was recalled."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from kb.accounts.models import User
from kb.planner.conversations import Shown
from kb.quality.recalls.models import Recall
from kb.quality.recalls.sameness import corrects
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.switches.state import agent_is_stopped


@dataclass(frozen=True)
class Alert:
    at: datetime
    # Both are empty for someone who may no longer see the item.
    title: str
    message: str
    corrected: Revision | None


def alerts_in(scope: Scope, turns: Sequence[Shown]) -> dict[UUID, list[Alert]]:
    """By turn, in the same few queries however many there are."""
    # A recalled revision is never served, so a turn that still shows its reply has none.
    lapsed = [each.turn for each in turns if each.reply is None]
    if not lapsed:
        return {}
    given = {turn.pk: revisions_given(turn.reply) for turn in lapsed}
    recalls = Recall.objects.filter(revisions__overlap=sorted({pk for pks in given.values() for pk in pks}))
    alerts = alerts_for(recalls.select_related("revision__item").order_by("pk"), scope.asker, scope)
    return {
        turn: [alert for recall, alert in alerts.items() if not revisions.isdisjoint(recall.revisions)]
        for turn, revisions in given.items()
    }


def revisions_given(reply: dict[str, Any]) -> set[int]:
    """Read from the turn itself, which may be older than its installation's first receipt."""
    quoted = [each for part in reply["parts"] for each in (*part.get("citations", ()), *part.get("conflicts", ()))]
    names = ("revision_id", "source_revision_id")
    return {entry[name] for entry in (*reply["parts"], *quoted) for name in names if entry.get(name)}


def alerts_for(recalls: Collection[Recall], asker: User, scope: Scope | None) -> dict[Recall, Alert]:
    """Without a scope, the asker can no longer use the agent, and is offered no corrected answer.

    Nor does a stopped agent offer one.
    """
    if not recalls:
        return {}
    wrong = [recall.revision for recall in recalls]
    visible = {*Revision.objects.visible_to(asker).filter(pk__in=[r.pk for r in wrong]).values_list("pk", flat=True)}
    served = (
        Revision.objects.servable(scope)
        if scope and not agent_is_stopped(scope.agent.slug)
        else Revision.objects.none()
    )
    current = {each.item_id: each for each in served.filter(item__in=[r.item_id for r in wrong]).select_related("item")}
    alerts = {}
    for recall in recalls:
        now = current.get(recall.revision.item_id)
        corrected = now if now and corrects(now, recall) else None
        title, message = (recall.revision.title, recall.message) if recall.revision_id in visible else ("", "")
        alerts[recall] = Alert(recall.at, title, message, corrected)
    return alerts
