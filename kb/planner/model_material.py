"""All that the planner shows a chat model: the asker's words, and approved text. Never a row, or a column's values."""

import re
from typing import Any

from kb.accounts.models import SENSITIVITIES
from kb.curated_qa.content import QAContent
from kb.language import chat
from kb.language.text import fold
from kb.planner.plan import Candidate, Found, Memory, Step
from kb.review import kinds
from kb.review.models import Revision
from kb.sql_templates.filling import Origin, Value
from kb.sql_templates.reading.periods import spell
from kb.sql_templates.template import TemplateContent

# Only documents are graded. Every other item counts as this.
UNGRADED = SENSITIVITIES.index("internal")
MOST_PHRASINGS = 3
LONGEST_TEXT = 700
# In a longer question there is no telling what a follow-up replaces.
LONGEST_FOLLOWED = 400


def previous_question(memory: Memory) -> str:
    return memory.question if len(memory.question) <= LONGEST_FOLLOWED else ""


def earlier_question(memory: Memory) -> str:
    """The whole of the conversation that may leave. It can hold the words of an approved question."""
    return previous_question(memory) if chat.may_send(UNGRADED) else ""


def require_sendable_readings(message: str, memory: Memory, everything: list[Found]) -> None:
    """Raises Unavailable if a follow-up was filled out with words of an earlier question that may not leave."""
    lent = _words(memory.question) - _words(message)
    if any(lent & _words(f"{found.ask.standing_alone} {found.reading}") for found in everything):
        _require_sendable(UNGRADED, "The question that this follows")


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold(text)))


def described(candidate: Candidate) -> dict[str, Any]:
    """Raises Unavailable for one that may not leave, since a model cannot judge what it has not seen."""
    step = candidate.step
    if step.finding:
        cited = Revision.objects.filter(pk__in=[each.revision_id for each in step.finding.citations])
        _require_sendable(max(cited.values_list("sensitivity", flat=True), default=len(SENSITIVITIES)))
        return {"kind": "quote from a document", "text": (step.finding.text or "")[:LONGEST_TEXT]}
    revision = _revision(step)
    _require_sendable(max(revision.sensitivity, UNGRADED))
    phrasings = sorted(revision.content["questions"], key=lambda each: each != candidate.question)[:MOST_PHRASINGS]
    if step.kind == kinds.QA:
        return {"kind": "answer", "written_for": phrasings, "text": revision.read(QAContent).answer[:LONGEST_TEXT]}
    if step.kind == kinds.WORKFLOW:
        return {"kind": "workflow", "written_for": phrasings}
    template = revision.read(TemplateContent)
    parameters = {name: parameter.type.value for name, parameter in template.parameters.items()}
    return {"kind": "query", "written_for": phrasings, "about": template.description, "parameters": parameters}


def values_of(step: Step) -> list[dict[str, str]]:
    """In the words that gave them. How a column spells a value is the database's to know."""
    return [
        {"name": value.name, "from": value.origin.value, "value": _said(each, value)}
        for each in (step, *step.steps)
        if each.filling
        for value in each.filling.values
    ]


def _said(step: Step, value: Value) -> str:
    if value.period:
        return spell(value.period)
    if value.number is not None:
        return f"{value.number:f}"
    if value.origin == Origin.DEFAULT:
        return str(_revision(step).read(TemplateContent).parameters[value.name].default)
    return ", ".join(value.words)


def _revision(step: Step) -> Revision:
    return Revision.objects.get(pk=step.revision_id or 0)


def _require_sendable(sensitivity: int, what: str = "A candidate") -> None:
    if not chat.may_send(sensitivity):
        raise chat.Unavailable(f"{what} is more sensitive than what the chat model may be sent.")
