"""What must be kept: the retention periods, legal holds, and the one test that every deletion has to pass."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from kb.accounts.models import Role, User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid, Stale
from kb.records.models import LegalHold, Retention
from kb.review import kinds
from kb.review.console.status import newest
from kb.review.models import Hold, Item, Publication, Revision, RevisionQuerySet
from kb.review.publishing import given

OVERSEERS = (Role.AUDITOR, Role.ADMIN)
MOST_DAYS = 36_500


@dataclass(frozen=True)
class Protection:
    """The turns and the receipts that nothing may delete or alter. It stays true only while the chain is locked."""

    turns: Q
    receipts: Q


def protection() -> Protection:
    holds = list(LegalHold.objects.filter(released_at=None).values_list("user", "agent"))
    if any(not user and not agent for user, agent in holds):
        return Protection(Q(pk__isnull=False), Q(pk__isnull=False))
    users, agents = [user for user, _ in holds if user], [agent for _, agent in holds if agent]
    turns = Q(conversation__asker__in=users) | Q(conversation__agent__in=agents)
    receipts = Q(asker__in=users) | Q(agent__in=agents)
    documents = Revision.objects.filter(item__in=Hold.objects.filter(released_at=None).values("item"))
    if held := list(documents.values_list("pk", flat=True)):
        turns, receipts = turns | Q(revisions__overlap=held), receipts | Q(mentions__overlap=held)
    if days := Retention.current().minimum_days:
        turns, receipts = turns | Q(asked_at__gt=days_ago(days)), receipts | Q(at__gt=days_ago(days))
    return Protection(turns, receipts)


def days_ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)


def forbid_deleting_under_hold(revision_ids: list[int]) -> None:
    """A hold on an agent covers each document that it has ever bundled, as part of what it could say."""
    holds = LegalHold.objects.filter(released_at=None, user=None)
    if holds.filter(agent=None).exists():
        raise Forbidden("Everything is under a legal hold, so nothing can be deleted until that is released.")
    items = list(Revision.objects.filter(pk__in=revision_ids).values_list("item", flat=True))
    if Publication.objects.filter(item__in=holds.values("agent"), revision__bundle__items__overlap=items).exists():
        raise Forbidden("An agent that has used this is under a legal hold, so it cannot be deleted yet.")


@transaction.atomic
def set_retention(
    *,
    actor: User,
    conversation_days: int | None = None,
    trace_days: int | None = None,
    receipt_days: int | None = None,
    minimum_days: int = 0,
) -> None:
    if not actor.has_role(Role.ADMIN):
        raise Forbidden("Only an admin can set how long records are kept.")
    if not 0 <= minimum_days <= MOST_DAYS:
        raise Invalid("minimum_days", f"Give 0 to {MOST_DAYS:,} days.")
    periods = {"conversation_days": conversation_days, "trace_days": trace_days, "receipt_days": receipt_days}
    for name, days in periods.items():
        if days is not None and not 1 <= days <= MOST_DAYS:
            raise Invalid(name, f"Give 1 to {MOST_DAYS:,} days, or leave it empty to keep them for ever.")
        if days is not None and days < minimum_days:
            raise Invalid(name, f"This is less than the minimum of {minimum_days:,} days.")
    if receipt_days and (conversation_days is None or conversation_days > receipt_days):
        raise Invalid("receipt_days", "Receipts must be kept at least as long as the conversations that they record.")
    lock()
    periods["minimum_days"] = minimum_days
    retention, _ = Retention.objects.update_or_create(pk=1, defaults=periods)
    record(Happening.POLICY_SET, actor=actor, subject=retention, **periods)


def agents_seen_by(viewer: User) -> RevisionQuerySet:
    """The newest revision of each agent, retired ones too."""
    return newest(viewer).of(kinds.AGENT).select_related("item").defer("content").order_by("title")


def holds_seen_by(viewer: User) -> QuerySet[LegalHold]:
    """Nobody learns here of a hold on themselves that someone else placed, or of one on an agent hidden from them."""
    holds = LegalHold.objects.filter(Q(agent=None) | Q(agent__in=agents_seen_by(viewer).values("item")))
    return holds.exclude(Q(user=viewer) & ~Q(by=viewer))


@transaction.atomic
def place_hold(*, actor: User, reason: str, user: User | None = None, agent: Item | None = None) -> LegalHold:
    """With neither a user nor an agent, it holds everything. Several may cover the same records."""
    _require_overseer(actor)
    if user and agent:
        raise Invalid("agent", "A hold is on a user or on an agent. Place two to cover both.")
    if agent and not agents_seen_by(actor).filter(item=agent).exists():
        raise Invalid("agent", "There is no such agent.")
    reason = given(reason, "Say why these records must be kept.")
    lock()
    hold = LegalHold.objects.create(user=user, agent=agent, by=actor, reason=reason)
    record(Happening.HOLD_PLACED, actor=actor, subject=hold)
    return hold


@transaction.atomic
def release_hold(hold: LegalHold, *, actor: User, reason: str) -> None:
    _require_overseer(actor)
    reason = given(reason, "Say why these records need no longer be kept.")
    lock()
    seen = holds_seen_by(actor).filter(pk=hold.pk)
    if not seen.exists():
        raise Forbidden("Someone else must release this hold.")
    if not seen.filter(released_at=None).update(released_by=actor, released_at=timezone.now(), release_reason=reason):
        raise Stale("This hold has already been released.")
    record(Happening.HOLD_RELEASED, actor=actor, subject=hold)


def _require_overseer(actor: User) -> None:
    if not actor.has_role(*OVERSEERS):
        raise Forbidden("Only an auditor or an admin can place or release a hold.")
