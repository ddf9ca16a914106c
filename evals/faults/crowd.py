"""Twenty people ask one web process without a pause, while a worker reads files."""

import statistics
import threading
import time
from collections import Counter
from itertools import count

import psutil

from evals.faults import checks, shop
from evals.faults.checks import Report
from evals.faults.cluster import Cluster
from evals.faults.traffic import People, going_on

QUICK = 2  # in seconds
MOST_MEGABYTES, MOST_GROWTH = 2000, 1.1


def press(cluster: Cluster, people: People, server: str, seconds: int, report: Report) -> None:
    web, memory, busy = psutil.Process(cluster.processes["web1"].pid), [], []

    def feed(stop: threading.Event) -> None:
        for number in count():
            # One more is always waiting, so the worker never rests.
            if len(cluster.rows(checks.UNFINISHED)) < 2:
                people.upload(server, f"manual-{number}", shop.long_file(number, 150))
            busy.append(bool(cluster.rows("SELECT 1 FROM jobs_job WHERE state = 'running'")))
            memory.append(web.memory_info().rss / 1e6)
            if stop.wait(2):
                return

    first, used = len(people.exchanges), sum(web.cpu_times()[:2])
    with going_on([feed, *(people.asking([server], user, pause=0) for user in shop.ASKERS)]):
        time.sleep(seconds)
    used = sum(web.cpu_times()[:2]) - used
    during, answers = people.exchanges[first:], people.answers()
    statuses = dict(sorted(Counter(each.status for each in during).items()))
    failed = sum(each.data["reason"] in ("internal_error", "source_failed") for each in answers)
    report.check("No errors", statuses.keys() <= {200, 201, 429, 503} and not failed, f"statuses {statuses}")
    report.note("Seconds for a reply", _spread([each.seconds for each in answers]))
    report.note("CPU of the web process", f"{used:.0f} s, which is {used / seconds:.2f} cores")
    if away := [each for each in during if each.status in (429, 503)]:
        waits = [each.seconds for each in away]
        slow = sum(wait > QUICK for wait in waits)
        report.check("Those turned away are told when to return", all(each.retry_after for each in away))
        report.check(f"They are told within {QUICK} s", not slow, f"{_spread(waits)}; {slow} took longer")
    report.note(
        "Ingestion", f"{len(people.uploaded)} files of 150 passages; at work in {statistics.mean(busy):.0%} of samples"
    )
    fifths = [max(memory[len(memory) * n // 5 : len(memory) * (n + 1) // 5], default=0) for n in range(5)]
    flat = max(memory) <= MOST_MEGABYTES and fifths[-1] <= MOST_GROWTH * fifths[1]
    peaks = ", ".join(f"{peak:,.0f}" for peak in fifths)
    report.check(
        "Memory is within 2 GB, and flat", flat, f"{memory[0]:,.0f} MB at the start; peak of each fifth: {peaks}"
    )
    others = {name: psutil.Process(process.pid) for name, process in cluster.processes.items() if name != "web1"}
    report.note("Memory of the others, in MB", {name: each.memory_info().rss // 10**6 for name, each in others.items()})
    checks.jobs_finish(cluster, report)
    checks.answers_are_recorded(cluster, people, report)


def _spread(seconds: list[float]) -> str:
    ordered = sorted(seconds) or [0]
    return (
        f"median {statistics.median(ordered):.2f}, 95% {ordered[len(ordered) * 95 // 100]:.2f}, most {ordered[-1]:.2f}"
    )
