"""Runs the real `kb` command on a data folder of its own."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

KB = Path(sys.executable).with_name("kb")
PATIENCE_SECONDS = 600


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return result


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def refusal(result):
    """The one line with which a command failed."""
    assert result.returncode != 0
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    return line


@dataclass
class Server:
    process: subprocess.Popen
    logs: Path

    @property
    def stdout(self):
        return (self.logs / "stdout").read_text()

    @property
    def stderr(self):
        return (self.logs / "stderr").read_text()

    @property
    def port(self):
        return int(re.search(r"http://127\.0\.0\.1:(\d+)", self.stdout)[1])


class Installation:
    def __init__(self, home, *, command=KB, **environment):
        self.home = home
        self.command = command
        self.environment = {"KB_HOME": str(home), **environment}
        self.servers = []
        self.scratch = tempfile.TemporaryDirectory()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run("down")
        for server in self.servers:
            server.process.kill()
            server.process.wait()
        self.scratch.cleanup()

    def popen_options(self, environment):
        return {"env": os.environ | self.environment | environment, "cwd": self.scratch.name, "text": True}

    def run(self, *words, **environment):
        command = [self.command, *words]
        return subprocess.run(command, capture_output=True, timeout=PATIENCE_SECONDS, **self.popen_options(environment))

    def python(self, code, **environment):
        result = self.run("shell", "--verbosity=0", "--command", code, **environment)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def up(self, *words, **environment):
        """Returns once the server says that it is ready."""
        logs = Path(tempfile.mkdtemp(dir=self.scratch.name))
        with (logs / "stdout").open("w") as stdout, (logs / "stderr").open("w") as stderr:
            command = [self.command, "up", "--port=0", *words]
            process = subprocess.Popen(command, stdout=stdout, stderr=stderr, **self.popen_options(environment))
        server = Server(process, logs)
        self.servers.append(server)
        eventually(lambda: "Ctrl-C stops" in server.stdout or process.poll() is not None)
        assert process.poll() is None, server.stderr
        return server

    def service(self, name):
        return psutil.Process(int((self.home / "run" / f"{name}.lock").read_text()))
