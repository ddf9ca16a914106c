"""`kb up`: everything that serves a data folder, in the foreground."""

import os
import signal
import socket
import time
from contextlib import ExitStack, suppress
from functools import partial
from types import FrameType

import click

from kb import home
from kb.cli import address, processes, supervisor
from kb.cli.startup import start
from kb.embedded import daemon, folder, locks, services
from kb.errors import Problem

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@click.command()
@click.option("--demo", is_flag=True, help="Load the demo company, and print its sign-ins.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True, help="0 picks a free port.")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
def up(demo: bool, port: int, host: str) -> None:
    """Serve the pages and the API, with the workers and the scheduler."""
    data = home.data_folder()
    folder.create(data)
    lock = daemon.lock_path(data, "up")
    with locks.claimed(lock) as ours:
        if not ours:
            raise Problem(f"`kb up` already runs for {data} (process {locks.holder(lock)}). Stop it with `kb down`.")
        # Tried now, to fail before any download; kept only later, so that no client is left waiting meanwhile.
        with address.listen(host, port) as trial:
            allow_host(host, trial)
        for number in STOP_SIGNALS:
            # nohup ignores SIGHUP so that the server outlives the terminal.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, interrupt)
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            stack.callback(services.stop, data)
            try:
                serve(stack, demo=demo, host=host, port=port)
            finally:
                ignore_stop_signals()
    click.echo("Stopped.", err=True)


def interrupt(number: int, frame: FrameType | None) -> None:
    ignore_stop_signals()
    raise KeyboardInterrupt


def ignore_stop_signals() -> None:
    """A second Ctrl-C must not leave PostgreSQL running."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def allow_host(host: str, listener: socket.socket) -> None:
    """Through the environment, which the web server's process inherits."""
    names = os.environ.get("KB_ALLOWED_HOSTS", "")
    if not (address.is_loopback(listener) or names or os.environ.get("KB_PUBLIC_URL")):
        # The names by which colleagues know this machine cannot be found out from here.
        names = "*"
    os.environ["KB_ALLOWED_HOSTS"] = f"{names},{address.url_host(host)}"


def serve(stack: ExitStack, *, demo: bool, host: str, port: int) -> None:
    start()
    from django.db import connection

    from kb.language.store import prepare_all

    prepare_all()
    sign_ins = demo_sign_ins() if demo else []
    connection.close()

    listener = stack.enter_context(address.listen(host, port))
    children = [
        supervisor.Child("web server", partial(processes.web_server, listener)),
        *processes.workers(),
        supervisor.Child("scheduler", processes.scheduler),
    ]
    stack.callback(supervisor.stop, children)
    click.echo("Starting the web server…", err=True)
    ready = False
    while True:
        services.start(home.data_folder())
        for child in children:
            supervisor.keep_running(child)
        if not ready and (ready := address.is_ready(listener)):
            announce(host, listener, sign_ins)
        time.sleep(1 if ready else 0.2)


def demo_sign_ins() -> list[str]:
    from kb.packs.demo import load_demo, was_removed

    if was_removed():
        return []
    click.echo("Loading the demo…", err=True)
    rows = [("Sign in as", "Password", ""), *((each.name, each.password, each.description) for each in load_demo())]
    widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
    return [f"  {name:{widths[0]}}  {password:{widths[1]}}  {about}".rstrip() for name, password, about in rows]


def announce(host: str, listener: socket.socket, sign_ins: list[str]) -> None:
    from django.conf import settings

    from kb.accounts.models import User

    port = listener.getsockname()[1]
    everywhere = address.is_everywhere(listener)
    local = f"http://{address.url_host(address.own_host(listener) if everywhere else host)}:{port}"
    if not address.is_loopback(listener) and not settings.KB_PUBLIC_URL.startswith("https:"):
        click.echo(
            "Warning: over plain HTTP, passwords and answers cross the network unencrypted. "
            "Put a TLS proxy in front, and set KB_PUBLIC_URL to its https:// address.",
            err=True,
        )
    lines = [f"Countersign is ready at {settings.KB_PUBLIC_URL or local}"]
    if settings.KB_PUBLIC_URL:
        lines.append(f"It listens on {local}")
    elif everywhere:
        lines.append(f"From other machines: http://{socket.gethostname()}:{port}")
    if sign_ins:
        lines += ["", *sign_ins]
    elif not User.objects.exists():
        lines += ["", "Nobody can sign in yet. Add somebody with: kb user add NAME --role admin"]
    click.echo("\n".join(["", *lines, "", "Ctrl-C stops everything."]))
