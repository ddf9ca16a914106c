"""What is stopped. The database is asked each time, so a stop holds in every process as soon as it is committed.

A failure to read is not caught here: work that cannot tell whether it is stopped does not happen.
"""

from django.db.models import Q, QuerySet

from kb.errors import Forbidden
from kb.switches.models import Stop, Target

AGENT_STOPPED = "This agent has been stopped by an admin, and gives no answers for now."
MODELS_STOPPED = "Calls to the chat model have been stopped by an admin."


def in_force() -> QuerySet[Stop]:
    return Stop.objects.filter(lifted_at=None)


def agent_is_stopped(slug: str) -> bool:
    return in_force().filter(Q(target=Target.AGENT, key=slug) | Q(target=Target.ALL_AGENTS)).exists()


def require_running(slug: str) -> None:
    if agent_is_stopped(slug):
        raise Forbidden(AGENT_STOPPED)


def source_is_stopped(key: str) -> bool:
    return in_force().filter(target=Target.SOURCE, key=key).exists()


def models_are_stopped() -> bool:
    return in_force().filter(target=Target.MODELS).exists()
