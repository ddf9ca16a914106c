"""What Celery knows of connectors."""

from celery import shared_task

from kb.connectors import actions


@shared_task(name="kb.queue_due_connectors", ignore_result=True)
def queue_due_connectors() -> None:
    actions.queue_due()
