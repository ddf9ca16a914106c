"""The form in which the chat model gives its plan."""

from datetime import date
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, create_model

from kb.planner.plan import Candidate


class Given(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    words: list[str]
    number: float | None
    first_day: date | None
    last_day: date | None


class Choice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: str
    candidate: str | None
    values: list[Given]


class Choices(BaseModel):
    model_config = ConfigDict(extra="forbid")

    steps: list[Choice]


def form_for(allowed: dict[str, dict[str, Candidate]]) -> type[Choices]:
    """Narrowed to these ids and lengths, since a small model fills an open list until it is cut off.

    The limits steer a server that enforces schemas. They validate nothing: the plan's check does, and names the fault.
    """
    labelled = {label: each for candidates in allowed.values() for label, each in candidates.items()}
    most_values = max((len(each.step.filling.values) for each in labelled.values() if each.step.filling), default=0)
    label_or_null = WithJsonSchema({"anyOf": [{"type": "string", "enum": list(labelled)}, {"type": "null"}]})

    class Narrowed(Choice):
        question: str = Field(json_schema_extra={"enum": [*allowed]})
        candidate: Annotated[str | None, label_or_null]
        values: list[Given] = Field(json_schema_extra={"maxItems": most_values})

    one_for_each = Field(json_schema_extra={"minItems": len(allowed), "maxItems": len(allowed)})
    return create_model(Choices.__name__, __base__=Choices, steps=(list[Narrowed], one_for_each))
