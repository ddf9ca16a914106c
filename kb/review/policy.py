"""Who must approve a revision: the rules of the agents that rest on its item, and single-person mode."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from kb.accounts.models import Role, User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.errors import Forbidden
from kb.review import kinds
from kb.review.models import Approval, Dependency, Policy, Revision

# The fields of an agent's settings that hold its rules. One that has its default is not stored.
FIELDS = ("approver_groups", "approvals", "review_here")


@dataclass(frozen=True)
class Rules:
    """The strictest reading of every agent's rules."""

    # An approver belongs to at least one group of each set.
    groups: tuple[frozenset[str], ...] = ()
    approvals: int = 1
    review_here: bool = False

    @property
    def allow_own_approval(self) -> bool:
        return self.approvals == 1 and not self.review_here

    def admit(self, user: User) -> bool:
        held = set(user.groups.values_list("name", flat=True)) if self.groups else set()
        return all(held & each for each in self.groups)

    def are_met_by(self, approvals: list[Approval]) -> bool:
        sound = [each for each in approvals if self.admit(each.by) and (self.allow_own_approval or not each.own)]
        return len(sound) >= self.approvals


def rules_for(revision: Revision) -> Rules:
    """Published settings decide, so a change that relaxes an agent's rules must itself meet them."""
    agents = Revision.objects.of(kinds.AGENT).last_published().filter(content__has_any_keys=FIELDS)
    if not agents.exists():
        return Rules()
    resting = Q(bundle__items__overlap=_with_dependants(revision.item_id))
    agents = agents.filter(resting | Q(item__key__in=revision.joins) | Q(item=revision.item_id))
    rows = list(agents.values_list(*(f"content__{name}" for name in FIELDS)))
    return Rules(
        groups=tuple(frozenset(groups) for groups, _, _ in rows if groups),
        approvals=max((approvals or 1 for _, approvals, _ in rows), default=1),
        review_here=any(here for _, _, here in rows),
    )


def single_person() -> bool:
    return Policy.objects.filter(single_person=True).exists()


@transaction.atomic
def set_single_person(on: bool, *, actor: User) -> None:
    if not actor.has_role(Role.ADMIN):
        raise Forbidden("Only an admin can turn single-person mode on or off.")
    lock()
    if on != single_person():
        policy, _ = Policy.objects.update_or_create(pk=1, defaults={"single_person": on})
        record(Happening.POLICY_SET, actor=actor, subject=policy, single_person=on)


def _with_dependants(item_id: int) -> list[int]:
    """A source is in use by whichever agent has its template, and so on up."""
    found = latest = {item_id}
    while latest:
        resting = Dependency.objects.filter(on__in=latest, revision__in=Revision.objects.last_published())
        latest = set(resting.values_list("revision__item", flat=True)) - found
        found = found | latest
    return list(found)
