"""Jobs: a row in PostgreSQL and an idempotent function, so that losing the broker or a worker loses nothing."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from celery import current_app
from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from kb.errors import Problem
from kb.jobs.models import Job

LEASE = timedelta(seconds=60)
MOST_ATTEMPTS = 3

Progress = Callable[[str, int], None]  # the stage's name, and the percentage done

log = logging.getLogger(__name__)
_functions: dict[str, Callable[..., None]] = {}


def register(name: str, function: Callable[..., None]) -> None:
    """`function(progress=..., **arguments)` may run more than once. A Problem that it raises fails the job for good."""
    _functions[name] = function


def no_progress(stage: str, percent: int) -> None:
    """For work that is done inline, where nobody watches."""


def enqueue(name: str, **arguments: int | str) -> Job:
    job = Job.objects.create(name=name, arguments=arguments, lease_until=timezone.now() + LEASE)
    transaction.on_commit(partial(_send, job.pk))
    return job


def run(job_id: int) -> None:
    now = timezone.now()
    row = Job.objects.filter(pk=job_id)
    free = Q(state=Job.State.WAITING) | Q(state=Job.State.RUNNING, lease_until__lt=now)
    claim = row.filter(free, attempts__lt=MOST_ATTEMPTS)
    if not claim.update(state=Job.State.RUNNING, attempts=F("attempts") + 1, lease_until=now + LEASE):
        return
    job = row.get()
    row = row.filter(attempts=job.attempts)
    try:
        with _heartbeat(row) as progress:
            _functions[job.name](progress=progress, **job.arguments)
    except Problem as problem:
        row.update(state=Job.State.FAILED, error=str(problem))
    except Exception:
        log.exception("Job %s (%s) failed", job.pk, job.name)
        state = Job.State.WAITING if job.attempts < MOST_ATTEMPTS else Job.State.FAILED
        row.update(state=state, error="An unexpected error stopped this work. The server's log has the cause.")
    else:
        row.update(state=Job.State.DONE, stage="", percent=100, error="")


def requeue_stale() -> None:
    stale = Job.objects.filter(state__in=[Job.State.WAITING, Job.State.RUNNING], lease_until__lt=timezone.now())
    gave_up = f"The worker stopped during this work {MOST_ATTEMPTS} times."
    stale.filter(attempts__gte=MOST_ATTEMPTS).update(state=Job.State.FAILED, error=gave_up)
    for job_id in stale.values_list("pk", flat=True):
        if stale.filter(pk=job_id).update(state=Job.State.WAITING, lease_until=timezone.now() + LEASE):
            _send(job_id)


def _send(job_id: int) -> None:
    try:
        current_app.send_task("kb.run_job", [job_id], retry=False)
    except Exception as error:
        log.warning("The broker did not take job %s (%s). It will be sent again.", job_id, error)


@contextmanager
def _heartbeat(row: QuerySet[Job]) -> Iterator[Progress]:
    """Renews the lease and shows progress from a connection of its own, outside the job's transaction."""
    latest: dict[str, str | int] = {}
    stop = threading.Event()

    def beat() -> None:
        try:
            while not stop.wait(1):
                row.update(lease_until=timezone.now() + LEASE, **latest)
        finally:
            connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield lambda stage, percent: latest.update(stage=stage, percent=percent)
    finally:
        stop.set()
        thread.join()
