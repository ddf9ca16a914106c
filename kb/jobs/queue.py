"""Jobs: a row in PostgreSQL and an idempotent function, so that losing the broker or a worker loses nothing."""

import logging
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from kb.errors import Busy, Problem
from kb.jobs import broker, heartbeat, queues
from kb.jobs.heartbeat import LEASE as LEASE
from kb.jobs.heartbeat import Progress as Progress
from kb.jobs.models import Job

MOST_ATTEMPTS = 3
IN_LINE = timedelta(minutes=15)
UNFINISHED = (Job.State.WAITING, Job.State.RUNNING)
UNEXPECTED = "An unexpected error stopped this work. The server's log has the cause."

log = logging.getLogger(__name__)
_functions: dict[str, Callable[..., None]] = {}


class Postponed(Exception):
    def __init__(self, after: Job) -> None:
        self.after = after


def register(name: str, function: Callable[..., None]) -> None:
    """`function(progress=..., **arguments)` may run more than once. A Problem, but for Busy, fails the job for good."""
    _functions[name] = function


def no_progress(stage: str, percent: int) -> None:
    """For work that is done inline, where nobody watches."""


def enqueue(name: str, **arguments: int | str) -> Job:
    job = Job.objects.create(name=name, arguments=arguments, lease_until=timezone.now() + LEASE)
    transaction.on_commit(partial(_send, job))
    return job


def run(job_id: int) -> None:
    now = timezone.now()
    row = Job.objects.filter(pk=job_id)
    free = Q(state=Job.State.WAITING) | Q(state=Job.State.RUNNING, lease_until__lt=now)
    claim = row.filter(free, attempts__lt=MOST_ATTEMPTS)
    if not claim.update(state=Job.State.RUNNING, attempts=F("attempts") + 1, lease_until=now + LEASE):
        return
    job = row.get()
    _attempt(job, row.filter(attempts=job.attempts))
    # Also by this job itself, in case what it stepped aside for has finished meanwhile.
    released = Job.objects.filter(Q(after=job) | Q(pk=job_id, after__isnull=False), state=Job.State.WAITING)
    for each in released.exclude(after__state__in=UNFINISHED):
        if Job.objects.filter(pk=each.pk, after=each.after_id).update(after=None):
            _send(each)


def run_first(job_id: int) -> None:
    """For a job that needs another. If that is for another queue, the caller ends here and is run again after it."""
    job = Job.objects.get(pk=job_id)
    if job.state in UNFINISHED and not queues.is_served_here(job.name):
        raise Postponed(job)
    run(job_id)


def requeue_stale() -> None:
    now, unfinished = timezone.now(), Job.objects.filter(state__in=UNFINISHED)
    gave_up = f"The worker stopped during this work {MOST_ATTEMPTS} times."
    unfinished.filter(lease_until__lt=now, attempts__gte=MOST_ATTEMPTS).update(state=Job.State.FAILED, error=gave_up)
    due = unfinished.exclude(after__state__in=UNFINISHED)
    waiting = Counter(map(queues.queue_of, due.filter(state=Job.State.WAITING).values_list("name", flat=True)))
    # Sending a long line again each minute would bury it in copies, so one that the broker has is left for longer.
    whole = {queue for queue, count in waiting.items() if broker.length(queue) >= count}
    for job in due.filter(lease_until__lt=now).order_by("pk"):
        if not job.attempts and queues.queue_of(job.name) in whole and now - job.lease_until < IN_LINE:
            continue
        lost = Job.objects.filter(pk=job.pk, state=job.state, lease_until=job.lease_until)
        if lost.update(state=Job.State.WAITING, lease_until=timezone.now() + LEASE):
            _send(job)


def _attempt(job: Job, row: QuerySet[Job]) -> None:
    try:
        with heartbeat.beating(row) as progress:
            _functions[job.name](progress=progress, **job.arguments)
    except Postponed as postponed:
        row.update(state=Job.State.WAITING, attempts=job.attempts - 1, after=postponed.after)
    except Busy as busy:
        row.update(state=_after_mishap(job), error=str(busy))
    except Problem as problem:
        row.update(state=Job.State.FAILED, error=str(problem))
    except Exception:
        log.exception("Job %s (%s) failed", job.pk, job.name)
        if connection.connection is not None and not connection.in_atomic_block and not connection.is_usable():
            connection.close()
        row.update(state=_after_mishap(job), error=UNEXPECTED)
    else:
        row.update(state=Job.State.DONE, stage="", percent=100, error="")


def _after_mishap(job: Job) -> Job.State:
    return Job.State.WAITING if job.attempts < MOST_ATTEMPTS else Job.State.FAILED


def _send(job: Job) -> None:
    broker.send(job.pk, job.name)
