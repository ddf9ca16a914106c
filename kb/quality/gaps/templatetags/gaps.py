from django import template

from kb.planner.models import Turn
from kb.quality.gaps.chat import Standing, standings

register = template.Library()


@register.simple_tag(takes_context=True)
def standing_of(context: template.RequestContext, turn: Turn) -> Standing:
    """The first turn of a page reads for all of them."""
    known = vars(context.request).setdefault("gap_standings", {})
    if turn.pk not in known:
        known |= standings(context["user"], context["agent"].slug, turn.conversation_id)
    return known.get(turn.pk) or Standing()
