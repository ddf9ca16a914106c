"""What Celery knows of upkeep."""

from contextlib import ExitStack

from celery import shared_task
from django.utils import timezone

from kb.accounts.models import User
from kb.review import publishing
from kb.review.upkeep import mailing, reminding


@shared_task(name="kb.keep_up", ignore_result=True)
def keep_up() -> None:
    operator = User.objects.operator()
    # These run from the last up, and each runs even if one before it fails.
    with ExitStack() as steps:
        steps.callback(mailing.send_mail)
        steps.callback(reminding.remind, timezone.localdate())
        steps.callback(reminding.recheck_superseded, actor=operator)
        publishing.settle_scheduled(actor=operator)
