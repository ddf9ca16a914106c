"""A template: one approved SELECT, with what a question may set in it and leave out of it."""

import re
from collections.abc import Mapping
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    FiniteFloat,
    StrictInt,
    StringConstraints,
    model_validator,
)

from kb.review.audience import Audience
from kb.review.content import Content, Groups, Key, Line, Listing, NotQuestions, Phrasings, Strict, Verbatim
from kb.sql_templates.layer import Description, Name, as_text

LONGEST_SQL = 20_000
LARGEST_NUMBER = 2**63 - 1


class ParameterType(StrEnum):
    VALUE = "value"
    PERIOD = "period"
    INTEGER = "integer"
    NUMBER = "number"

    @property
    def label(self) -> str:
        return "Whole number" if self == ParameterType.INTEGER else self.value.capitalize()


class Parameter(Strict):
    type: ParameterType
    column: Name | None = None  # "table.column"
    optional: bool = False
    # Text for a value or a period ("last month"), and a number for the other types.
    default: StrictInt | FiniteFloat | Line | None = None
    min: StrictInt | FiniteFloat | None = None
    max: StrictInt | FiniteFloat | None = None

    @model_validator(mode="before")
    @classmethod
    def _default_as_its_type(cls, body: object) -> object:
        if not isinstance(body, Mapping) or (default := body.get("default")) is None:
            return body
        if isinstance(default, list | dict):
            raise ValueError("A default is one value, one number or one period.")
        text = str(as_text(default))
        if body.get("type") not in (ParameterType.INTEGER, ParameterType.NUMBER):
            return {**body, "default": text}
        try:
            return {**body, "default": int(text) if re.fullmatch(r"-?\d+", text) else float(text)}
        except ValueError:
            raise ValueError("The default should be a number.") from None

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if self.type == ParameterType.VALUE and self.column is None:
            raise ValueError("A value parameter needs the column that its values come from, as table.column.")
        if not self.numeric and (self.min is not None or self.max is not None):
            raise ValueError("Only an integer or a number has a min and a max.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("The min is above the max.")
        if self.numeric and self.default is not None and not self.admits(Decimal(str(self.default))):
            raise ValueError("The default is outside min and max, or is not of this type.")
        return self

    @property
    def numeric(self) -> bool:
        return self.type in (ParameterType.INTEGER, ParameterType.NUMBER)

    @property
    def required(self) -> bool:
        """Whether the question has to give it."""
        return not self.optional and self.default is None

    def admits(self, number: Decimal) -> bool:
        return (
            number.is_finite()
            and -LARGEST_NUMBER <= number <= LARGEST_NUMBER
            and (self.type != ParameterType.INTEGER or number == number.to_integral_value())
            and (self.min is None or number >= Decimal(str(self.min)))
            and (self.max is None or number <= Decimal(str(self.max)))
        )

    def placeholders(self, name: str) -> tuple[str, ...]:
        return (f"{name}_start", f"{name}_end") if self.type == ParameterType.PERIOD else (name,)


def _parameter_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,59}", name):
        raise ValueError("A parameter's name has up to 60 letters, digits and underscores, and starts with a letter.")
    return name


class TemplateContent(Content):
    source: Key
    questions: Phrasings
    not_questions: NotQuestions = []
    description: Description = ""
    sql: Annotated[Verbatim, StringConstraints(max_length=LONGEST_SQL)]
    parameters: Annotated[
        dict[Annotated[str, AfterValidator(_parameter_name)], Parameter],
        BeforeValidator(lambda parameters: {} if parameters is None else parameters),
    ] = {}
    droppable: Annotated[list[Line], BeforeValidator(lambda names: [] if names is None else names)] = []
    audience: Audience = "internal"
    groups: Groups = []

    def listing(self) -> Listing:
        return Listing(self.questions[0], tuple(self.groups))
