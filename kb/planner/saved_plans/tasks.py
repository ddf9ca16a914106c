"""What Celery knows of saved plans."""

from celery import shared_task

from kb.planner.saved_plans import outcomes


@shared_task(name="kb.tell_of_workflows", ignore_result=True)
def tell_of_workflows() -> None:
    outcomes.tell_askers()
