"""What is asked of the broker. Its failures lose nothing, so none is raised."""

import logging
from typing import Any

from celery import current_app

from kb.jobs.queues import queue_of

log = logging.getLogger(__name__)


def send(job_id: int, job_name: str) -> None:
    try:
        current_app.send_task("kb.run_job", [job_id], queue=queue_of(job_name), retry=False)
    except Exception as error:
        log.warning("The broker did not take job %s (%s). It will be sent again.", job_id, error)


def length(queue: str) -> int:
    """How many messages wait in the broker. One that cannot say counts as having lost them."""
    try:
        with current_app.connection_for_write() as broker:
            channel: Any = broker.default_channel
            return int(channel.queue_declare(queue, durable=True, auto_delete=False).message_count)
    except Exception:
        return 0
