"""A preview's findings, as they are stored: ids and offsets, so that deleting a turn or a document leaves no words."""

from enum import StrEnum
from uuid import UUID

from pydantic import BaseModel


class Given(BaseModel):
    """One part of a reply. A quotation has its place in the document's text."""

    revision: int
    start: int = 0
    end: int = 0


class Gist(BaseModel):
    reason: str = ""  # why there is no answer
    given: list[Given] = []
    rests_on: list[int] = []  # every revision that a viewer must be allowed to see


class Effect(StrEnum):
    BROKEN = "broken"
    UNCHECKED = "unchecked"  # it could not be answered before or after, so it counts as broken
    FIXED = "fixed"
    CHANGED = "changed"


class Change(BaseModel):
    """A stored case or a real question that would get another answer."""

    agent: str
    case: int | None = None
    turn: UUID | None = None
    before: Gist
    after: Gist
    effect: Effect = Effect.CHANGED

    @property
    def breaks(self) -> bool:
        return self.effect in (Effect.BROKEN, Effect.UNCHECKED)


class Likeness(StrEnum):
    """The strongest first."""

    PHRASING = "Has the same phrasing"
    FILE = "Has the same file"
    ANSWERS = "Already answers"
    CLOSE = "Could be mistaken for it on"
    ANSWER = "Has the same answer"


class Collision(BaseModel):
    agent: str
    revision: int
    likeness: Likeness
    phrasing: str = ""  # the previewed revision's own


class NearMiss(BaseModel):
    agent: str
    question: str
    differs: str


class Report(BaseModel):
    basis: str = ""  # see `standing.basis_of`
    last_publication: int = 0
    cases: list[int] = []  # all that were considered
    changes: list[Change] = []
    suspends: list[int] = []
    collisions: list[Collision] = []
    near_misses: list[NearMiss] = []
