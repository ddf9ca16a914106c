"""The agents whose answers a revision could change."""

from dataclasses import dataclass

from django.db.models import Q

from kb.accounts.models import User
from kb.review import kinds
from kb.review.agents import Agent, AgentSettings, agents_for
from kb.review.models import Dependency, Revision, RevisionQuerySet


@dataclass(frozen=True)
class Reached:
    agent: Agent  # as it is published
    # Whether it would serve the revision. If not, it only holds something that rests on the item.
    holds: bool


def agent_revisions(revision: Revision) -> RevisionQuerySet:
    """The published settings of each agent that has the item, is asked to take it, or has what rests on it."""
    live = Revision.objects.of(kinds.AGENT).live()
    if revision.item.kind == kinds.AGENT:
        return live.filter(item=revision.item_id)
    return live.filter(Q(bundle__items__overlap=_with_dependants(revision.item_id)) | Q(item__key__in=revision.joins))


def reached_by(revision: Revision) -> list[Reached]:
    slugs = agent_revisions(revision).order_by("title").values_list("item__key", flat=True)
    operator = User.objects.operator()
    return [Reached(agent, holds(agent, revision)) for slug in slugs for agent in agents_for(operator, slug)]


def holds(agent: Agent, revision: Revision) -> bool:
    item = revision.item
    if item.kind == kinds.AGENT:
        return agent.item_id == item.pk
    return agent.slug in revision.joins or item.key in agent.settings.bundle.get(item.kind, [])


def as_agent(revision: Revision) -> Agent:
    """An agent's own revision, as if it were published."""
    return Agent(revision.item.key, revision.item_id, revision.pk, revision.read(AgentSettings))


def _with_dependants(item_id: int) -> list[int]:
    found, new = {item_id}, {item_id}
    while new:
        resting = Dependency.objects.filter(on__in=new, revision__in=Revision.objects.live())
        new = set(resting.values_list("revision__item", flat=True)) - found
        found |= new
    return sorted(found)
