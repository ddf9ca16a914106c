"""An installation as several machines would have it: each process has its own data folder, and shares only services."""

import os
import secrets
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psutil
import psycopg

from kb import home
from kb.cli.startup import start
from kb.embedded import daemon, folder, services

KB = Path(sys.executable).with_name("kb")
# Where models and programs come from is the caller's choice. None of their data is reached.
INHERITED = {"KB_CACHE", "KB_CONDA_CHANNEL", "KB_EMBEDDER", "KB_MATCHER", "KB_RERANKER", "KB_ENTAILMENT", "KB_READER"}


class Broken(Exception):
    """The run cannot go on."""


def wait_for(what: str, condition: Callable[[], object], seconds: float = 300) -> float:
    """How many seconds it took."""
    started = time.monotonic()
    while not condition():
        if time.monotonic() - started > seconds:
            raise Broken(f"After {seconds:.0f} seconds, still waiting for {what}.")
        time.sleep(0.25)
    return time.monotonic() - started


@dataclass
class Cluster:
    root: Path
    shared: dict[str, str]
    commands: dict[str, tuple[str, ...]] = field(default_factory=dict)
    processes: dict[str, subprocess.Popen[bytes]] = field(default_factory=dict)

    def run(self, machine: str, *words: str | Path) -> str:
        done = subprocess.run([KB, *words], env=self._environment(machine), capture_output=True, text=True)
        if done.returncode:
            raise Broken(f"`kb {words[0]}` failed: {done.stderr[-2000:]}")
        return done.stdout.strip()

    def web(self, machine: str) -> str:
        with socket.create_server(("127.0.0.1", 0)) as trial:
            port = trial.getsockname()[1]
        self.start(machine, "web", f"--port={port}")
        return f"http://127.0.0.1:{port}"

    def start(self, machine: str, *words: str) -> None:
        """With no words, what it ran before. Each start has a new data folder, as a new container would."""
        if machine in ("postgres", "valkey"):
            services.start(self.root / "services")
            return
        self.commands[machine] = words or self.commands[machine]
        with (self.root / f"{machine}.log").open("a") as log:
            environment = self._environment(f"{machine}-{secrets.token_hex(2)}")
            command: list[str | Path] = [KB, *self.commands[machine]]
            self.processes[machine] = subprocess.Popen(command, env=environment, stdout=log, stderr=log)

    def kill(self, machine: str) -> None:
        """SIGKILL, by process id, and only what this run started."""
        if machine in self.processes:
            self.processes[machine].kill()
            self.processes.pop(machine).wait()
            return
        server = psutil.Process(int(daemon.lock_path(self.root / "services", machine).read_text()))
        server.suspend()  # or it would start children that are not in the list
        for process in [*server.children(), server]:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGKILL)

    def kill_processes(self) -> None:
        for machine in list(self.processes):
            self.kill(machine)

    def rows(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        with psycopg.connect(self.shared["DATABASE_URL"], autocommit=True) as connection:
            cursor = connection.execute(sql, values or None)
            return cursor.fetchall() if cursor.description else []

    def empty_twin(self) -> "Cluster":
        """On the same servers, with a new database and a new prefix in the bucket."""
        self.rows("CREATE DATABASE twin")
        database = self.shared["DATABASE_URL"].removesuffix("/kb") + "/twin"
        own = {"DATABASE_URL": database, "KB_S3_URL": self.shared["KB_S3_URL"] + "-twin"}
        return Cluster(self.root, self.shared | own | {"REDIS_URL": self.shared["REDIS_URL"] + "?db=1"})

    def _environment(self, machine: str) -> dict[str, str]:
        return os.environ | self.shared | {"KB_HOME": str(self.root / machine)}


@contextmanager
def running(root: Path) -> Iterator[Cluster]:
    for name in list(os.environ):
        if name in ("DATABASE_URL", "REDIS_URL") or (name.startswith(("KB_", "OPENAI_")) and name not in INHERITED):
            del os.environ[name]
    os.environ["KB_HOME"] = str(root / "script")
    start(database=False)
    s3 = import_module("tests.connectors.s3_server")
    data = root / "services"
    with ExitStack() as stack:
        (root / "s3").mkdir()
        endpoint, _ = stack.enter_context(s3.running(root / "s3"))
        stack.callback(services.stop, data)
        services.start(data)
        sockets, password = home.short_path(data), folder.keep_secret(data, home.POSTGRES_PASSWORD)
        cluster = Cluster(
            root,
            {
                "DATABASE_URL": f"postgresql://kb:{password}@{quote(str(sockets / 'postgres'), safe='')}/kb",
                "REDIS_URL": f"unix://{sockets}/run/valkey.sock",
                "KB_SECRET_KEY": secrets.token_urlsafe(40),
                "KB_S3_URL": f"{endpoint}/{s3.BUCKET}/files",
                "KB_S3_ACCESS_KEY": s3.KEYS.access,
                "KB_S3_SECRET_KEY": s3.KEYS.secret,
            },
        )
        stack.callback(cluster.kill_processes)
        yield cluster
