from celery import shared_task

from kb.records import erasing


@shared_task(name="kb.apply_retention", ignore_result=True)
def apply_retention() -> None:
    erasing.apply_retention()
