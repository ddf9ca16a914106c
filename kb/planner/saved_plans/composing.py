"""From a turn's proposal and a name to a workflow's content: which values stay fixed, and how it is asked for."""

import re

from kb.errors import Invalid, Stale
from kb.language.clauses import has_substance
from kb.planner import candidates
from kb.planner.plan import Standing
from kb.planner.proposals import ProposedStep, groups_for, values_of
from kb.planner.stock import Stock
from kb.planner.workflow import WorkflowContent
from kb.review import kinds
from kb.review.content import UNSTORABLE
from kb.review.scope import Scope
from kb.sql_templates import reading
from kb.sql_templates.reading.wording import label, listed
from kb.sql_templates.template import ParameterType, TemplateContent

LONGEST_NAME = 100
CHANGED = "One of these answers has changed since you asked. Ask again, and save that."


def compose(scope: Scope, stock: Stock, steps: list[ProposedStep], name: str) -> WorkflowContent:
    """A value is left free if the workflow, asked for with that value, does just what the asker wanted."""
    groups = groups_for(scope, [step.revision_id for step in steps])
    if groups is None or any(stock.find(step.kind, step.key) != step.revision_id for step in steps):
        raise Stale(CHANGED)
    wanted = _values(scope, stock, steps, "", [])
    if None in wanted:
        raise Stale(CHANGED)
    question = _checked(scope, stock, name)
    if breakdown := list(dict.fromkeys(label(each) for step in steps for each in step.breakdown)):
        question += f" by {listed(breakdown)}"
    if _values(scope, stock, steps, question, []) != wanted:
        raise Invalid("name", "This name holds a value that would change one of the answers. Choose one without it.")
    freed: list[str] = []
    joint = " for "
    for words in _may_be_freed(stock, steps):
        # The name may hold the value already.
        for tried in (question, question + joint + words):
            if _values(scope, stock, steps, tried, [*freed, words]) == wanted:
                freed, joint, question = [*freed, words], joint if tried == question else ", ", tried
                break
    written = [{"kind": step.kind, "key": step.key, "parameters": _fixed(step, freed)} for step in steps]
    return WorkflowContent.parse({"questions": [question], "steps": written, "groups": groups})


def _checked(scope: Scope, stock: Stock, name: str) -> str:
    name = " ".join(name.split()).rstrip(".?! ")
    if len(name) > LONGEST_NAME or UNSTORABLE.search(name):
        raise Invalid("name", f"A name is plain text of up to {LONGEST_NAME} characters.")
    bare = reading.without_values(scope, list(stock.templates.values()), name)
    if not any(map(has_substance, re.findall(r"\w+", bare))):
        raise Invalid("name", "Give it a name that says what it is for, such as “Monthly sales check”.")
    if any(each.standing > Standing.UNSURE for each in candidates.claims(scope, stock, name)):
        raise Invalid("name", "Asking this already gives another answer. Choose a different name.")
    return name


def _may_be_freed(stock: Stock, steps: list[ProposedStep]) -> list[str]:
    """Periods last. Values that differ between steps are being compared, and a bare number does not say what it is."""
    by_column: dict[str | None, set[str]] = {}
    for step in steps:
        for name, given in step.parameters.items():
            parameter = stock.templates[step.revision_id].read(TemplateContent).parameters[name]
            if not parameter.numeric:
                column = parameter.column if parameter.type == ParameterType.VALUE else None
                by_column.setdefault(column, set()).add(_words(given))
    periods = by_column.pop(None, set())
    return [min(words) for words in (*by_column.values(), periods) if len(words) == 1]


def _values(
    scope: Scope, stock: Stock, steps: list[ProposedStep], question: str, freed: list[str]
) -> list[dict[str, object] | None]:
    return [
        values_of(reading.read_step(scope, stock.templates[step.revision_id], _fixed(step, freed), question))
        for step in steps
        if step.kind == kinds.TEMPLATE
    ]


def _fixed(step: ProposedStep, freed: list[str]) -> dict[str, str | list[str]]:
    return {name: given for name, given in step.parameters.items() if _words(given) not in freed}


def _words(given: str | list[str]) -> str:
    return listed(given) if isinstance(given, list) else given
