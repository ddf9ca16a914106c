"""How sure the matcher is of questions whose answers are known. One measurement serves every cut-off."""

import random
from collections.abc import Callable, Collection
from dataclasses import asdict, replace
from functools import partial

import numpy as np
from django.db import transaction
from django.utils import timezone

from kb.accounts.models import User
from kb.audit import chain
from kb.errors import Forbidden, Problem
from kb.jobs.models import Job
from kb.jobs.queue import Progress, enqueue
from kb.language.text import plain
from kb.matching.matcher import match
from kb.matching.shelf import Entry, Shelf
from kb.planner.stock import stock_of
from kb.quality.cases import Case, QAStep
from kb.quality.curve import Origin, Trial
from kb.quality.evaluation import scope_of
from kb.quality.models import Measurement
from kb.quality.store import TESTERS, cases_for
from kb.review import kinds
from kb.review.agents import Agent, AgentSettings
from kb.review.models import Revision
from kb.review.scope import Scope, scope_for

JOB = "measure_agent"
MOST_CASES, MOST_PHRASINGS, MOST_ITEMS = 500, 200, 100
SEED = 0


@transaction.atomic
def request_measurement(agent: Agent, *, actor: User) -> Measurement:
    """Starts one on the worker, unless the actor's last is still under way."""
    if not actor.has_role(*TESTERS):
        raise Forbidden("Your roles do not let you measure an agent.")
    chain.lock()
    own = Measurement.objects.filter(agent=agent.item_id, by=actor)
    if under_way := own.filter(job__state__in=[Job.State.WAITING, Job.State.RUNNING]).first():
        return under_way
    measurement = Measurement.objects.create(agent_id=agent.item_id, by=actor)
    measurement.job = enqueue(JOB, measurement_id=measurement.pk)
    measurement.save()
    return measurement


