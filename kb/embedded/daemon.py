"""Starts a server that outlives the command which needed it."""

import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from kb.embedded import locks
from kb.errors import Problem

# Recovery after a power cut can take a while.
START_SECONDS = 120


def lock_path(folder: Path, name: str) -> Path:
    return folder / "run" / f"{name}.lock"


def log_path(folder: Path, name: str) -> Path:
    return folder / "logs" / f"{name}.log"


def launch(folder: Path, name: str, command: Sequence[str | Path], **options: Any) -> None:
    """The server inherits its lock and nothing else: a pipe kept open would hang whoever reads this command."""
    with locks.locked(lock_path(folder, name)) as lock, log_path(folder, name).open("a") as log:
        server = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[lock.fileno()],
            start_new_session=True,
            **options,
        )
        locks.sign(lock, server.pid)


def ensure(folder: Path, name: str, *, start: Callable[[], None], ready: Callable[[], bool]) -> None:
    """Starts the server unless it runs. One that is still starting or stopping is waited for."""
    started = False
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        if locks.is_held(lock_path(folder, name)):
            if ready():
                return
            time.sleep(locks.POLL_SECONDS)
        elif started:
            break
        else:
            start()
            started = True
            deadline = time.monotonic() + START_SECONDS
    log = log_path(folder, name)
    raise Problem(f"{name} did not start ({last_complaint(log.read_text(errors='replace'))}). See {log}.")


def last_complaint(output: str) -> str:
    lines = output.strip().splitlines()[-10:] or ["it gave no reason"]
    errors = [line for line in lines if "FATAL" in line or "error" in line]
    return (errors or lines)[-1].strip()


def accepts_connections(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as client:
        return client.connect_ex(str(path)) == 0
