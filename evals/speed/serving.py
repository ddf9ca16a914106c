"""The parts that run the commands as an operator does: how soon they start, and what a web process holds."""

import json
import resource
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, cycle, islice, zip_longest
from statistics import median
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from evals.speed.homes import AGENTS, KB, Home, Row, questions
from kb.errors import Problem

ROUNDS, AT_ONCE, HELP_RUNS = 4, 4, 5
LONGEST_WAIT = 600  # seconds

http = build_opener(ProxyHandler({}))


def starts(home: Home) -> Iterator[Row]:
    yield "Command", "CPU, s", "Wall, s"
    runs = []
    for _ in range(HELP_RUNS):
        wall, cpu = time.perf_counter(), _children_cpu()
        subprocess.run([KB, "--help"], env=home.environment, capture_output=True, check=True)
        runs.append((_children_cpu() - cpu, time.perf_counter() - wall))
    yield "`kb --help`", *(f"{median(each):.2f}" for each in zip(*runs, strict=True))
    wall = time.perf_counter()
    with _served(home) as (up, _):
        wall = time.perf_counter() - wall
        cpu = sum(sum(each.cpu_times()[:4]) for each in (up, *up.children(recursive=True)))
    yield "`kb up`, to ready", f"{cpu:.1f}", f"{wall:.1f}"


def memory(homes: Sequence[Home], count: int) -> Iterator[Row]:
    yield "Content", *(f"{done * count * len(AGENTS):,}" for done in range(ROUNDS + 1))
    for home in homes:
        content = f"With {home.items:,} items and {home.passages:,} passages" if home.items else "The three sets"
        yield content, *(f"{size / 1e6:,.0f}" for size in _sizes(home, count))


def _sizes(home: Home, count: int) -> Iterator[int]:
    """Each round asks `count` questions of each layer, several at once. None is repeated until a set runs out."""
    token = subprocess.run([KB, "user", "token", "user"], env=home.environment, capture_output=True, check=True).stdout
    cases = cycle(filter(None, chain.from_iterable(zip_longest(*map(questions, AGENTS)))))
    with _served(home) as (up, port), ThreadPoolExecutor(AT_ONCE) as askers:
        # The supervisor holds the socket too.
        web = max((each for each in up.children(recursive=True) if _listens(each, port)), key=_resident)
        for done in range(ROUNDS + 1):
            if done:
                list(askers.map(partial(_ask, port, token.decode().strip()), islice(cases, count * len(AGENTS))))
            yield _resident(web)


@contextmanager
def _served(home: Home) -> Iterator[tuple[psutil.Process, int]]:
    with socket.create_server(("127.0.0.1", 0)) as trial:
        port = trial.getsockname()[1]
    limits = {"KB_QUESTIONS_A_MINUTE": "100000", "KB_QUESTIONS_AT_ONCE": str(AT_ONCE)}
    words, log = [str(KB), "up", "--port", str(port)], home.path.with_suffix(".log")
    with (
        log.open("w") as written,
        subprocess.Popen(words, env=home.environment | limits, stdout=written, stderr=written) as up,
        home.in_use(),
    ):
        deadline = time.monotonic() + LONGEST_WAIT
        while not _is_ready(port):
            if up.poll() is not None or time.monotonic() > deadline:
                sys.stderr.write(log.read_text())
                raise Problem("`kb up` did not become ready.")
            time.sleep(0.2)
        yield psutil.Process(up.pid), port


def _is_ready(port: int) -> bool:
    with suppress(OSError), http.open(f"http://127.0.0.1:{port}/readyz", timeout=LONGEST_WAIT):
        return True
    return False


def _ask(port: int, token: str, case: dict[str, Any]) -> None:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    body = json.dumps({"question": case["question"]}).encode()
    request = Request(f"http://127.0.0.1:{port}/api/v1/agents/{case['agent']}/ask", body, headers)
    with http.open(request, timeout=LONGEST_WAIT) as response:
        if json.load(response)["reason"] == "internal_error":
            raise Problem(f"“{case['question']}” failed.")


def _listens(process: psutil.Process, port: int) -> bool:
    with suppress(psutil.Error):
        return any(each.laddr and each.laddr[1] == port for each in process.net_connections("tcp"))
    return False


def _resident(process: psutil.Process) -> int:
    return int(process.memory_info().rss)


def _children_cpu() -> float:
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))
