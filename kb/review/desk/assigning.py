"""Asking one reviewer to decide on a revision."""

from copy import copy

from django.db import transaction
from django.db.models import QuerySet

from kb.accounts.models import Role, User
from kb.audit.chain import record
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid, Stale
from kb.review import drafting, notices, policy
from kb.review.desk.comments import sees, takes_part
from kb.review.desk.models import Assignment
from kb.review.models import Revision, State
from kb.review.permissions import Action, obstacle


@transaction.atomic
def assign(revision: Revision, *, actor: User, seen_hash: str, to: User | None, seen_assignee: int | None) -> None:
    """`to` is None to assign it to nobody. `seen_assignee` is the id of whoever had it when the actor looked."""
    revision = drafting.locked(revision, seen_hash)
    if not (takes_part(actor, revision) and sees(actor, revision)):
        raise Forbidden("Only reviewers, admins and those who write this kind of item can assign it.")
    if revision.state != State.SUBMITTED:
        raise Forbidden("Only a revision in review can be assigned.")
    holder = assignee_of(revision)
    if holder == to:
        return
    if holder and holder.pk != seen_assignee:
        raise Stale(f"Someone assigned this to {holder} after you opened it.")
    if to is None:
        Assignment.objects.filter(revision=revision).delete()
    elif _may_decide(to, revision):
        Assignment.objects.update_or_create(revision=revision, defaults={"to": to})
    else:
        raise Invalid(
            "assignee",
            f"{to} cannot approve this. Choose a reviewer who may see it, and has not written or approved it.",
        )
    record(Happening.ASSIGNED, actor=actor, subject=revision, to=to.pk if to else None)
    if to and to != actor:
        notices.tell(
            [to], "Assigned to you", f"{actor} asks you to review revision {revision.number}.", revision=revision
        )


def assignee_of(revision: Revision) -> User | None:
    assignment = Assignment.objects.filter(revision=revision).select_related("to").first()
    return assignment.to if assignment else None


def reviewers() -> QuerySet[User]:
    return User.objects.filter(is_active=True, roles__contains=[Role.REVIEWER]).order_by("full_name", "username")


def likely_reviewers(revision: Revision) -> QuerySet[User]:
    """Those to offer, by their groups. `assign` makes the full check."""
    rules = policy.rules_for(revision)
    found = reviewers().exclude(pk__in=revision.approvals.values("by"))
    if not (rules.allow_own_approval and policy.single_person()):
        found = found.exclude(pk__in=revision.contributors.values("pk"))
    for groups in filter(None, [revision.groups, *rules.groups]):
        found = found.filter(groups__name__in=groups)
    return found.distinct()


def _may_decide(user: User, revision: Revision) -> bool:
    # A document can be assigned while it is still being read.
    ready = copy(revision)
    ready.indexed = True
    return obstacle(Action.APPROVE, ready, user) is None
