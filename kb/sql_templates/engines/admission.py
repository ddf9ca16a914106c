"""Keeps a source that hangs from using up the threads that other questions need. Each process counts for itself."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.conf import settings

from kb.sql_templates.failures import SourceBusy, SourceDown

LONGEST_WAIT = 1.0
REST = 15


@dataclass
class _Door:
    places: threading.Semaphore
    shut_until: float = 0
    cause: str = ""


_doors: dict[str, _Door] = {}


@contextmanager
def admitted(location: str) -> Iterator[None]:
    most = max(1, settings.KB_QUESTIONS_AT_ONCE // 2)
    door = _doors.setdefault(location, _Door(threading.Semaphore(most)))
    _require_open(door)
    if not door.places.acquire(timeout=LONGEST_WAIT):
        raise SourceBusy(f"This source has not yet answered the {most} queries that it may run at once.")
    try:
        _require_open(door)
        with _watched(door):
            yield
    finally:
        door.places.release()


def _require_open(door: _Door) -> None:
    if time.monotonic() < door.shut_until:
        raise SourceDown(f"{door.cause} It is tried again within {REST} seconds.")


@contextmanager
def _watched(door: _Door) -> Iterator[None]:
    started = time.monotonic()
    try:
        yield
    except SourceDown as failure:
        # A quick failure holds nobody up, and a corrected password should work at once.
        if time.monotonic() - started >= LONGEST_WAIT:
            door.cause, door.shut_until = failure.detail, time.monotonic() + REST
        raise
