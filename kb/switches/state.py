"""What is stopped. The database is asked each time, so a stop holds in every process as soon as it is committed.

A failure to read is not caught here: work that cannot tell whether it is stopped does not happen.
"""

from typing import LiteralString

from django.db import connection
from django.db.models import QuerySet

from kb.errors import Forbidden
from kb.switches.models import Stop, Target

AGENT_STOPPED = "This agent has been stopped by an admin, and gives no answers for now."
MODELS_STOPPED = "Calls to the chat model have been stopped by an admin."


def in_force() -> QuerySet[Stop]:
    return Stop.objects.filter(lifted_at=None)


def agent_is_stopped(slug: str) -> bool:
    return _stopped("target = %s AND key = %s OR target = %s", Target.AGENT.value, slug, Target.ALL_AGENTS.value)


def require_running(slug: str) -> None:
    if agent_is_stopped(slug):
        raise Forbidden(AGENT_STOPPED)


def source_is_stopped(key: str) -> bool:
    return _stopped("target = %s AND key = %s", Target.SOURCE.value, key)


def models_are_stopped() -> bool:
    return _stopped("target = %s", Target.MODELS.value)


def _stopped(condition: LiteralString, *values: str) -> bool:
    with connection.cursor() as cursor:
        # It runs several times for each question, and building it with the ORM takes longer than running it.
        cursor.execute(f"SELECT 1 FROM switches_stop WHERE lifted_at IS NULL AND ({condition}) LIMIT 1", values)
        return cursor.fetchone() is not None
