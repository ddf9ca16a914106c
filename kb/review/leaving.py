"""Whether an item's text may go to the chat model for work that is not a question, and so has no one agent."""

from collections.abc import Collection

from django.db.models import Q

from kb.accounts.models import SENSITIVITIES
from kb.language import chat
from kb.review import kinds
from kb.review.models import OPEN, Dependency, Item, Revision, RevisionQuerySet


def may_leave(revision: Revision, joins: Collection[str] = ()) -> bool:
    """`joins` are agents that the result of the work is meant for.

    A restriction holds from when it is drafted, and is lifted only when that is published.
    """
    if not chat.enabled():
        return False
    levels = _standing().filter(item=revision.item_id).values_list("sensitivity", flat=True)
    # Only documents are graded.
    own = revision.sensitivity if revision.item.kind == kinds.DOCUMENT else SENSITIVITIES.index("internal")
    return chat.may_send(max([own, *levels])) and not _is_barred(revision, joins)


def _standing() -> RevisionQuerySet:
    published = Revision.objects.last_published().values("pk")
    return Revision.objects.filter(Q(state__in=OPEN) | Q(schedule__isnull=False) | Q(pk__in=published))


def _is_barred(revision: Revision, joins: Collection[str]) -> bool:
    agents = list(_standing().of(kinds.AGENT).filter(content__outside_models=False).values_list("item__key", "content"))
    if not agents:
        return False
    items = _with_dependants(revision.item_id)
    keys = set(Item.objects.filter(pk__in=items).values_list("kind", "key"))
    waiting = _standing().filter(Q(state__in=OPEN) | Q(schedule__isnull=False), item__in=items)
    joining = {*joins, *(slug for slugs in waiting.values_list("joins", flat=True) for slug in slugs)}
    return any(
        slug in joining
        or any((kind, key) in keys for kind, listed in content.get("bundle", {}).items() for key in listed)
        for slug, content in agents
    )


def _with_dependants(item_id: int) -> set[int]:
    """An agent holds the source of its templates and the evidence for its answers, in its bundle or not."""
    reached: set[int] = set()
    found = {item_id}
    while found:
        reached |= found
        dependencies = Dependency.objects.filter(on__in=found, revision__in=_standing())
        found = set(dependencies.values_list("revision__item", flat=True)) - reached
    return reached
