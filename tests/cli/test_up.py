import signal
import socket
from functools import partial

import psutil
import pytest

from kb.cli import supervisor
from kb.errors import Problem
from tests.cli.installation import eventually, is_alive, refusal
from tests.cli.visitor import Visitor

# No function has this name, so an attempt is all that it shows.
QUEUE_A_JOB = "from kb.jobs.queue import enqueue; enqueue('unknown')"
COUNT_ATTEMPTS = "from kb.jobs.models import Job; print(Job.objects.get(name='unknown').attempts)"


def children(server):
    """The web server, the two workers and the scheduler."""
    everything = filter(is_alive, psutil.Process(server.process.pid).children())
    return [child for child in everything if "--multiprocessing-fork" in child.cmdline()]


@pytest.mark.parametrize("how", ["ctrl-c", "down"])
def test_stopping_leaves_nothing_running(installation, how):
    server = installation.up()
    processes = [*children(server), installation.service("postgres"), installation.service("valkey")]
    assert len(processes) == 6
    assert Visitor(server.port).request("/readyz").status == 200
    assert "kb user add" in server.stdout

    if how == "down":
        assert installation.run("down").stderr == "Stopped.\n"
    else:
        server.process.send_signal(signal.SIGINT)

    assert server.process.wait() == 0
    eventually(lambda: not any(map(is_alive, processes)))
    assert "Traceback" not in server.stderr
    assert "Warning" not in server.stderr


def test_whatever_dies_is_started_again_and_jobs_still_run(installation):
    server = installation.up()
    assert "kb down" in refusal(installation.run("up", "--port=0"))
    victims = [*children(server), installation.service("valkey")]

    for process in victims:
        process.kill()
    eventually(lambda: server.stderr.count("Starting it again") == 4)

    eventually(lambda: Visitor(server.port).request("/readyz").status == 200)
    installation.python(QUEUE_A_JOB)
    eventually(lambda: installation.python(COUNT_ATTEMPTS) != "0")


def test_a_killed_supervisor_takes_its_children_with_it(installation):
    server = installation.up()
    orphans = children(server)

    server.process.kill()

    eventually(lambda: not any(map(is_alive, orphans)))
    assert installation.run("down").stderr == "Stopped.\n"


def test_a_child_that_keeps_stopping_is_given_up():
    child = supervisor.Child("worker", partial(int, "1"))

    with pytest.raises(Problem, match="worker keeps stopping"):
        eventually(partial(supervisor.keep_running, child))


def test_a_taken_port_is_refused_before_anything_starts(installation):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port = squatter.getsockname()[1]

        line = refusal(installation.run("up", f"--port={port}"))

    assert f"Port {port} is taken" in line
    assert not (installation.home / "postgres").exists()


def test_a_host_that_is_not_an_address(installation):
    assert "--host 0.0.0.0" in refusal(installation.run("up", "--host=two..dots"))


def test_a_failure_while_starting_stops_the_services(installation, tmp_path):
    (tmp_path / "empty").mkdir()

    result = installation.run("up", "--port=0", KB_EMBEDDER=str(tmp_path / "empty"))

    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "Nothing is running" in installation.run("down").stderr
