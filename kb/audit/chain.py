"""The audit log: two chains, of changes and of answers. Each event's hash covers the event and the hash before it."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC
from typing import NamedTuple, TypeVar

from django.db import connection, models, transaction
from django.utils import timezone

from kb.audit.models import AnswerEvent, Event, Happening, Head, Link
from kb.errors import Invalid, Problem

CHAIN_LOCK = 0x6B62_0001
ANSWERS_LOCK = 0x6B62_0A01

Detail = int | str | bool | list[int] | list[str] | None
L = TypeVar("L", bound=Link)


class Mark(NamedTuple):
    """A place in a chain. Its hash vouches for everything up to there."""

    number: int = 0
    hash: str = ""


class Altered(Problem):
    def __init__(self, finding: str) -> None:
        super().__init__(f"The audit log was altered: {finding}.")


def lock() -> None:
    """Hold the end of the chain of changes until the transaction ends.

    Every state change takes this before any row lock, so no two of them can deadlock.
    """
    _lock(CHAIN_LOCK)


def record(happening: Happening, *, actor: models.Model, subject: models.Model, **details: Detail) -> Event:
    """Append an event. `details` may hold ids, codes and hashes, never anybody's words or name."""
    lock()
    return _append(Event, happening, actor, subject, details)


def record_answer(*, actor: models.Model, subject: models.Model, **details: Detail) -> AnswerEvent:
    """Append to the chain of answers. This must come last in its transaction, and never within a change.

    Whoever holds this chain's lock then waits for nothing else, so it is held briefly and cannot be part of a deadlock.
    """
    # Deferred foreign keys take row locks, which must not be waited for with the chain in hand.
    connection.check_constraints()
    _lock(ANSWERS_LOCK)
    return _append(AnswerEvent, Happening.ANSWERED, actor, subject, details)


def head() -> str:
    """Where both chains end now, as one word to keep elsewhere."""
    return "/".join(f"{mark.number}:{mark.hash}" for mark in (_end(Event), _end(AnswerEvent)))


def read_head(text: str) -> tuple[Mark, Mark]:
    """The marks, in the chain of changes and in that of answers, that `head` wrote."""
    found = [re.fullmatch(r"0:|[1-9][0-9]{0,17}:[0-9a-f]{64}", each) for each in text.strip().split("/")]
    marks = [Mark(int(number), digest) for each in found if each for number, digest in [each[0].split(":")]]
    if len(found) != 2 or len(marks) != 2:
        raise Invalid("head", "Give the whole line that `kb audit head` printed.")
    return marks[0], marks[1]


@contextmanager
def snapshot() -> Iterator[None]:
    """All reads within see one moment, so that a check can run beside writers."""
    outermost = not connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if outermost:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield


def verify() -> int:
    """The number of events in the chain of changes, all of them sound. Raises at the first that is not."""
    with snapshot():
        return sum(1 for _ in checked(Event))


def checked(chain: type[L], kept: Sequence[Mark] = ()) -> Iterator[L]:
    """Each link in turn, once it is found sound. The chain must pass through its own head and each kept mark."""
    marks = [*kept, *(Mark(*row) for row in _own_head(chain))]
    previous, count = "", 0
    for count, event in enumerate(chain._default_manager.order_by("number").iterator(), 1):
        if event.number != count:
            raise Altered(f"{chain.noun} {count} is missing")
        if event.hash != _hash(event, previous):
            raise Altered(f"{chain.noun} {count} does not match its hash")
        if any(mark.number == count and mark.hash != event.hash for mark in marks):
            raise Altered(f"{chain.noun} {count} does not match the head, so it or an earlier one was rewritten")
        previous = event.hash
        yield event
    if (last := max(marks, default=Mark()).number) > count:
        raise Altered(f"{chain.noun} {count + 1} is missing, and the log once ran to {chain.noun} {last}")


def _lock(key: int) -> None:
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("An event belongs in the transaction of its change.")
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [key])


def _own_head(chain: type[Link]) -> "models.QuerySet[Head, tuple[int, str]]":
    return Head.objects.filter(chain=chain._meta.db_table).values_list("number", "hash")


def _end(chain: type[Link]) -> Mark:
    """If the last links were removed, this is still where they ended, so that new ones do not cover the gap."""
    table = chain._meta.db_table
    with connection.cursor() as cursor:
        # Every other writer waits while this runs, and the ORM takes longer to build it than the database to answer.
        cursor.execute(
            f"(SELECT number, hash FROM {table} ORDER BY number DESC LIMIT 1)"
            " UNION ALL SELECT number, hash FROM audit_head WHERE chain = %s",
            [table],
        )
        return max((Mark(*row) for row in cursor.fetchall()), default=Mark())


def _append(
    chain: type[L], happening: Happening, actor: models.Model, subject: models.Model, details: dict[str, Detail]
) -> L:
    end = _end(chain)
    event = chain(
        number=end.number + 1,
        at=timezone.now(),
        happening=happening,
        actor_id=actor.pk,
        subject_type=subject._meta.label_lower,
        subject_id=str(subject.pk),
        details=details,
    )
    event.hash = _hash(event, end.hash)
    event.save(force_insert=True)
    return event


def _hash(event: Link, previous: str) -> str:
    at = event.at.astimezone(UTC).isoformat()
    fields = [previous, event.number, at, event.happening, event.actor_id, event.subject_type, event.subject_id]
    return hashlib.sha256(json.dumps([*fields, event.details], sort_keys=True).encode()).hexdigest()
