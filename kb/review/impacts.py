"""What approval requires of a revision's impact preview. The quality package measures it, and registers how."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from django.db import transaction

from kb.errors import Problem
from kb.jobs.models import Job
from kb.jobs.queue import enqueue
from kb.review.models import Impact, Revision

JOB = "preview_impact"
AGAIN = "Open the revision and choose “Run the preview”."


@dataclass(frozen=True)
class Gauge:
    # Whether an agent that the revision could affect has stored cases.
    is_needed: Callable[[Revision], bool]
    # How many of today's cases a finished preview found broken, or None if it is out of date.
    still_broken: Callable[[Revision, Impact], int | None]


class Stand(StrEnum):
    MISSING = "missing"
    RUNNING = "running"
    FAILED = "failed"
    OUTDATED = "outdated"
    READY = "ready"


@dataclass(frozen=True)
class Status:
    stand: Stand
    impact: Impact | None = None
    broken: int = 0


_gauges: list[Gauge] = []


def register(gauge: Gauge) -> None:
    _gauges[:] = [gauge]


def is_needed(revision: Revision) -> bool:
    return _gauges[0].is_needed(revision)


def request(revision: Revision) -> None:
    """Called when a revision is submitted. Where no case is at stake, the preview waits until someone looks."""
    if is_needed(revision):
        start(revision)


@transaction.atomic
def start(revision: Revision) -> None:
    """Drops any earlier result. A preview of the same content that is under way is left to finish."""
    Impact.objects.get_or_create(revision_id=revision.pk, defaults={"content_hash": revision.content_hash})
    impact = Impact.objects.select_for_update().get(pk=revision.pk)
    if impact.content_hash == revision.content_hash and _is_running(impact):
        return
    impact.content_hash, impact.broken_cases, impact.report, impact.measured_at = revision.content_hash, None, {}, None
    impact.job = enqueue(JOB, revision_id=revision.pk, content_hash=revision.content_hash)
    impact.save()


def status_of(revision: Revision) -> Status:
    impact = Impact.objects.filter(pk=revision.pk, content_hash=revision.content_hash).select_related("job").first()
    if impact is None:
        return Status(Stand.MISSING)
    if impact.broken_cases is None:
        return Status(Stand.RUNNING if _is_running(impact) else Stand.FAILED, impact)
    broken = _gauges[0].still_broken(revision, impact)
    return Status(Stand.OUTDATED, impact) if broken is None else Status(Stand.READY, impact, broken)


def broken_cases(revision: Revision) -> int:
    """How many stored cases publishing it would break. Raises Problem if it could break some and that is not known."""
    if not is_needed(revision):
        return 0
    status = status_of(revision)
    if status.stand == Stand.READY:
        return status.broken
    raise Problem(
        {
            Stand.MISSING: f"This could break stored cases, and its impact preview has not been run. {AGAIN}",
            Stand.RUNNING: "Its impact preview is still running. Approve it when that has finished.",
            Stand.FAILED: f"Its impact preview failed, so nobody knows if it breaks stored cases. {AGAIN}",
            Stand.OUTDATED: f"Stored cases or what is published changed after its impact preview ran. {AGAIN}",
        }[status.stand]
    )


def _is_running(impact: Impact) -> bool:
    unfinished = impact.job is not None and impact.job.state in (Job.State.WAITING, Job.State.RUNNING)
    return unfinished and impact.broken_cases is None
