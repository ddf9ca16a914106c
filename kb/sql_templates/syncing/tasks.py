"""What Celery knows of syncing."""

from celery import shared_task

from kb.sql_templates.syncing import resync


@shared_task(name="kb.queue_due_syncs", ignore_result=True)
def queue_due_syncs() -> None:
    resync.queue_due()
