"""Metadata filters, which narrow a search to the documents that apply. They are for relevance, never for permission."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from kb.documents.mentions import mentions
from kb.language.text import plain
from kb.review.scope import Scope, as_texts

Metadata = Mapping[str, object]
# A document with one of these values applies whatever the question or the asker's attribute says.
EVERYWHERE = frozenset({"all", "any", "global", "worldwide", "everyone", "*"})


class Origin(StrEnum):
    REQUEST = "as the request requires"
    QUESTION = "as the question names"
    ASKER = "from the asker's attributes"


@dataclass(frozen=True)
class Filter:
    name: str
    values: tuple[str, ...]  # any one will do
    origin: Origin

    def admits(self, metadata: Metadata) -> bool:
        strict = self.origin == Origin.REQUEST
        held = held_values(metadata, self.name) if strict else particular_values(metadata, self.name)
        return any(plain(value) in held for value in self.values) or not (held or strict)

    @property
    def description(self) -> str:
        unset = "" if self.origin == Origin.REQUEST else " or not set"
        return f"{self.name} is {' or '.join(self.values)}{unset}, {self.origin}"


@dataclass(frozen=True)
class Filters:
    each: tuple[Filter, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.each)

    def admits(self, metadata: Metadata) -> bool:
        return all(one.admits(metadata) for one in self.each)

    @property
    def description(self) -> str:
        if not self.each:
            return "No filter narrows the documents."
        return f"Only documents where {'; and '.join(one.description for one in self.each)}."


def held_values(metadata: Metadata, name: str) -> dict[str, str]:
    """A field's values as written, under the form in which they are compared."""
    held = (text for field, value in metadata.items() if plain(field) == plain(name) for text in as_texts(value))
    return {plain(text): text for text in held if text}


def particular_values(metadata: Metadata, name: str) -> dict[str, str]:
    """Empty if the document applies everywhere."""
    held = held_values(metadata, name)
    return held if EVERYWHERE.isdisjoint(held) else {}


def choose_filters(scope: Scope, question: str, visible: Iterable[Metadata]) -> Filters:
    """`visible` must be of documents that the asker may read, or a filter would betray a hidden one."""
    names: dict[str, str] = {}
    known: dict[tuple[str, str], str] = {}
    for metadata in visible:
        for field, held in metadata.items():
            name = names.setdefault(plain(field), field)
            for text in as_texts(held):
                if plain(text) not in EVERYWHERE:
                    known.setdefault((name, plain(text)), text)

    found = mentions(question, ((name, text) for (name, _), text in known.items()))
    named: dict[str, dict[str, None]] = defaultdict(dict)
    for mention in found:
        if not mention.denied:
            named[mention.field][mention.value] = None

    chosen = [Filter(name, values, Origin.REQUEST) for name, values in scope.filters.items()]
    chosen += [Filter(name, tuple(values), Origin.QUESTION) for name, values in named.items()]
    # A clearance is a ceiling on what may be read, and says nothing of what applies.
    settled = {plain(name) for name in (*scope.filters, *(mention.field for mention in found), "clearance")}
    for attribute, values in scope.asker.attributes.items():
        particular = values and EVERYWHERE.isdisjoint(map(plain, values))
        if particular and plain(attribute) in names and plain(attribute) not in settled:
            chosen.append(Filter(names[plain(attribute)], tuple(values), Origin.ASKER))
    return Filters(tuple(chosen))
