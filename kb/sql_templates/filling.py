"""What a question sets in a template. It is data: nothing in it is ever spliced into SQL."""

from datetime import date
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel, ConfigDict


class Origin(StrEnum):
    QUESTION = "question"
    CONVERSATION = "conversation"
    DEFAULT = "default"
    WORKFLOW = "workflow"


class Period(BaseModel):
    model_config = ConfigDict(frozen=True)

    start: date
    end: date  # exclusive


class Value(BaseModel):
    """One parameter's value. Exactly one of `texts`, `period` and `number` is set, by the parameter's type."""

    model_config = ConfigDict(frozen=True)

    name: str
    origin: Origin
    words: tuple[str, ...] = ()  # the asker's own words that gave it
    texts: tuple[str, ...] = ()  # as the column holds them
    period: Period | None = None
    number: Decimal | None = None


class Filling(BaseModel):
    """Every parameter that applies, defaults included. An optional one that is absent leaves its condition out."""

    model_config = ConfigDict(frozen=True)

    values: tuple[Value, ...] = ()
    dropped: tuple[str, ...] = ()  # output columns
