"""The three processes that `kb up` runs."""

import socket
import warnings
from typing import Any

from kb.cli.startup import start


def web_server(listener: socket.socket) -> None:
    import waitress
    from django.conf import settings

    from kb.wsgi import application

    proxy: dict[str, Any] = {}
    if settings.KB_TRUSTED_PROXY:
        headers = {"x-forwarded-for", "x-forwarded-host", "x-forwarded-proto"}
        proxy = {"trusted_proxy": settings.KB_TRUSTED_PROXY, "trusted_proxy_headers": headers}
    waitress.serve(application, sockets=[listener], threads=settings.KB_THREADS, asyncore_use_poll=True, **proxy)


def worker() -> None:
    from celery.exceptions import SecurityWarning

    start()
    from kb.celery import app

    # Celery warns of running as root for the sake of pickled messages, which are not accepted here.
    warnings.simplefilter("ignore", SecurityWarning)
    # The solo pool does not fork, which the models' threads would not survive.
    app.Worker(pool_cls="solo", concurrency=1, quiet=True, redirect_stdouts=False, without_heartbeat=True).start()


def scheduler() -> None:
    start()
    from kb.celery import app

    # The schedule is in the settings, so Celery's default of keeping it in a file would only add one to go bad.
    app.Beat(scheduler="celery.beat:Scheduler", quiet=True, redirect_stdouts=False).run()
