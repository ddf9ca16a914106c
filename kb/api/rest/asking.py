"""The agents that a user may ask, and asking them."""

from typing import Annotated, Any
from uuid import UUID

from django.http import Http404
from pydantic import ConfigDict, Field

from kb.accounts.models import TokenScope, User
from kb.api.rest.operations import Call, operation
from kb.api.rest.paging import Page, Paging
from kb.api.rest.shapes import Given, described_as
from kb.errors import Forbidden, Invalid
from kb.operations.admission import admitted
from kb.planner.answering import answer
from kb.planner.conversations import conversation_named
from kb.planner.models import Conversation
from kb.planner.reply import Citation, Option, Outcome, Part, Reason
from kb.planner.stages import LONGEST_QUESTION
from kb.review.agents import Agent, Mode, agents_for
from kb.review.content import Strict
from kb.review.scope import Scope, scope_for

Objects = list[dict[str, Any]]
FilterValue = str | float | bool


class AgentSummary(Given):
    slug: str
    name: str
    description: str
    mode: Mode


class AgentPage(Page[AgentSummary]):
    pass


class Pick(Strict):
    """An option that was offered. It can be sent back whole."""

    model_config = ConfigDict(extra="ignore")

    kind: str = Field(min_length=1)
    key: str = Field(min_length=1)


class Question(Strict):
    model_config = ConfigDict(extra="ignore")

    # An empty or overlong question is the planner's to refuse, the same way for every way in.
    question: str = Field(description=f"One of more than {LONGEST_QUESTION:,} characters gets a refusal.")
    conversation: UUID | None = Field(None, description="An earlier reply's `conversation`, for a follow-up.")
    pick: Pick | None = Field(None, description="Send the option's `question` with it.")
    filters: Annotated[Any, described_as(dict[str, FilterValue | list[FilterValue]] | None)] = Field(
        None, description="Metadata that a document must have, by field."
    )


class Answer(Given):
    """A reply. Only the outcome `answered` has parts, and then the whole question was answered."""

    model_config = ConfigDict(extra="allow")

    id: UUID
    conversation: UUID
    outcome: Outcome
    reason: Annotated[str | None, described_as(Reason | None)]
    message: str
    parts: Annotated[Objects, described_as(list[Part])]
    options: Annotated[Objects, described_as(list[Option])]
    search_results: Annotated[Objects, described_as(list[Citation])] = Field(
        [], description="The nearest passages, which are not an answer."
    )
    proposal: Annotated[Objects, described_as(list[Option])] = Field(
        [], description="The steps of a plan that was too long to run, and can be saved as a workflow."
    )


@operation(TokenScope.ASK)
def list_agents(request: Call, query: Paging) -> AgentPage:
    """List the agents that you may ask."""
    return AgentPage.of(request, query, agents_for(request.user), lambda agents: map(_summary, agents))


@operation(TokenScope.ASK)
def ask(request: Call, slug: str, body: Question) -> Answer:
    """Ask a question.

    A refusal is a 200, with the outcome `refused`.
    """
    scope = scope_of(request.user, slug, body.filters)
    conversation = conversation_of(scope, body.conversation) if body.conversation else None
    with admitted(request.user):
        turn = answer(scope, body.question, conversation, pick=(body.pick.kind, body.pick.key) if body.pick else None)
    return Answer.model_validate(turn.as_json())


def scope_of(asker: User, slug: str, filters: object = None) -> Scope:
    try:
        return scope_for(asker, slug, filters=filters)
    except Forbidden as problem:
        raise Http404(str(problem)) from None


def conversation_of(scope: Scope, name: UUID) -> Conversation:
    try:
        return conversation_named(scope, name)
    except Invalid as problem:
        raise Http404(problem.message) from None


def _summary(agent: Agent) -> AgentSummary:
    settings = agent.settings
    return AgentSummary(slug=agent.slug, name=settings.name, description=settings.description, mode=settings.mode)
