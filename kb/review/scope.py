"""Who asks which agent, and when."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from django.utils import timezone

from kb.accounts.models import User
from kb.errors import Forbidden, Invalid
from kb.review.agents import Agent, agents_for
from kb.review.content import KEY, UNSTORABLE
from kb.review.editions import Kept
from kb.review.publishing import settle_scheduled

MOST_FILTER_VALUES = 200
LONGEST_FILTER_TEXT = 1000

_agents: Kept[list[Agent]] = Kept(size=len)


@dataclass(frozen=True)
class Scope:
    agent: Agent
    asker: User
    groups: tuple[str, ...]
    # The clock for relative dates and validity dates. What is published goes by the database's clock.
    now: datetime
    # From the request: a document is searched only if each of these metadata fields has one of its values.
    filters: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    # For previews alone: revisions to treat as published and in the bundle, in place of their items' live ones.
    drafts: tuple[int, ...] = ()

    @property
    def today(self) -> date:
        return self.now.astimezone(self.agent.zone).date()


def scope_for(asker: User, slug: str, now: datetime | None = None, *, filters: object = None) -> Scope:
    """Make one for each question, so that a change of permissions holds from the next. A naive `now` is the agent's."""
    settle_scheduled()
    groups = tuple(asker.groups.values_list("name", flat=True))
    key = (slug, frozenset(groups), asker.clearance, asker.is_active, asker.is_operator)
    agents = _agents.get(key, lambda: agents_for(asker, slug, groups)) if KEY.fullmatch(slug) else []
    if not agents:
        raise Forbidden(f"There is no published agent {slug!r} that {asker.username} may use.")
    agent, now = agents[0], now or timezone.now()
    return Scope(agent, asker, groups, now if now.tzinfo else now.replace(tzinfo=agent.zone), read_filters(filters))


def read_filters(given: object) -> dict[str, tuple[str, ...]]:
    """A request's filters. One that cannot be understood is refused, since ignoring it would widen the search."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise Invalid("filters", "Give each field's name with a value or a list of values.")
    filters = {str(name).strip(): as_texts(held) for name, held in given.items()}
    if len(filters) < len(given):
        raise Invalid("filters", "A field is named twice.")
    if sum(map(len, filters.values())) > MOST_FILTER_VALUES:
        raise Invalid("filters", f"There can be up to {MOST_FILTER_VALUES} values in all.")
    for name, values in filters.items():
        if not name or any(len(text) > LONGEST_FILTER_TEXT or UNSTORABLE.search(text) for text in (name, *values)):
            raise Invalid("filters", f"Names and values are plain text of 1 to {LONGEST_FILTER_TEXT:,} characters.")
        if not values or not all(values):
            raise Invalid("filters", f"{name!r} needs a text, a number, true or false, or a list of these.")
    return filters


def as_texts(held: object) -> tuple[str, ...]:
    """A metadata value or a list of them, as a command line would spell each. Anything else is an empty text."""
    return tuple(map(_as_text, held if isinstance(held, list | tuple) else [held]))


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip() if isinstance(value, str | int | float) else ""
