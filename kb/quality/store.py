"""An agent's stored cases: who sees them, and adding and removing them."""

from collections import Counter
from collections.abc import Mapping

from django.db import transaction
from django.db.models import Func, QuerySet

from kb.accounts.actions import named
from kb.accounts.models import Role, User
from kb.audit import chain
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid, Problem
from kb.quality.cases import Case, item_of
from kb.quality.models import StoredCase
from kb.review.agents import Agent
from kb.review.models import Bundle, Item, Revision, RevisionQuerySet

TESTERS = (Role.AUTHOR, Role.REVIEWER, Role.ANALYST, Role.ADMIN)


def nameable(viewer: User) -> RevisionQuerySet:
    """The last published revision of each item that the viewer may see."""
    return Revision.objects.visible_to(viewer).last_published()


def bundled(agent: Agent) -> QuerySet[Item]:
    bundle = Bundle.objects.filter(revision=agent.revision_id)
    return Item.objects.filter(pk__in=bundle.values(item=Func("items", function="unnest")))


def cases_for(viewer: User, agent: Agent) -> QuerySet[StoredCase]:
    """Without those that name an item which is hidden from the viewer, or that might tell of one."""
    hidden = Revision.objects.last_published().exclude(pk__in=nameable(viewer).values("pk")).values("item")
    cases = StoredCase.objects.filter(agent=agent.item_id).exclude(items__in=hidden).order_by("pk")
    return cases.filter(guarded=False) if bundled(agent).filter(pk__in=hidden).exists() else cases


def may_remove(stored: StoredCase, actor: User) -> bool:
    """An author cannot clear the way for their own change by removing someone else's case."""
    return actor.has_role(Role.REVIEWER, Role.ADMIN) or (stored.added_by_id == actor.pk and actor.has_role(*TESTERS))


@transaction.atomic
def add_case(agent: Agent, case: Case, *, actor: User) -> StoredCase:
    chain.lock()
    if not actor.has_role(*TESTERS):
        raise Forbidden("Your roles do not let you add cases.")
    if case.user:
        try:
            named(case.user)
        except Problem as problem:
            raise Invalid("user", str(problem)) from None
    items = _items(case, actor)
    if StoredCase.objects.filter(agent=agent.item_id, name=case.name).exists():
        raise Invalid("question", "This agent already has this case.")
    guarded = bool(case.forbid) or any(item_of(step)[1] is None for step in [*case.expect, *case.tolerate])
    stored = StoredCase.objects.create(
        agent_id=agent.item_id, name=case.name, content=case.stored(), guarded=guarded, added_by=actor
    )
    stored.items.set(items)
    chain.record(Happening.CASE_ADDED, actor=actor, subject=stored.agent, case=stored.pk, items=sorted(items))
    return stored


@transaction.atomic
def remove_case(agent: Agent, case_id: int, *, actor: User) -> None:
    chain.lock()
    stored = cases_for(actor, agent).filter(pk=case_id).first()
    if stored is None:
        raise Problem("This agent has no such case. Someone may have removed it already.")
    if not may_remove(stored, actor):
        raise Forbidden("Only a reviewer, an admin or whoever added a case can remove it.")
    chain.record(Happening.CASE_REMOVED, actor=actor, subject=stored.agent, case=stored.pk)
    stored.delete()


@transaction.atomic
def load_cases(agent: Agent, cases: Mapping[str, Case], *, actor: User) -> Counter[str]:
    """All or nothing. A case replaces the stored one with its id. Counts the added, replaced and unchanged."""
    chain.lock()
    existing = {stored.name: stored for stored in cases_for(actor, agent)}
    outcomes: Counter[str] = Counter()
    for place, case in cases.items():
        stored = existing.get(case.name)
        if stored and stored.content == case.stored():
            outcomes["unchanged"] += 1
            continue
        try:
            if stored:
                remove_case(agent, stored.pk, actor=actor)
            add_case(agent, case, actor=actor)
        except Problem as problem:
            raise Problem(f"{place}: {problem}") from None
        outcomes["replaced" if stored else "added"] += 1
    return outcomes


def _items(case: Case, actor: User) -> set[int]:
    items = set()
    for field, steps in (("expect", case.expect), ("tolerate", case.tolerate)):
        for number, (kind, key) in enumerate(map(item_of, steps)):
            if key is None:
                continue
            item = nameable(actor).of(kind, key).values_list("item", flat=True).first()
            if item is None:
                raise Invalid(f"{field}.{number}", f"No {kind} item {key!r} has been published.")
            items.add(item)
    return items
