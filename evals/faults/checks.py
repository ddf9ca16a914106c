"""What must hold after a run. Each check prints a row of a table."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from evals.faults.cluster import Cluster, wait_for
from evals.faults.traffic import People

UNFINISHED = "SELECT name FROM jobs_job WHERE state IN ('waiting', 'running')"
RECORDED = """
SELECT r.id::text, r.outcome FROM planner_receipt r JOIN audit_answerevent e ON e.subject_id = r.id::text
"""
# These differ each time that a question is asked.
PASSING = {"ran_at"}


@dataclass
class Report:
    failed: list[str] = field(default_factory=list)

    def check(self, claim: str, holds: object, figures: object = "") -> None:
        print(f"| {claim} | {'yes' if holds else 'NO'} | {figures} |", flush=True)
        if not holds:
            self.failed.append(claim)

    def note(self, what: str, figures: object) -> None:
        print(f"| {what} | | {figures} |", flush=True)


def said(reply: Any) -> Any:
    parts = [{name: value for name, value in part.items() if name not in PASSING} for part in reply["parts"]]
    return reply["outcome"], reply["reason"], parts


def jobs_finish(cluster: Cluster, report: Report) -> None:
    seconds = wait_for("the jobs to finish", lambda: not cluster.rows(UNFINISHED), 600)
    jobs = cluster.rows("SELECT state, attempts FROM jobs_job")
    again = sum(attempts > 1 for _, attempts in jobs)
    figures = f"{len(jobs)} jobs, {again} run more than once; the last ended {seconds:.0f} s after the load"
    report.check("Every job is done", all(state == "done" for state, _ in jobs), figures)


def answers_are_recorded(cluster: Cluster, people: People, report: Report) -> None:
    recorded, answers = dict(cluster.rows(RECORDED)), [each.data for each in people.answers()]
    found = sum(recorded.get(answer["id"]) == answer["outcome"] for answer in answers)
    outcomes = dict(Counter(answer["reason"] or answer["outcome"] for answer in answers))
    report.check(
        "Each reply has its receipt and event", 0 < found == len(answers), f"{found} of {len(answers)}: {outcomes}"
    )
    report.check("The chain verifies", "intact" in (verdict := cluster.run("auditor", "audit", "verify")), verdict)


def nothing_is_lost(server: str, people: People, report: Report, *, indexed: bool = True) -> None:
    def is_kept(key: str) -> bool:
        read = people.call(server, "author", f"items/document/{key}/revisions/1")
        file = people.call(server, "author", f"documents/{key}/revisions/1/file")
        return read.status == 200 and (read.data["indexed"] or not indexed) and file.body == people.uploaded[key]

    def is_served(question: str) -> bool:
        return [part["text"] for part in people.ask(server, question).must()["parts"]] == [people.published[question]]

    kept, served = sum(map(is_kept, people.uploaded)), sum(map(is_served, people.published))
    report.check(
        "Each acknowledged upload is whole", 0 < kept == len(people.uploaded), f"{kept} of {len(people.uploaded)}"
    )
    report.check(
        "Each acknowledged approval is served",
        0 < served == len(people.published),
        f"{served} of {len(people.published)}",
    )