def measure(*, progress: Progress, measurement_id: int) -> None:
    measurement = Measurement.objects.filter(pk=measurement_id, finished_at=None).first()
    if measurement is None:
        return
    scope = scope_for(measurement.by, measurement.agent.key)
    stock = stock_of(scope)
    if not stock.answers:
        raise Problem("This agent has no published Q&A items that you may see, so there is nothing to measure.")
    shelf, cases = stock.questions, _measurable(scope)
    chance = random.Random(SEED)
    entries = sorted((e for e in shelf.entries if e.revision_id in stock.answers), key=lambda e: e.revision_id)
    # One phrasing of each item comes before a second of any, so that an item with many does not fill the sample.
    phrasings = [(turn, chance.random(), e, i) for e in entries for turn, i in enumerate(_spare(e, chance))]
    work: list[Callable[[], Trial | None]] = [
        *(partial(_case, scope, pk, cases[pk]) for pk in chance.sample(list(cases), min(MOST_CASES, len(cases)))),
        *(
            partial(_without_phrasing, shelf, stock.answers, entry, i)
            for _, _, entry, i in sorted(phrasings, key=lambda each: each[:2])[:MOST_PHRASINGS]
        ),
        *(
            partial(_without_item, shelf, stock.answers, entry, chance.choice(entry.phrasings))
            for entry in chance.sample(entries, min(MOST_ITEMS, len(entries)))
        ),
    ]
    trials = []
    for done, step in enumerate(work):
        progress(f"Asking question {done + 1} of {len(work)}", 100 * done // len(work))
        if trial := step():
            trials.append(asdict(trial))
    with transaction.atomic():
        Measurement.objects.filter(pk=measurement.pk).update(
            finished_at=timezone.now(),
            agent_revision=scope.agent.revision_id,
            revisions=sorted(stock.answers),
            cases=sorted(cases),
            trials=trials,
        )
        Measurement.objects.filter(agent=measurement.agent, by=measurement.by, pk__lt=measurement.pk).delete()


def latest_for(viewer: User, agent: Agent) -> Measurement | None:
    """The newest that rests on no item which is hidden from the viewer."""
    finished = Measurement.objects.filter(agent=agent.item_id).exclude(finished_at=None)
    for measurement in finished.order_by("-finished_at").select_related("by").defer("trials"):
        measured = Revision.objects.visible_to(viewer).filter(pk__in=measurement.revisions)
        if measured.count() == len(measurement.revisions):
            return measurement
    return None


def differences(measurement: Measurement, scope: Scope) -> list[str]:
    """What is not as it was measured. Strictness does not count, since a measurement covers all of its settings."""
    then = Revision.objects.get(pk=measurement.agent_revision_id or 0).read(AgentSettings)
    ignored = {"strictness", "name", "description", "bundle"}
    answers = Revision.objects.servable(scope).of(kinds.QA).values_list("pk", flat=True)
    changed = {
        "the agent’s settings": then.model_dump(exclude=ignored) != scope.agent.settings.model_dump(exclude=ignored),
        "the Q&A items that you can see": set(answers) != set(measurement.revisions),
        "the cases": set(_measurable(scope)) != set(measurement.cases),
    }
    return [what for what, differs in changed.items() if differs]


def _measurable(scope: Scope) -> dict[int, Case]:
    """The cases that Q&A matching alone decides: single questions that expect one Q&A item, or no answer."""
    cases = {stored.pk: stored.read() for stored in cases_for(scope.asker, scope.agent)}
    return {
        pk: case
        for pk, case in cases.items()
        if not case.history and len(case.expect) <= 1 and all(isinstance(step, QAStep) for step in case.expect)
    }


def _spare(entry: Entry, chance: random.Random) -> list[int]:
    """The phrasings that can be left out, shuffled. One that the item has twice would only find itself."""
    forms = [plain(text) for text in entry.texts]
    spare = [i for i, form in enumerate(forms) if len(forms) > 1 and forms.count(form) == 1]
    return chance.sample(spare, len(spare))


def _case(measurer: Scope, pk: int, case: Case) -> Trial | None:
    try:
        stock = stock_of(scope_of(case, measurer.agent.slug))
    except Problem:  # its asker has left, or may no longer use the agent
        return None
    # Naming another asker must not tell the measurer what is hidden from them.
    shelf = stock.questions
    ids = [entry.revision_id for entry in shelf.entries]
    visible = set(Revision.objects.visible_to(measurer.asker).filter(pk__in=ids).values_list("pk", flat=True))
    if len(visible) < len(ids):
        shelf = replace(shelf, entries=tuple(entry for entry in shelf.entries if entry.revision_id in visible))
    found, confidence = _first(case.question, shelf, stock.answers)
    key = stock.answers.get(found or 0)
    right = any(isinstance(step, QAStep) and step.key == key for step in case.expect)
    tolerated = any(isinstance(step, QAStep) and step.key == key for step in case.tolerate)
    return Trial(Origin.CASES, case.question, found, confidence, bool(case.expect), right, not (right or tolerated), pk)


def _without_phrasing(shelf: Shelf, answers: Collection[int], entry: Entry, i: int) -> Trial:
    rest = replace(
        entry,
        phrasings=entry.phrasings[:i] + entry.phrasings[i + 1 :],
        texts=entry.texts[:i] + entry.texts[i + 1 :],
        vectors=np.delete(entry.vectors, i, axis=0),
    )
    thinned = replace(shelf, entries=tuple(rest if each is entry else each for each in shelf.entries))
    found, confidence = _first(entry.phrasings[i], thinned, answers)
    right = _same_answer(shelf, entry, found)
    return Trial(Origin.PHRASINGS, entry.phrasings[i], found, confidence, True, right, not right)


def _without_item(shelf: Shelf, answers: Collection[int], entry: Entry, question: str) -> Trial:
    thinned = replace(shelf, entries=tuple(each for each in shelf.entries if each is not entry))
    found, confidence = _first(question, thinned, answers)
    return Trial(Origin.ITEMS, question, found, confidence, False, False, not _same_answer(shelf, entry, found))


def _first(question: str, shelf: Shelf, answers: Collection[int]) -> tuple[int | None, float]:
    """A suspended item never answers, and nor does one that a guard refused, whose confidence is zero."""
    matches = match(question, shelf) if shelf.entries and question.strip() else []
    surest = max(matches, key=lambda each: each.confidence, default=None)
    if surest and surest.confidence > 0 and surest.revision_id in answers:
        return surest.revision_id, float(surest.confidence)
    return None, 0


def _same_answer(shelf: Shelf, entry: Entry, found: int | None) -> bool:
    twins = (each for each in shelf.entries if each is entry or (entry.answer and each.answer == entry.answer))
    return any(each.revision_id == found for each in twins)
