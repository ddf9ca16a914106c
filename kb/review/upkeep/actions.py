"""Naming an item's owner and review interval, and confirming that it is still right."""

from django.db import transaction

from kb.accounts.models import Role, User
from kb.audit.chain import record
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid
from kb.review import drafting, notices
from kb.review.models import Revision
from kb.review.upkeep.models import Charge, Confirmation
from kb.review.upkeep.owners import able, owners

LONGEST_INTERVAL = 3650


@transaction.atomic
def set_charge(revision: Revision, *, actor: User, owner: User | None, interval_days: int | None) -> None:
    """For the whole item. With no owner named, the author answers for it."""
    revision = drafting.locked(revision, revision.content_hash)
    if reason := obstacle_to_setting(revision, actor):
        raise Forbidden(reason)
    if owner and not able(revision).filter(pk=owner.pk).exists():
        raise Invalid("owner", "Choose an active writer or reviewer who may read this item.")
    if interval_days is not None and not 1 <= interval_days <= LONGEST_INTERVAL:
        raise Invalid("interval_days", f"Give 1 to {LONGEST_INTERVAL:,} days, or nothing for no regular review.")
    charge, _ = Charge.objects.get_or_create(item=revision.item)
    if (charge.owner, charge.interval_days) == (owner, interval_days):
        return
    if owner and owner not in (charge.owner, actor):
        notices.tell([owner], "Now yours", f"{actor} made you its owner.", revision=revision)
    charge.owner, charge.interval_days = owner, interval_days
    charge.save()
    record(Happening.UPKEEP_SET, actor=actor, subject=revision, owner=charge.owner_id, interval_days=interval_days)


@transaction.atomic
def confirm(revision: Revision, *, actor: User, seen_hash: str) -> None:
    """Starts the review interval again. It moves no date that was approved as part of the content."""
    revision = drafting.locked(revision, seen_hash)
    if reason := obstacle_to_confirming(revision, actor):
        raise Forbidden(reason)
    Confirmation.objects.create(revision=revision, by=actor)
    record(Happening.CONFIRMED, actor=actor, subject=revision, content_hash=revision.content_hash)


def obstacle_to_setting(revision: Revision, actor: User) -> str | None:
    may_read = Revision.objects.visible_to(actor).filter(pk=revision.pk).exists()
    if not (may_read and actor.has_role(*revision.kind.writers, Role.REVIEWER, Role.ADMIN)):
        return "Only a writer, a reviewer or an admin who may read this item can set its owner and review interval."
    return "This item has been deleted." if revision.deletion_id else None


def obstacle_to_confirming(revision: Revision, actor: User) -> str | None:
    if not Revision.objects.live().visible_to(actor).filter(pk=revision.pk).exists():
        return "Only the published revision can be confirmed."
    if actor.is_operator or not (actor.has_role(Role.REVIEWER) or actor in owners(revision)):
        return "Only its owner or a reviewer can confirm an item."
    return None
