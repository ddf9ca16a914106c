"""Kills each part in turn under load, and restores a backup that was taken under that load."""

import time
from collections import Counter
from dataclasses import replace
from random import Random

from evals.faults import checks, shop
from evals.faults.checks import Report
from evals.faults.cluster import Cluster, wait_for
from evals.faults.traffic import People, going_on, path_of, status_of

DOWN, UP = 10, 8  # seconds for which a part stays dead, and then is left alone
QUICK = 2  # in seconds
RUNNING = "SELECT 1 FROM jobs_job WHERE state = 'running' AND "
READING = RUNNING + "name = 'index_revision' AND percent BETWEEN 55 AND 80"
PREVIEWING = RUNNING + "name = 'preview_impact' AND stage <> ''"


def kill_in_turn(cluster: Cluster, people: People, servers: list[str], report: Report) -> None:
    first, spans = len(people.exchanges), {}
    routines = [people.asking(servers, user, pause=3) for user in shop.ASKERS[:4]]
    with going_on([*routines, people.writing(servers, pause=6)]):
        for number, victim in enumerate(["general", "ingestion", "scheduler", "web1", "valkey", "postgres"]):
            if victim == "general":
                _preview_an_answer(people, servers[1])
                wait_for("a worker to be in the middle of a preview", lambda: cluster.rows(PREVIEWING))
            if victim in ("ingestion", "postgres"):
                people.upload(servers[1], f"long-{number}", shop.long_file(number, 150))
                wait_for("a worker to be in the middle of a file", lambda: cluster.rows(READING))
            began = time.monotonic()
            cluster.kill(victim)
            if victim == "postgres":
                report.check("Without the database, /readyz gives 503", _readiness(servers[0]) == 503)
            time.sleep(DOWN)
            cluster.start(victim)
            wait_for("the web processes", lambda: all(_readiness(server) == 200 for server in servers))
            spans[victim] = (began, time.monotonic())
            time.sleep(UP)
        before = replace(people, exchanges=[], uploaded=dict(people.uploaded), published=dict(people.published))
        cluster.run("backup", "backup", cluster.root / "backup.zip")
    _judge(replace(people, exchanges=people.exchanges[first:]), spans, servers[0], report)
    checks.jobs_finish(cluster, report)
    checks.nothing_is_lost(servers[0], people, report)
    _each_worker_still_works(cluster, people, servers[1], report)
    checks.answers_are_recorded(cluster, people, report)
    _restore(cluster, before, servers[0], report)


def _preview_an_answer(people: People, server: str) -> None:
    """As a worker's first, it lasts for as long as the models take to load."""
    content = {"questions": ["How long is the warranty on the BC-200 oven?"], "answer": "Three years."}
    item = {"kind": "qa", "key": "oven", "joins": ["shop"], "content": content, "submit": True}
    revision = people.call(server, "author", "items", json=item).must()
    people.call(server, "author", f"{path_of(revision)}/preview", json={}).must()


def _judge(people: People, spans: dict[str, tuple[float, float]], killed_server: str, report: Report) -> None:
    excused = []
    for victim, (began, ended) in spans.items():
        during = [each for each in people.exchanges if each.began < ended and each.began + each.seconds > began]
        statuses = dict(sorted(Counter(each.status for each in during).items()))
        report.note(f"Killed {victim}, for {ended - began:.0f} s", f"statuses {statuses}")
        if victim == "web1":
            excused += [each for each in during if each.status == 0 and each.server == killed_server]
        if victim == "postgres":
            excused += [each for each in during if each.status == 503]
            slowest = max((each.seconds for each in during if each.status == 503 and each.began > began), default=QUICK)
            report.check("Without the database, the API gives a quick 503", slowest < QUICK, f"at most {slowest:.2f} s")
    odd = [each for each in people.exchanges if each.status not in (200, 201, 202, 429) and each not in excused]
    report.check("No other request failed", not odd, odd[:3] or f"{len(people.exchanges)} requests")


def _each_worker_still_works(cluster: Cluster, people: People, server: str, report: Report) -> None:
    revision = people.upload(server, "afterwards", shop.long_file(0, 1))
    people.call(server, "author", f"{path_of(revision)}/preview", json={}).must()
    seconds = wait_for("new jobs to finish", lambda: not cluster.rows(checks.UNFINISHED))
    ready = people.call(server, "author", f"{path_of(revision)}/preview").must()
    report.check(
        "Afterwards both queues take new jobs", ready["state"] == "ready", f"a file and its preview in {seconds:.0f} s"
    )


def _restore(cluster: Cluster, before: People, server: str, report: Report) -> None:
    dice = Random(0)
    questions = sorted({*shop.KNOWN.values(), *(shop.question(dice) for _ in range(12))})
    original = [checks.said(before.ask(server, question).must()) for question in questions]
    cluster.kill_processes()
    twin = cluster.empty_twin()
    try:
        twin.run("restore", "restore", cluster.root / "backup.zip")
        server = twin.web("twin")
        wait_for("the restored installation", lambda: _readiness(server) == 200)
        restored = [checks.said(before.ask(server, question).must()) for question in questions]
        same = sum(one == other for one, other in zip(original, restored, strict=True))
        report.check(
            "Restored to a new database and bucket, the replies are the same",
            original == restored,
            f"{same} of {len(questions)}",
        )
        # It has no worker, so a file that waited when the backup was taken still does.
        checks.nothing_is_lost(server, before, report, indexed=False)
        report.check("Its chain verifies", "intact" in (verdict := twin.run("restore", "audit", "verify")), verdict)
    finally:
        twin.kill_processes()


def _readiness(server: str) -> int:
    return status_of(f"{server}/readyz")
