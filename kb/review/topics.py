"""The topics that an agent declines, and how a person writes them down."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from kb.language.text import fold
from kb.review.content import Strict

MOST_TOPICS = 50
MOST_EXAMPLES = 20


def _one_line(text: str) -> str:
    if not any(character.isalnum() for character in text):
        raise ValueError("A topic and each of its examples need at least one word.")
    return " ".join(text.split())


def _no_dash_first(name: str) -> str:
    if name.startswith("-"):
        raise ValueError("A topic's name cannot start with a dash, which marks an example. Name the topic first.")
    return name


class Topic(Strict):
    name: Annotated[str, StringConstraints(max_length=100), AfterValidator(_one_line), AfterValidator(_no_dash_first)]
    examples: Annotated[
        list[Annotated[str, StringConstraints(max_length=300), AfterValidator(_one_line)]],
        Field(max_length=MOST_EXAMPLES),
    ] = []

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, given: object) -> object:
        return {"name": given} if isinstance(given, str) else given


def _each_once(topics: list[Topic]) -> list[Topic]:
    names = [fold(topic.name) for topic in topics]
    for topic, name in zip(topics, names, strict=True):
        if names.count(name) > 1:
            raise ValueError(f"“{topic.name}” is listed twice.")
    return topics


Topics = Annotated[
    list[Topic],
    Field(max_length=MOST_TOPICS),
    BeforeValidator(lambda topics: [] if topics is None else topics),
    AfterValidator(_each_once),
]


def write_topics(topics: list[Topic]) -> str:
    return "\n".join(line for topic in topics for line in (topic.name, *(f"- {each}" for each in topic.examples)))


def read_topics(text: str) -> list[dict[str, object]]:
    """A topic on a line, and under it each example after a dash. The result is not yet validated."""
    topics: list[tuple[str, list[str]]] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith("-") and topics:
            topics[-1][1].append(line[1:].strip())
        else:
            topics.append((line, []))
    return [{"name": name, "examples": examples} for name, examples in topics]
