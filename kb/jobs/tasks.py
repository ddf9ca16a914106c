"""What Celery knows of jobs."""

from celery import shared_task

from kb.jobs import queue


@shared_task(name="kb.run_job", ignore_result=True)
def run_job(job_id: int) -> None:
    queue.run(job_id)


@shared_task(name="kb.requeue_stale_jobs", ignore_result=True)
def requeue_stale_jobs() -> None:
    queue.requeue_stale()
