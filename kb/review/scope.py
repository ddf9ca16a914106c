"""Who asks which agent, and when."""

from dataclasses import dataclass
from datetime import date, datetime

from django.utils import timezone

from kb.accounts.models import User
from kb.errors import Forbidden
from kb.review.agents import Agent, agent_for
from kb.review.content import KEY


@dataclass(frozen=True)
class Scope:
    agent: Agent
    asker: User
    groups: tuple[str, ...]
    # The clock for relative dates and validity dates. What is published goes by the database's clock.
    now: datetime

    @property
    def today(self) -> date:
        return self.now.astimezone(self.agent.zone).date()


def scope_for(asker: User, slug: str, now: datetime | None = None) -> Scope:
    """Make one for each question, so that a change of permissions holds from the next. A naive `now` is the agent's."""
    agent = agent_for(asker, slug) if KEY.fullmatch(slug) else None
    if agent is None:
        raise Forbidden(f"There is no published agent {slug!r} that {asker.username} may use.")
    now = now or timezone.now()
    groups = tuple(asker.groups.values_list("name", flat=True))
    return Scope(agent, asker, groups, now if now.tzinfo else now.replace(tzinfo=agent.zone))
