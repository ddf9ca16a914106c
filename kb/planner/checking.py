"""The code check. Whoever made the plan, this decides whether it runs."""

from kb.planner.plan import MOST_STEPS, Found, Plan, Standing, Step
from kb.planner.reply import DOCUMENTS
from kb.planner.stock import Stock
from kb.planner.workflow import WorkflowContent
from kb.review import kinds
from kb.review.agents import Mode
from kb.review.scope import Scope
from kb.sql_templates.reading import check_filling


def objection(scope: Scope, stock: Stock, plan: Plan, everything: list[Found]) -> str | None:
    if not 0 < len(plan.steps) <= MOST_STEPS:
        return f"A plan has 1 to {MOST_STEPS} steps, and this one has {len(plan.steps)}."
    for step in plan.steps:
        served = [found for found in everything if _fits(step, found)]
        if not served:
            return "A step is not among the candidates that fit."
        if step.kind == DOCUMENTS:
            if scope.agent.settings.mode == Mode.VERIFIED_ONLY:
                return "This agent gives verified answers only."
            if any(c.standing.blocks and c.step.kind != DOCUMENTS for found in served for c in found.candidates):
                return "Documents may not answer a question that an approved item has a claim on."
        elif problem := _unsound(scope, stock, step, _words(served[0], stock)):
            return problem
    if unanswered := [found for found in everything if not any(_fits(step, found) for step in plan.steps)]:
        return f"No step answers “{unanswered[0].ask.words}”."
    return None


def _words(found: Found, stock: Stock) -> str:
    """What a value may be traced to."""
    return "\n".join(dict.fromkeys([found.reading, found.ask.words, stock.glossary.apply(found.reading)]))


def _fits(step: Step, found: Found) -> bool:
    return any(each.step == step and each.standing == Standing.FITS for each in found.candidates)


def _unsound(scope: Scope, stock: Stock, step: Step, words: str) -> str | None:
    if step.kind == kinds.QA and step.revision_id in stock.answers:
        return None
    if step.kind == kinds.TEMPLATE and step.revision_id in stock.templates and step.filling:
        assert step.revision_id is not None
        return check_filling(scope, stock.templates[step.revision_id], step.filling, words)
    if step.kind == kinds.WORKFLOW and step.revision_id in stock.workflows:
        assert step.revision_id is not None
        approved = stock.workflows[step.revision_id].read(WorkflowContent).steps
        if [inner.revision_id for inner in step.steps] != [stock.find(each.kind, each.key) for each in approved]:
            return "The steps are not those of the approved workflow."
        return next(filter(None, (_unsound(scope, stock, inner, words) for inner in step.steps)), None)
    return "A step names an item that this asker cannot be served."
