"""The processes that `kb up` runs together, and `kb web`, `kb worker` and `kb scheduler` apart."""

import socket
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from kb.cli.startup import start
from kb.cli.supervisor import Child
from kb.errors import Busy
from kb.jobs.queues import QUEUES, serve_only


def web_server(listener: socket.socket) -> None:
    import waitress
    from django.conf import settings

    from kb.wsgi import application

    proxy: dict[str, Any] = {}
    if settings.KB_TRUSTED_PROXY:
        headers = {"x-forwarded-for", "x-forwarded-host", "x-forwarded-proto"}
        proxy = {"trusted_proxy": settings.KB_TRUSTED_PROXY, "trusted_proxy_headers": headers}
    waitress.serve(application, sockets=[listener], threads=settings.KB_THREADS, asyncore_use_poll=True, **proxy)


def worker(queue: str) -> None:
    """One job at a time. It loads a model only when a job needs it, so the one for ingestion stays small."""
    from celery.exceptions import SecurityWarning

    start()
    from kb.celery import app

    serve_only(queue)
    # Celery warns of running as root for the sake of pickled messages, which are not accepted here.
    warnings.simplefilter("ignore", SecurityWarning)
    # The solo pool does not fork, which the models' threads would not survive.
    app.Worker(
        queues=[queue], pool_cls="solo", concurrency=1, quiet=True, redirect_stdouts=False, without_heartbeat=True
    ).start()


def workers(queues: Iterable[str] = QUEUES) -> list[Child]:
    return [Child(f"{queue} worker", partial(worker, queue)) for queue in queues]


def scheduler() -> None:
    start()
    from kb.celery import app
    from kb.sql_templates import shared_copies

    # The bucket has logged its failure, and schedules matter more.
    with suppress(Busy):
        shared_copies.share_all()
    # The schedule is in the settings, so Celery's default of keeping it in a file would only add one to go bad.
    app.Beat(scheduler="celery.beat:Scheduler", quiet=True, redirect_stdouts=False).run()
