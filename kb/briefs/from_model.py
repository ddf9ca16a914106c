"""A chat model reads what the local reader could not. It never decides who a statement is about."""

import json
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from kb.briefs.facts import Fact
from kb.briefs.figures import Sort, find_figures
from kb.briefs.models import Brief
from kb.briefs.reading import reader_agrees, speaks_of
from kb.briefs.statements import Statement
from kb.language import chat
from kb.language.inference import entail
from kb.review.models import Revision
from kb.review.scope import scope_for

PROMPT = "brief.v1"
ENTAILED = 0.9


class Proposed(BaseModel):
    model_config = ConfigDict(extra="forbid")

    evidence: str
    value: str


class Proposals(BaseModel):
    model_config = ConfigDict(extra="forbid")

    claims: list[Proposed]


def sendable(brief: Brief) -> set[int]:
    """The revisions whose words may leave. A document's present sensitivity binds its older revisions too."""
    if not scope_for(brief.by, brief.agent.key).agent.settings.outside_models:
        return set()
    documents = brief.documents.all()
    present = Revision.objects.last_published().filter(item__in=documents.values("item"))
    barred = {each.item_id for each in [*documents, *present] if not chat.may_send(each.sensitivity)}
    return {each.pk for each in documents if each.item_id not in barred}


def values_from_model(subject: str, fact: Fact, statements: Sequence[Statement]) -> dict[Statement, str]:
    """Only what passes the check against its own statement. Raises ChatFailure."""
    numbered = {f"E{number}": each for number, each in enumerate(statements, 1)}
    evidence = [
        {"id": name, "heading": each.passage.section, "label": each.label, "text": each.text}
        for name, each in numbered.items()
    ]
    material = json.dumps({"subject": subject, "fact": fact.names, "evidence": evidence}, ensure_ascii=False)
    values: dict[Statement, str] = {}
    for name, proposed in {
        each.evidence: each.value for each in chat.ask(PROMPT, material, Proposals).value.claims
    }.items():
        if name in numbered and (value := _checked(fact, numbered[name], proposed.strip())):
            values[numbered[name]] = value
    return values


def _checked(fact: Fact, statement: Statement, proposed: str) -> str:
    """The value as the statement has it, so that a model can drop neither a "from" nor a "not"."""
    text = statement.text
    if fact.sort == Sort.TEXT:
        if (
            not proposed
            or proposed not in text
            or not (speaks_of(fact, statement) or _follows(fact, statement, proposed))
        ):
            return ""
        return text if fact.is_denied_in(text) else proposed
    meant = {(each.amount, each.unit) for each in find_figures(proposed, statement.label)}
    for figure in fact.figures(text, statement.label):
        if meant == {(figure.amount, figure.unit)} and (
            reader_agrees(fact, statement, figure) or _follows(fact, statement, text[figure.start : figure.end])
        ):
            return figure.words
    return ""


def _follows(fact: Fact, statement: Statement, value: str) -> bool:
    premise = f"{statement.label}: {statement.text}".removeprefix(": ")
    return float(entail([(premise, f"The {fact.name.lower()} is {value}.")])[0][0]) >= ENTAILED
