"""What a revision says: a validated, frozen value for each kind of item."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
)

from kb.errors import Invalid
from kb.language.text import plain

M = TypeVar("M", bound=BaseModel)

KEY = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
MOST_NOT_QUESTIONS = 200


def check_key(key: str) -> str:
    if not KEY.fullmatch(key):
        raise ValueError("A key has up to 100 letters, digits, dots, dashes and underscores, and starts with no mark.")
    return key


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("This cannot be empty.")
    return text


Key = Annotated[str, AfterValidator(check_key)]
Verbatim = Annotated[str, AfterValidator(_not_blank)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000), AfterValidator(_not_blank)]
GroupName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Groups = Annotated[list[GroupName], BeforeValidator(lambda groups: [] if groups is None else groups)]
Phrasings = Annotated[list[Line], Field(min_length=1, max_length=500)]


def _unlike_the_questions(examples: list[str], info: ValidationInfo) -> list[str]:
    if len(examples) > MOST_NOT_QUESTIONS:
        raise ValueError(f"An item can have up to {MOST_NOT_QUESTIONS} of these.")
    own = {plain(question) for question in info.data.get("questions", [])} if examples else set()
    for example in examples:
        if plain(example) in own:
            raise ValueError(f"“{example}” is also one of the item's own questions. Remove it from one of the lists.")
    return examples


# Questions that look like an item's but must not get its answer. Declare it after `questions`.
NotQuestions = Annotated[
    list[Line],
    BeforeValidator(lambda examples: [] if examples is None else examples),
    AfterValidator(_unlike_the_questions),
]


@dataclass(frozen=True)
class Listing:
    """What the lifecycle needs to know of any content, to list it and to decide who is served it when."""

    title: str
    groups: tuple[str, ...] = ()
    sensitivity: int = 0  # an index in SENSITIVITIES
    valid_from: date | None = None
    valid_until: date | None = None


class Strict(BaseModel):
    """A part of some content. A field that it does not know is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def parse(cls, data: object) -> Self:
        parsed = validated(cls, data)
        for path, text in _strings(parsed.model_dump()):
            if UNSTORABLE.search(text):
                raise Invalid(path, "This holds a character that is not text.")
        return parsed

    def stored(self) -> dict[str, Any]:
        """Defaults are left out, so that a field added later changes no stored hash."""
        return self.model_dump(mode="json", exclude_defaults=True)


class Content(Strict):
    def listing(self) -> Listing:
        raise NotImplementedError


def validated(model: type[M], data: object) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise _invalid(error) from error


def _invalid(error: ValidationError) -> Invalid:
    # A misspelt field is also a missing one; the misspelling is the cause.
    first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    message = {
        "extra_forbidden": "There is no such field.",
        "date_from_datetime_parsing": "Write a real date, as YYYY-MM-DD.",
        "date_from_datetime_inexact": "Write a real date, as YYYY-MM-DD.",
        "missing": "This field is required.",
        "model_type": "This should be a set of named fields.",
        "string_type": "This should be text. In YAML, put quotes around it.",
    }.get(first["type"], first["msg"].removeprefix("Value error, "))
    return Invalid(".".join(map(str, first["loc"])), message)


def _strings(value: object, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, Mapping):
        for name, inner in value.items():
            yield path, str(name)
            yield from _strings(inner, f"{path}.{name}".lstrip("."))
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _strings(inner, path)
