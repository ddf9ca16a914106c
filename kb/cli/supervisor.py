"""Keeps child processes running, and lets none outlive its parent."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from multiprocessing.process import BaseProcess

from kb.errors import Problem

RESTARTS = 3
RESTART_WINDOW_SECONDS = 120
# A job that is cut short is run again, so there is little to wait for.
GRACE_SECONDS = 5


@dataclass
class Child:
    name: str
    run: Callable[[], None]
    process: BaseProcess | None = None
    deaths: list[float] = field(default_factory=list)


def keep_running(child: Child) -> None:
    """Starts the child, or starts it again if it has ended."""
    if child.process is not None:
        if child.process.is_alive():
            return
        now = time.monotonic()
        child.deaths = [*(death for death in child.deaths if now - death < RESTART_WINDOW_SECONDS), now]
        if len(child.deaths) > RESTARTS:
            raise Problem(f"The {child.name} keeps stopping. Its reason is above.")
        print(f"The {child.name} stopped (status {child.process.exitcode}). Starting it again.", file=sys.stderr)
    # Spawned, not forked: this process may have loaded models, and has a database connection.
    process = multiprocessing.get_context("spawn").Process(target=_run_as_child, args=[child.run], name=child.name)
    process.start()
    child.process = process


def stop(children: Iterable[Child]) -> None:
    processes = [child.process for child in children if child.process is not None]
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        process.kill()
        process.join()


def _run_as_child(run: Callable[[], None]) -> None:
    # Ctrl-C then reaches the parent alone, which stops everything in order.
    os.setsid()
    # Standard output is for the parent's results.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        run()
    except Problem as problem:
        sys.exit(f"Error: {problem}")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.killpg(0, signal.SIGKILL)
