"""Workers and the scheduler say in Valkey that they are alive, from a thread, so that a long job does not hide it."""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress

import redis

from kb.operations.valkey import valkey

EVERY, LASTS = 5, 20  # in seconds
SCHEDULER = "scheduler"


def worker_of(queue: str) -> str:
    return f"worker:{queue}"


def send(roles: Iterable[str]) -> None:
    with suppress(redis.RedisError):
        for role in roles:
            valkey().set(f"kb:pulse:{role}", 1, ex=LASTS)


def keep_sending(roles: list[str]) -> None:
    def repeat() -> None:
        while True:
            send(roles)
            time.sleep(EVERY)

    threading.Thread(target=repeat, name="pulse", daemon=True).start()


def is_alive(role: str) -> bool:
    """Raises RedisError."""
    return bool(valkey().exists(f"kb:pulse:{role}"))
