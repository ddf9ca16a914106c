"""A workflow is a plan that a person approved, so it may have more steps than the planner's own."""

from typing import Annotated, Literal

from pydantic import Field

from kb.review.content import Content, Groups, Key, Listing, NotQuestions, Phrasings, Strict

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
