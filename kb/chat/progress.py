"""The stage that a question has reached, kept in Valkey so that any web process can tell the page that waits.

Only a stage's name is ever kept. If Valkey is down, the question is answered without progress.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import redis

from kb.accounts.models import User
from kb.operations.valkey import valkey

STAGES = {
    "screen": "Reading your question…",
    "understand": "Working out what you are asking…",
    "candidates": "Looking for an approved answer…",
    "plan": "Choosing how to answer…",
    "check": "Checking the choice against your question…",
    "run": "Preparing and checking the answer…",
}
KEPT_SECONDS = 300
_TICKET = re.compile("[0-9a-f]{32}")


@contextmanager
def reporting(asker: User, ticket: str) -> Iterator[Callable[[str], None]]:
    """`ticket` is the page's own name for the question. With none, nothing is kept."""
    key = _key(asker, ticket)

    def reached(stage: str) -> None:
        nonlocal key
        try:
            if key and stage in STAGES:
                valkey().set(key, stage, ex=KEPT_SECONDS)
        except redis.RedisError:
            key = ""

    try:
        yield reached
    finally:
        if key:
            with suppress(redis.RedisError):
                valkey().delete(key)


def stage_of(asker: User, ticket: str) -> str:
    """In words for the asker. Empty before the question arrives and once it is answered."""
    with suppress(redis.RedisError):
        if key := _key(asker, ticket):
            return STAGES.get(str(valkey().get(key)), "")
    return ""


def _key(asker: User, ticket: str) -> str:
    return f"kb:stage:{asker.pk}:{ticket}" if _TICKET.fullmatch(ticket) else ""
