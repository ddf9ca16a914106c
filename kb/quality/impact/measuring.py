"""The job that previews a revision's impact."""

import time

from django.db.models import Max
from django.utils import timezone

from kb.errors import Problem
from kb.jobs import queue
from kb.jobs.models import Job
from kb.language import chat
from kb.quality.impact import probing, questions
from kb.quality.impact.reach import Reached, reached_by
from kb.quality.impact.replaying import Replay
from kb.quality.impact.report import Report
from kb.quality.impact.staging import Stage, staged
from kb.quality.impact.standing import basis_of
from kb.quality.models import StoredCase
from kb.review.models import OPEN, Impact, Publication, Revision


def measure(revision_id: int, content_hash: str, progress: queue.Progress) -> None:
    """Does nothing for a revision that has since been changed or decided."""
    wanted = Revision.objects.filter(pk=revision_id, content_hash=content_hash, state__in=OPEN)
    if indexing := wanted.filter(indexed=False).values_list("indexing", flat=True).first():
        _await_indexing(indexing, progress)
    if (revision := wanted.select_related("item", "author").first()) is None:
        return
    # Read first, so that whatever changes while the job runs makes its result out of date.
    report = Report(
        basis=basis_of(revision), last_publication=Publication.objects.aggregate(last=Max("pk"))["last"] or 0
    )
    agents = reached_by(revision)
    # It starts by itself and asks many questions, some of them other people's, under settings that nobody has approved.
    with chat.metered(allowed=False), staged(revision, lambda stage, percent: progress(stage, 0)) as stage:
        report.suspends = [each.pk for each in stage.suspends]
        for i, reached in enumerate(agents):
            _measure_agent(stage, reached, report, _share(progress, i, len(agents)))
    Impact.objects.filter(pk=revision_id, content_hash=content_hash).update(
        broken_cases=sum(change.breaks for change in report.changes),
        report=report.model_dump(mode="json"),
        measured_at=timezone.now(),
    )


def _measure_agent(stage: Stage, reached: Reached, report: Report, progress: queue.Progress) -> None:
    agent = reached.agent
    cases = list(StoredCase.objects.filter(agent=agent.item_id).order_by("pk"))
    report.cases += [case.pk for case in cases]
    if questions.changes_nothing(stage, agent):
        return
    progress("Choosing the questions to ask again", 0)
    asked = [*questions.from_cases(agent, cases), *questions.from_turns(agent, stage)]
    replay = Replay(stage, reached)
    for i, question in enumerate(asked):
        progress("Asking stored cases" if question.case else "Asking recent questions", 80 * i // len(asked))
        if change := replay.change(question):
            report.changes.append(change)
    if reached.holds:
        progress("Looking for items like it", 80)
        report.collisions += probing.collisions_in(stage, agent)
        progress("Asking near misses", 90)
        report.near_misses += probing.near_misses_taken(stage, agent)


def _share(progress: queue.Progress, done: int, agents: int) -> queue.Progress:
    return lambda stage, percent: progress(stage, (100 * done + percent) // agents)


def _await_indexing(job_id: int, progress: queue.Progress) -> None:
    """A worker steps aside for that job. Anywhere else it is run here, unless another process has it."""
    progress("Waiting for it to be indexed", 0)
    while True:
        queue.run_first(job_id)
        state = Job.objects.get(pk=job_id).state
        if state == Job.State.DONE:
            return
        if state == Job.State.FAILED:
            raise Problem("The revision could not be indexed.")
        time.sleep(1)
