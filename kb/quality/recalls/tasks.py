from celery import shared_task

from kb.quality.recalls import recalling


@shared_task(name="kb.tell_latecomers", ignore_result=True)
def tell_latecomers() -> None:
    recalling.tell_latecomers()
