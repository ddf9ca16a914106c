"""The account that is kept while one text is read against one template."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from kb.sql_templates.filling import Value
from kb.sql_templates.reading.vocabulary import Meaning, Vocabulary
from kb.sql_templates.reading.words import Word, quote


class Role(Enum):
    PERIOD = auto()
    VALUE = auto()
    NUMBER = auto()
    NAME = auto()
    OPERATOR = auto()
    HARMLESS = auto()


@dataclass(frozen=True)
class Objection:
    """Words that the template's SQL does not account for. `key` is the same wherever the same thing is said."""

    key: tuple[str, str]
    places: tuple[int, ...]


@dataclass(frozen=True)
class Named:
    first: int
    end: int
    meaning: Meaning

    @property
    def places(self) -> range:
        return range(self.first, self.end)


@dataclass
class Sheet:
    vocabulary: Vocabulary
    text: str
    words: list[Word]
    roles: dict[int, Role] = field(default_factory=dict)
    names: list[Named] = field(default_factory=list)
    values: dict[str, Value] = field(default_factory=dict)
    cleared: set[str] = field(default_factory=set)  # parameters, as in "all regions"
    doubts: dict[str, str] = field(default_factory=dict)  # parameters, each with what to ask
    pointed: set[str] = field(default_factory=set)  # parameters in doubt through words like "that region"
    thresholds: dict[str, range] = field(default_factory=dict)  # parameters, each with the words of its comparison
    objections: list[Objection] = field(default_factory=list)
    lacks: set[str] = field(default_factory=set)  # what the template does and the text does not ask for
    asked: set[str] = field(default_factory=set)  # outputs
    unwanted: set[str] = field(default_factory=set)  # outputs
    combined: bool = False
    bare: bool = False  # "names only": the rows without their figures
    yearless: bool = False
    notes: list[str] = field(default_factory=list)  # for the trace
    cost: float = 0  # how loosely the words fit

    def at(self, place: int) -> str:
        return self.words[place].text if 0 <= place < len(self.words) else ""

    def free(self, places: Iterable[int]) -> bool:
        return all(place not in self.roles for place in places)

    def unclaimed(self, among: Iterable[str] | None = None) -> list[int]:
        return [i for i, word in enumerate(self.words) if i not in self.roles and (among is None or word.text in among)]

    def says(self, among: Iterable[str]) -> bool:
        """Outside values and periods."""
        return any(
            word.text in among and self.roles.get(i) not in (Role.VALUE, Role.PERIOD)
            for i, word in enumerate(self.words)
        )

    def claim(self, places: Iterable[int], role: Role) -> None:
        self.roles.update(dict.fromkeys(places, role))

    def object_to(self, places: Iterable[int], kind: str, detail: str | None = None) -> None:
        places = tuple(places)
        self.objections.append(Objection((kind, detail or " ".join(self.words[i].root for i in places)), places))
        self.claim([i for i in places if i not in self.roles], Role.OPERATOR)

    def within(self, start: int, end: int) -> range:
        """The places of the words between two offsets of the text."""
        places = [i for i, word in enumerate(self.words) if word.start < end and word.end > start]
        return range(places[0], places[-1] + 1) if places else range(0)

    def quote(self, places: Iterable[int]) -> tuple[str, ...]:
        return quote(self.text, self.words, places)

    def phrases(self, pattern: str) -> Iterator[range]:
        """Where a pattern matches the folded words, set one space apart."""
        line = " ".join(word.text for word in self.words)
        for match in re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", line):
            first = line.count(" ", 0, match.start())
            yield range(first, first + match[0].count(" ") + 1)

    def named_at(self, place: int) -> Named | None:
        return next((named for named in self.names if place in named.places), None)

    def same_clause(self, one: int, other: int) -> bool:
        inside = min(one, other) >= 0 and max(one, other) < len(self.words)
        return inside and self.words[one].clause == self.words[other].clause
