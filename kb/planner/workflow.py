"""A workflow is a plan that a person approved, so it may have more steps than the planner's own."""

import json
from typing import Annotated, Literal

from pydantic import Field

from kb.review import kinds
from kb.review.content import Content, Groups, Key, Listing, NotQuestions, Phrasings, Strict
from kb.review.kinds import Reference
from kb.review.models import Revision
from kb.sql_templates.template import Parameter, TemplateContent

MOST_WORKFLOW_STEPS = 20


class WorkflowStep(Strict):
    kind: Literal["qa", "sql"]
    key: Key
    parameters: dict[str, str | int | float | list[str]] = {}


class WorkflowContent(Content):
    questions: Phrasings
    not_questions: NotQuestions = []
    steps: Annotated[list[WorkflowStep], Field(min_length=1, max_length=MOST_WORKFLOW_STEPS)]
    groups: Groups = []

    def listing(self) -> Listing:
        return Listing(self.questions[0], tuple(self.groups))


def reference_to(i: int, step: WorkflowStep) -> Reference:
    return Reference(step.kind, step.key, json.dumps(step.parameters, sort_keys=True), f"steps.{i}")


def parameters_of(revision: Revision | None) -> dict[str, Parameter]:
    """What a step that names this revision can fix."""
    return revision.read(TemplateContent).parameters if revision and revision.item.kind == kinds.TEMPLATE else {}


def spelt(fixed: str | float | list[str]) -> str:
    return " | ".join(fixed) if isinstance(fixed, list) else str(fixed)
