"""Agents: their settings are an item like any other, and its key is the agent's slug."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, Field

from kb.accounts.models import User
from kb.review import kinds
from kb.review.content import Content, Groups, Key, Line, Listing
from kb.review.glossary import Glossary
from kb.review.models import Revision
from kb.review.topics import Topics

time_zones = lru_cache(maxsize=1)(available_timezones)


class Mode(StrEnum):
    VERIFIED_ONLY = "verified_only"
    GROUNDED = "grounded"
    OPEN = "open"

    @property
    def promise(self) -> str:
        return {
            Mode.VERIFIED_ONLY: "Verified answers only",
            Mode.GROUNDED: "Verified answers and cited documents",
            Mode.OPEN: "Verified answers, cited documents and labelled general answers",
        }[self]


class Strictness(StrEnum):
    STRICT = "strict"
    BALANCED = "balanced"
    LENIENT = "lenient"

    @property
    def label(self) -> str:
        return {
            Strictness.STRICT: "Strict: answers less, and asks “did you mean” more",
            Strictness.BALANCED: "Balanced",
            Strictness.LENIENT: "Lenient: answers more, and is wrong more often",
        }[self]


def _known_zone(name: str) -> str:
    if name not in time_zones():
        raise ValueError(f"{name!r} is not a time zone. Use a name such as Australia/Sydney or UTC.")
    return name


# Each locale with its country, and whether 03/04 has the day first there. Where both orders are in use, it is None.
LOCALES: dict[str, tuple[str, bool | None]] = {
    "en-AU": ("Australia", True),
    "en-CA": ("Canada", None),
    "en-GB": ("United Kingdom", True),
    "en-IE": ("Ireland", True),
    "en-IN": ("India", True),
    "en-NZ": ("New Zealand", True),
    "en-SG": ("Singapore", True),
    "en-US": ("United States", False),
    "en-ZA": ("South Africa", None),
}


def _known_locale(name: str) -> str:
    if name not in LOCALES:
        raise ValueError(f"{name!r} is not a supported locale. Use one of {', '.join(LOCALES)}.")
    return name


def _tidy(bundle: dict[str, list[str]]) -> dict[str, list[str]]:
    return {kind: sorted(set(keys)) for kind, keys in bundle.items() if keys}


class AgentSettings(Content):
    name: Line
    description: str = ""
    mode: Mode = Mode.VERIFIED_ONLY
    strictness: Strictness = Strictness.BALANCED
    glossary: Glossary = {}
    declined_topics: Topics = []
    outside_models: bool = True  # without them, nothing that is asked of this agent goes to the chat model
    timezone: Annotated[str, AfterValidator(_known_zone)] = "UTC"
    locale: Annotated[str, AfterValidator(_known_locale)] | None = None
    fiscal_year_starts: Annotated[int, Field(ge=1, le=12)] | None = None
    groups: Groups = []
    approver_groups: Groups = []
    approvals: Literal[1, 2] = 1
    review_here: bool = False  # no `--publish`, and no single-person mode
    bundle: Annotated[dict[str, list[Key]], AfterValidator(_tidy)] = {}  # kind -> keys

    @property
    def day_first(self) -> bool | None:
        return LOCALES[self.locale][1] if self.locale else None

    def listing(self) -> Listing:
        return Listing(self.name, tuple(self.groups))


@dataclass(frozen=True)
class Agent:
    """An agent as it is published."""

    slug: str
    item_id: int
    revision_id: int
    settings: AgentSettings

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.settings.timezone)


def agents_for(user: User, slug: str | None = None, groups: tuple[str, ...] | None = None) -> list[Agent]:
    revisions = Revision.objects.of(kinds.AGENT, slug).live().visible_to(user, groups).order_by("title")
    return [_agent(*row) for row in revisions.values_list("item__key", "item_id", "pk", "content_hash")]


def agent_for(user: User, slug: str) -> Agent | None:
    """None both for an agent that does not exist and for one that this user may not use."""
    return next(iter(agents_for(user, slug)), None)


@lru_cache(maxsize=256)
def _agent(slug: str, item_id: int, revision_id: int, content_hash: str) -> Agent:
    # A bundle can name thousands of items, and a published revision never changes.
    return Agent(slug, item_id, revision_id, Revision.objects.get(pk=revision_id).read(AgentSettings))
