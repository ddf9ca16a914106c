"""The embedded Valkey. It saves nothing: jobs are rows in PostgreSQL, and it only carries their ids."""

import os
import signal
from pathlib import Path

from kb import home
from kb.embedded import daemon, locks, programs

NAME = "valkey"
SOCKET = "valkey.sock"


def start(folder: Path) -> None:
    address = home.short_path(folder) / "run" / SOCKET
    daemon.ensure(folder, NAME, start=lambda: _launch(folder), ready=lambda: daemon.accepts_connections(address))


def stop(folder: Path) -> bool:
    return locks.stop_holder(daemon.lock_path(folder, NAME), signal.SIGTERM)


def _launch(folder: Path) -> None:
    flags = ["--port", "0", "--unixsocket", SOCKET, "--unixsocketperm", "600", "--save", "", "--loglevel", "warning"]
    environment = {"PATH": os.defpath, "LC_ALL": "C"}
    daemon.launch(folder, NAME, [programs.find("valkey-server"), *flags], cwd=folder / "run", env=environment)
