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
from kb.review.scope import Scope
from kb.sql_templates import reading
from kb.sql_templates.filling import Filling, Origin, Value

TOO_MANY = f"I can answer up to {MOST_STEPS} questions at a time. Please ask them separately."


@dataclass(frozen=True)
class ProposedStep(Option):
    # What the asker gave, in a form that reads the same again: a period stays "last month".
    parameters: dict[str, str | list[str]]


def too_many(scope: Scope, stock: Stock, everything: list[Found]) -> Reply:
    refused = refusal(Reason.TOO_MANY_STEPS, TOO_MANY)
    proposal: list[Option] = []
    for each in _too_long(everything):
        assert each.step.revision_id is not None
        parameters = {value.name: _as_given(value) for value in _given(each.step.filling)}
        if not _gives(scope, stock, WorkflowStep(kind=each.step.kind, key=each.key, parameters=parameters), each.step):
            return refused
        proposal.append(ProposedStep(each.step.kind, each.key, each.question, each.step.revision_id, parameters))
    return replace(refused, proposal=proposal)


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
    free = {value.name: _as_given(value) for value in _given(step.filling)}
    return _gives(scope, stock, approved.model_copy(update={"parameters": free | approved.parameters}), step)


def _gives(scope: Scope, stock: Stock, written: WorkflowStep, step: Step) -> bool:
    if step.filling is None or step.revision_id is None:
        return True
    read = reading.read_step(scope, stock.templates[step.revision_id], written.parameters, "")
    return read.fit == reading.Fit.FITS and _values(read.filling) == _values(step.filling)


def _given(filling: Filling | None) -> list[Value]:
    return [value for value in filling.values if value.origin != Origin.DEFAULT] if filling else []


def _as_given(value: Value) -> str | list[str]:
    if value.texts:
        return list(value.texts) if len(value.texts) > 1 else value.texts[0]
    return " ".join(value.words) if value.number is None else f"{value.number:f}"


def _values(filling: Filling | None) -> dict[str, object]:
    return {v.name: (frozenset(v.texts), v.period, v.number) for v in filling.values} if filling else {}
