"""`kb web`, `kb worker` and `kb scheduler`: the processes of `kb up`, each alone, for several machines."""

import os
import signal
import sys
import time
from contextlib import suppress

import click

from kb.cli import address, processes, supervisor
from kb.cli.startup import start
from kb.cli.up import allow_host, interrupt
from kb.errors import Problem
from kb.jobs.queues import QUEUES

# Left unset, each machine would make its own.
SHARED = ("DATABASE_URL", "REDIS_URL", "KB_SECRET_KEY")


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free port.")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
def web(port: int, host: str) -> None:
    """Serve the pages and the API, with no worker."""
    require_sharing()
    with address.listen(host, port) as trial:
        allow_host(host, trial)
    signal.signal(signal.SIGTERM, interrupt)
    with suppress(KeyboardInterrupt):
        start()
        from django.db import connection

        connection.close()
        with address.listen(host, port) as listener:
            click.echo(f"Listening on http://{address.url_host(host)}:{listener.getsockname()[1]}")
            processes.web_server(listener)


@click.command()
@click.option("--queue", "queues", type=click.Choice(QUEUES), multiple=True, help="Left out, it serves both.")
def worker(queues: tuple[str, ...]) -> None:
    """Run jobs, with a process for each queue."""
    require_sharing()
    chosen = sorted(set(queues or QUEUES))
    if len(chosen) == 1:
        processes.worker(chosen[0])
        return
    children = processes.workers(chosen)
    signal.signal(signal.SIGTERM, interrupt)
    try:
        with suppress(KeyboardInterrupt):
            while True:
                for child in children:
                    supervisor.keep_running(child)
                time.sleep(1)
    finally:
        supervisor.stop(children)


@click.command()
def scheduler() -> None:
    """Start scheduled work, and send lost jobs again."""
    require_sharing()
    processes.scheduler()


def require_sharing() -> None:
    if os.environ.get("KB_S3_URL"):
        if missing := [name for name in SHARED if not os.environ.get(name)]:
            raise Problem(f"Machines that share a bucket must also be given the same {' and '.join(missing)}.")
    elif os.environ.get("DATABASE_URL"):
        print("Warning: without KB_S3_URL, every process must have this same KB_HOME.", file=sys.stderr)
