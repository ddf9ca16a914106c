"""What Celery knows of gaps."""

from celery import shared_task
from django.db import connection

from kb.quality.gaps import closing, gathering

TENDING_LOCK = 0x6B62_0602
SECONDS = 15  # for gathering, and again for closing, so that other jobs get most of each minute


@shared_task(name="kb.tend_gaps", ignore_result=True)
def tend_gaps() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [TENDING_LOCK])
        if not cursor.fetchone()[0]:
            return
        try:
            gathering.reembed()
            gathering.gather(gathering.waiting(), seconds=SECONDS)
            gathering.pass_over_the_rest()
            closing.reopen_abandoned()
            closing.close_answered(seconds=SECONDS)
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [TENDING_LOCK])
