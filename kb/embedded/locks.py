"""Who is running, told by file locks. The kernel frees a lock when its holder dies, so none is ever stale."""

import fcntl
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from kb.errors import Problem

POLL_SECONDS = 0.03


@contextmanager
def locked(path: Path) -> Iterator[IO[str]]:
    """Waits for the lock. A child that is given the open file keeps the lock after this block ends."""
    with path.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield file


@contextmanager
def claimed(path: Path) -> Iterator[bool]:
    """Holds and signs the lock, or gives False if another process has it."""
    with path.open("a+") as file:
        # Several tries, because `is_held` takes the lock for a moment.
        for _ in range(10):
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(POLL_SECONDS)
            else:
                sign(file, os.getpid())
                yield True
                return
        yield False


def sign(lock: IO[str], pid: int) -> None:
    lock.truncate(0)
    lock.write(str(pid))
    lock.flush()


def is_held(path: Path) -> bool:
    try:
        with path.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def holder(path: Path) -> int | None:
    """The process that signed a held lock. The number in a free lock may belong to anybody by now."""
    return int(pid) if is_held(path) and (pid := path.read_text()).isdigit() else None


def stop_holder(path: Path, how: signal.Signals, *, seconds: float = 60) -> bool:
    """Signals the holder and waits until it has gone. False if there was none."""
    pid = holder(path)
    if pid is None:
        return False
    with suppress(ProcessLookupError):
        os.kill(pid, how)
    deadline = time.monotonic() + seconds
    while is_held(path):
        if time.monotonic() > deadline:
            raise Problem(f"Process {pid} still holds {path} after {seconds:.0f} seconds. End it and try again.")
        time.sleep(POLL_SECONDS)
    return True
