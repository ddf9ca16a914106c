"""Carries a request's id into the jobs that it starts, and starts the pulses. The Celery app imports this."""

import logging
from typing import Any

from celery import signals

from kb.operations import pulses
from kb.operations.logs import request_id

HEADER = "kb_request_id"

log = logging.getLogger(__name__)


@signals.before_task_publish.connect
def send_id(headers: dict[str, Any], **_: object) -> None:
    headers[HEADER] = request_id.get()


@signals.task_prerun.connect
def take_id(task_id: str, task: Any, **_: object) -> None:
    """Work that no request started goes by its task's id."""
    request_id.set(getattr(task.request, HEADER, "") or task_id)


@signals.task_postrun.connect
def drop_id(task: Any, args: list[Any], **_: object) -> None:
    if task.name == "kb.run_job":
        log.info("The worker has finished with job %s", args[0], extra={"facts": {"job": args[0]}})
    request_id.set("")


@signals.worker_ready.connect
def pulse_as_worker(sender: Any, **_: object) -> None:
    pulses.keep_sending([pulses.worker_of(queue) for queue in sender.app.amqp.queues.consume_from])


@signals.beat_init.connect
def pulse_as_scheduler(**_: object) -> None:
    pulses.keep_sending([pulses.SCHEDULER])
