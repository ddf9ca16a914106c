from uuid import UUID

from django import template

from kb.planner.models import Turn
from kb.planner.saved_plans.models import SavedPlan
from kb.planner.saved_plans.outcomes import Fate, fates
from kb.review.scope import scope_for

register = template.Library()


@register.simple_tag(takes_context=True)
def fate_of(context: template.RequestContext, turn: Turn) -> Fate | None:
    """None if the turn's plan was not saved. The first turn of a page reads for all of them."""
    known: dict[UUID, dict[UUID | None, Fate]] = vars(context.request).setdefault("plan_fates", {})
    if turn.conversation_id not in known:
        plans = list(SavedPlan.objects.filter(turn__conversation=turn.conversation_id))
        found = fates(scope_for(context["user"], context["agent"].slug), plans) if plans else {}
        known[turn.conversation_id] = {plan.turn_id: found[plan.workflow_id] for plan in plans}
    return known[turn.conversation_id].get(turn.pk)
