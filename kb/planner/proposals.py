"""What becomes of a plan that has more steps than the planner may run.

After the candidates stage, `folded` replaces it with the approved workflow that has the same steps, if there is one.
If there is none, `too_many` refuses it and proposes it as a workflow.
"""

from dataclasses import dataclass, replace

from kb.planner.plan import MOST_STEPS, Candidate, Found, Standing, Step
from kb.planner.reply import Option, Reason, Reply, refusal
from kb.planner.stock import Stock
from kb.planner.understanding import Ask
from kb.planner.workflow import MOST_WORKFLOW_STEPS, WorkflowContent, WorkflowStep
from kb.review import kinds
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates import reading
from kb.sql_templates.filling import Filling, Origin, Value

TOO_MANY = f"I can answer up to {MOST_STEPS} questions at a time. Please ask them separately."


@dataclass(frozen=True)
class ProposedStep(Option):
    # What the asker gave, in a form that reads the same again: a period stays "last month".
    parameters: dict[str, str | list[str]]
    breakdown: list[str]  # the groupings that were asked for


def too_many(scope: Scope, stock: Stock, everything: list[Found]) -> Reply:
    refused = refusal(Reason.TOO_MANY_STEPS, TOO_MANY)
    proposal: list[Option] = []
    for each in _too_long(everything):
        step, parameters, breakdown = each.step, _given(each.step.filling), []
        assert step.revision_id is not None
        if step.filling:
            again = reading.read_step(scope, stock.templates[step.revision_id], parameters, "")
            if values_of(again) != _values(step.filling):
                return refused
            breakdown = [name for name in again.filling.dropped if name not in step.filling.dropped]
        proposal.append(ProposedStep(step.kind, each.key, each.question, step.revision_id, parameters, breakdown))
    if not proposal or groups_for(scope, [each.revision_id for each in proposal]) is None:
        return refused
    return replace(refused, proposal=proposal)


def groups_for(scope: Scope, revision_ids: list[int]) -> list[str] | None:
    """Groups whose members may all read these steps, their sources and the agent. None if the asker is in no such."""
    steps = Revision.objects.filter(pk__in=revision_ids)
    keys = list(steps.of(kinds.TEMPLATE).values_list("content__source", flat=True))
    sources = Revision.objects.servable(scope).of(kinds.SOURCE).filter(item__key__in=keys)
    lists = [*steps.values_list("groups", flat=True), *sources.values_list("groups", flat=True)]
    if not (restrictions := [set(groups) for groups in (*lists, scope.agent.settings.groups) if groups]):
        return []
    shared = set.intersection(*restrictions)
    return sorted(shared) if shared.intersection(scope.groups) else None


def values_of(read: reading.Reading) -> dict[str, object] | None:
    """What a step would run with, wherever each value came from. None if it would not run."""
    return _values(read.filling) if read.fit == reading.Fit.FITS else None


def folded(scope: Scope, stock: Stock, everything: list[Found]) -> list[Found]:
    """The questions as one, if an approved workflow has just the steps that they need. Otherwise they are unchanged."""
    steps = [each.step for each in _too_long(everything)]
    for pk, revision in sorted(stock.workflows.items()) if steps else ():
        if ordered := _in_order_of(scope, stock, revision.read(WorkflowContent), steps):
            words = "\n".join(found.ask.words for found in everything)
            read = "\n".join(stock.glossary.apply(found.reading) + "\n" + found.reading for found in everything)
            why = "It has the very steps that these questions need."
            whole = Candidate(
                Step(kinds.WORKFLOW, pk, steps=ordered), Standing.FITS, revision.item.key, revision.title, why, 1
            )
            return [Found(Ask(words, (read,)), read, (whole,))]
    return everything


def _too_long(everything: list[Found]) -> list[Candidate]:
    """A candidate for each step, if there are too many to run and a workflow could hold them all."""
    chosen = [found.chosen for found in everything]
    approved = [each for each in chosen if each and each.step.kind in (kinds.QA, kinds.TEMPLATE)]
    distinct = list({each.step: each for each in approved}.values())
    return distinct if len(approved) == len(chosen) and MOST_STEPS < len(distinct) <= MOST_WORKFLOW_STEPS else []


def _in_order_of(scope: Scope, stock: Stock, workflow: WorkflowContent, steps: list[Step]) -> tuple[Step, ...]:
    left, ordered = list(steps), []
    for approved in workflow.steps:
        step = next((each for each in left if _is_step(scope, stock, approved, each)), None)
        if step is None:
            return ()
        left.remove(step)
        ordered.append(step)
    return () if left else tuple(ordered)


def _is_step(scope: Scope, stock: Stock, approved: WorkflowStep, step: Step) -> bool:
    """Whether the workflow's step, with the asker's values for what it leaves free, is the one that was asked for."""
    if stock.find(approved.kind, approved.key) != step.revision_id:
        return False
    if step.filling is None or step.revision_id is None:
        return True
    preset = {**_given(step.filling), **approved.parameters}
    return values_of(reading.read_step(scope, stock.templates[step.revision_id], preset, "")) == _values(step.filling)


def _given(filling: Filling | None) -> dict[str, str | list[str]]:
    return {each.name: _as_given(each) for each in filling.values if each.origin != Origin.DEFAULT} if filling else {}


def _as_given(value: Value) -> str | list[str]:
    if value.texts:
        return list(value.texts) if len(value.texts) > 1 else value.texts[0]
    return " ".join(value.words) if value.number is None else f"{value.number:f}"


def _values(filling: Filling) -> dict[str, object]:
    return {each.name: (frozenset(each.texts), each.period, each.number) for each in filling.values}
