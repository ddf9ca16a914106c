"""Starts and stops the servers that the environment does not name."""

import os
from pathlib import Path

from kb.embedded import daemon, postgres, valkey
from kb.embedded.folder import create, link_short_path, unlink_short_path
from kb.embedded.locks import locked


def start(folder: Path, *, durable: bool = True) -> None:
    """Does nothing that is done already. `durable=False` is for data that will be thrown away."""
    create(folder)
    with locked(daemon.lock_path(folder, "services")):
        link_short_path(folder)
        if not os.environ.get("DATABASE_URL"):
            postgres.start(folder, durable=durable)
        if not os.environ.get("REDIS_URL"):
            valkey.start(folder)


def stop(folder: Path) -> bool:
    """False if nothing was running."""
    if not (folder / "run").is_dir():
        return False
    with locked(daemon.lock_path(folder, "services")):
        stopped = [valkey.stop(folder), postgres.stop(folder)]
        unlink_short_path(folder)
    return any(stopped)
