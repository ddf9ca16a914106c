"""Approved questions to show an asker who has not asked yet."""

from itertools import chain, zip_longest

from kb.planner.reply import Option
from kb.planner.stock import stock_of
from kb.review import kinds
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.switches.state import agent_is_stopped


def examples(scope: Scope, most: int = 6) -> list[Option]:
    """Some of each kind, spread over the bundle. An item's title is its first phrasing."""
    if agent_is_stopped(scope.agent.slug):
        return []
    stock = stock_of(scope)
    by_kind = [_spread(sorted(ids), most) for ids in (stock.answers, stock.templates, stock.workflows)]
    ids = [pk for pk in chain.from_iterable(zip_longest(*by_kind)) if pk][:most]
    revisions = Revision.objects.filter(pk__in=ids).select_related("item").order_by("pk")
    options = [Option(each.item.kind, each.item.key, each.title, each.pk) for each in revisions]
    return sorted(options, key=lambda option: kinds.ORDER.index(option.kind))


def _spread(ids: list[int], most: int) -> list[int]:
    return ids[:: max(1, len(ids) // most)][:most]
