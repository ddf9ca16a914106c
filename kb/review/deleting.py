"""Deleting what an item's revisions hold, and the holds that prevent it. The revisions' own rows stay, as a record."""

from collections.abc import Callable

from django.db import transaction
from django.utils import timezone

from kb.accounts.models import User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.review import drafting, publishing
from kb.review.models import Deletion, Hold, Revision, State
from kb.review.permissions import Action, obstacle, require

# Given the ids of deleted revisions, removes whatever one package keeps of them, in the caller's transaction.
Eraser = Callable[[list[int]], None]

_erasers: set[Eraser] = set()


def register_eraser(eraser: Eraser) -> None:
    _erasers.add(eraser)


@transaction.atomic
def delete(revision: Revision, *, actor: User, reason: str) -> None:
    """Deletes every revision of the item. It is retired first, so what depends on it is suspended."""
    revision = drafting.locked(revision, revision.content_hash)
    require(Action.DELETE, revision, actor)
    item = revision.item
    reason = publishing.given(reason, "Say why this is deleted.")
    published = item.revisions.last_published().first()
    if published and obstacle(Action.RETIRE, published, actor) is None:
        publishing.retire(published, actor=actor, reason=reason)
    if pending := item.open():
        drafting.close(pending, State.WITHDRAWN, Happening.WITHDRAWN, actor)
    ids = sorted(item.revisions.filter(deletion=None).values_list("pk", flat=True))
    # This comes before erasing: it waits for indexing that is about to commit, and undoes any that ends later.
    item.revisions.filter(pk__in=ids).update(deletion=Deletion.objects.create(by=actor, reason=reason))
    for erase in _erasers:
        erase(ids)
    record(Happening.DELETED, actor=actor, subject=item, revisions=ids)


@transaction.atomic
def place_hold(revision: Revision, *, actor: User, reason: str) -> None:
    """Keeps the whole item from being deleted. It can still be changed or retired."""
    lock()
    require(Action.HOLD, revision, actor)
    reason = publishing.given(reason, "Say why this must be kept.")
    hold = Hold.objects.create(item=revision.item, by=actor, reason=reason)
    record(Happening.HOLD_PLACED, actor=actor, subject=revision.item, hold=hold.pk)


@transaction.atomic
def release_hold(revision: Revision, *, actor: User, reason: str) -> None:
    lock()
    require(Action.RELEASE, revision, actor)
    hold = revision.item.holds.get(released_at=None)
    hold.release_reason = publishing.given(reason, "Say why this need no longer be kept.")
    hold.released_by, hold.released_at = actor, timezone.now()
    hold.save()
    record(Happening.HOLD_RELEASED, actor=actor, subject=revision.item, hold=hold.pk)
