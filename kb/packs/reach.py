"""The items that an agent's answers rest on."""

from kb.review.agents import AgentSettings
from kb.review.models import Dependency, Item, Revision


def items_bundled(settings: AgentSettings) -> set[int]:
    return {
        pk
        for kind, keys in settings.bundle.items()
        for pk in Item.objects.filter(kind=kind, key__in=keys).values_list("pk", flat=True)
    }


def items_reached(settings: AgentSettings) -> set[int]:
    """The bundle, and whatever its published revisions depend on, in the bundle or not."""
    reached: set[int] = set()
    found = items_bundled(settings)
    while found:
        reached |= found
        dependencies = Dependency.objects.filter(revision__in=Revision.objects.live().filter(item__in=found))
        found = set(dependencies.values_list("on", flat=True)) - reached
    return reached
