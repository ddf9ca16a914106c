"""Renews a running job's lease and shows its progress, from a connection of its own, outside the job's transaction."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone

from kb.jobs.models import Job

LEASE = timedelta(seconds=60)
EVERY = 1.0  # in seconds

Progress = Callable[[str, int], None]  # the stage's name, and the percentage done


@contextmanager
def beating(row: QuerySet[Job]) -> Iterator[Progress]:
    latest: dict[str, str | int] = {}
    stop = threading.Event()

    def beat() -> None:
        while not stop.wait(EVERY):
            try:
                row.update(lease_until=timezone.now() + LEASE, **latest)
            except Error:
                connection.close()  # the next beat connects again
        connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield lambda stage, percent: latest.update(stage=stage, percent=percent)
    finally:
        stop.set()
        thread.join()
