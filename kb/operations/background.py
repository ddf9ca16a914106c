"""Whether background work is being done."""

from django.conf import settings
from django.db.models import Min
from django.utils import timezone

from kb.jobs.models import Job
from kb.operations import pulses


def roles() -> list[str]:
    """A worker for each queue, and the scheduler."""
    queues = getattr(settings, "CELERY_TASK_QUEUES", None) or ["celery"]
    return [*(pulses.worker_of(getattr(queue, "name", str(queue))) for queue in queues), pulses.SCHEDULER]


def longest_wait() -> float:
    """In seconds, of the jobs that no worker has taken."""
    oldest = Job.objects.filter(state=Job.State.WAITING).aggregate(at=Min("created_at"))["at"]
    return float((timezone.now() - oldest).total_seconds()) if oldest else 0
