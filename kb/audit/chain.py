"""The audit log: each event's hash covers the event and the hash before it."""

import hashlib
import json
from datetime import UTC

from django.db import connection, models, transaction
from django.utils import timezone

from kb.audit.models import Event, Happening
from kb.errors import Problem

CHAIN_LOCK = 0x6B62_0001

Detail = int | str | bool | list[int] | list[str] | None


def lock() -> None:
    """Hold the end of the chain until the transaction ends.

    Every state change takes this before any row lock, so no two of them can deadlock.
    """
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("An event belongs in the transaction of its change.")
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [CHAIN_LOCK])


def record(happening: Happening, *, actor: models.Model, subject: models.Model, **details: Detail) -> Event:
    """Append an event. `details` may hold ids, codes and hashes, never anybody's words or name."""
    lock()
    last = Event.objects.order_by("number").last()
    event = Event(
        number=last.number + 1 if last else 1,
        at=timezone.now(),
        happening=happening,
        actor_id=actor.pk,
        subject_type=subject._meta.label_lower,
        subject_id=str(subject.pk),
        details=details,
    )
    event.hash = _hash(event, last.hash if last else "")
    event.save(force_insert=True)
    return event


def verify() -> int:
    """The number of events, all of them sound. Raises at the first that is not."""
    previous, count = "", 0
    for count, event in enumerate(Event.objects.order_by("number").iterator(), 1):
        if event.number != count:
            raise Problem(f"The audit log was altered: event {count} is missing.")
        if event.hash != _hash(event, previous):
            raise Problem(f"The audit log was altered: event {count} does not match its hash.")
        previous = event.hash
    return count


def _hash(event: Event, previous: str) -> str:
    at = event.at.astimezone(UTC).isoformat()
    fields = [previous, event.number, at, event.happening, event.actor_id, event.subject_type, event.subject_id]
    return hashlib.sha256(json.dumps([*fields, event.details], sort_keys=True).encode()).hexdigest()
