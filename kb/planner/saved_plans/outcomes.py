"""What has become of a saved plan, as far as its asker may know, and telling them."""

from dataclasses import dataclass

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from kb.errors import Forbidden
from kb.planner.saved_plans.models import SavedPlan
from kb.planner.stock import stock_of
from kb.review import notices
from kb.review.models import OPEN, Revision, Schedule, State
from kb.review.scope import Scope, scope_for


@dataclass(frozen=True)
class Fate:
    """With neither set, the workflow was turned down, or is not served to this asker."""

    live: Revision | None = None
    waiting: bool = False


def fates(scope: Scope, plans: list[SavedPlan]) -> dict[int, Fate]:
    """By the id of each plan's workflow, in the same number of queries however many there are."""
    items = {plan.workflow_id for plan in plans}
    # In this order, an approval in between cannot look like a refusal.
    waiting = {*Revision.objects.filter(item__in=items, state__in=OPEN).values_list("item", flat=True)}
    waiting |= {*Schedule.objects.filter(item__in=items).values_list("item", flat=True)}
    today = scope_for(scope.asker, scope.agent.slug)
    live = {revision.item_id: revision for revision in stock_of(today).workflows.values()}
    return {item: Fate(live.get(item), item in waiting) for item in items}


def tell_askers() -> None:
    """Once for each plan, when its review has ended."""
    decided = SavedPlan.objects.filter(told_at=None).exclude(workflow__revisions__state__in=OPEN)
    for plan in decided.select_related("asker", "agent", "workflow"):
        try:
            scope = scope_for(plan.asker, plan.agent.key)
        except Forbidden:
            SavedPlan.objects.filter(pk=plan.pk).update(told_at=timezone.now())
            continue
        fate = fates(scope, [plan])[plan.workflow_id]
        if fate.live or not fate.waiting:
            _tell(scope, plan, fate.live)


@transaction.atomic
def _tell(scope: Scope, plan: SavedPlan, live: Revision | None) -> None:
    if not SavedPlan.objects.filter(pk=plan.pk, told_at=None).update(told_at=timezone.now()):
        return
    agent, path = scope.agent.settings.name, reverse("chat:agent", args=[scope.agent.slug])
    if live:
        text = f"The workflow that you saved is approved. To run it, ask {agent}: “{live.title}”"
        notices.tell([plan.asker], "Workflow ready", text, revision=live, path=path)
        return
    text = f"The workflow that you saved for {agent} will not be available to you."
    # The reason is for the author, and speaks of what they wrote.
    last = plan.workflow.latest()
    if last.state == State.REJECTED and last.author_id == plan.asker_id:
        notices.tell([plan.asker], "Workflow not added", f"{text} The reviewer says: {last.rejection}", revision=last)
    else:
        notices.tell([plan.asker], "Workflow not added", text)
