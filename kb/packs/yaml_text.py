"""YAML in which every scalar is text as typed, so that `No`, `007` and `1.10` stay what they are. Schemas convert."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from kb.errors import Problem

MOST_VALUES = 1_000_000
MOST_CHARACTERS = 20_000_000
DEEPEST = 30

NULLS = {"", "~", "null", "Null", "NULL"}
LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")

# Names and list positions, from the top of the file.
Trail = tuple[str, ...]


@dataclass(frozen=True)
class Parsed:
    data: Any
    lines: dict[Trail, int]
    warnings: list[str]

    def line(self, trail: Trail) -> int:
        """Of the value itself, or else of the nearest thing around it."""
        return next(self.lines[trail[:n]] for n in range(len(trail), -1, -1) if trail[:n] in self.lines)


@dataclass
class _Reading:
    name: str
    text_lines: list[str]
    events: Iterator[Any]
    lines: dict[Trail, int] = field(default_factory=lambda: {(): 1})
    warnings: list[str] = field(default_factory=list)
    anchors: dict[str, tuple[Any, int, int]] = field(default_factory=dict)
    # Both count an alias as all that it stands for.
    values: int = 0
    characters: int = 0

    def at(self, event: Any) -> str:
        return f"{self.name}, line {event.start_mark.line + 1}"


def parse(text: str, name: str) -> Parsed:
    # libyaml, because PyYAML's own scanner stops at the question mark in `[What is it?]`.
    reading = _Reading(name, LINE_BREAK.split(text), _keep_thousands(yaml.parse(text, yaml.CSafeLoader)))
    documents: list[Any] = []
    try:
        for event in reading.events:
            if isinstance(event, yaml.NodeEvent) and (data := _value(reading, event, ())) is not None:
                if documents:
                    raise Problem(f"{reading.at(event)}: A second YAML document starts here. A pack has one.")
                documents.append(data)
    except yaml.MarkedYAMLError as error:
        raise Problem(_explain(error, name)) from error
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise Problem(f"{name}, line {line}: This holds a character that is not text.") from error
    return Parsed(documents[0] if documents else None, reading.lines, reading.warnings)


def dump(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=MOST_CHARACTERS)


def _explain(error: yaml.MarkedYAMLError, name: str) -> str:
    where = f"{name}, line {error.problem_mark.line + 1}" if error.problem_mark else name
    context = f" {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
    return (
        f"{where}: This is not valid YAML: {error.problem}{context}. "
        "Indent with spaces, and put quotes around text that holds a colon or starts with a mark."
    )


def _value(reading: _Reading, event: Any, trail: Trail) -> Any:
    reading.lines.setdefault(trail, event.start_mark.line + 1)
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in reading.anchors:
            raise Problem(f"{reading.at(event)}: *{event.anchor} names no anchor above it. Put quotes around text.")
        value, values, characters = reading.anchors[event.anchor]
        _count(reading, event, values, characters)
        return value
    if event.tag not in (None, "tag:yaml.org,2002:str"):
        raise Problem(f"{reading.at(event)}: A pack has no YAML tags. Put quotes around text that starts with “!”.")
    if len(trail) > DEEPEST:
        raise Problem(f"{reading.at(event)}: This is nested more than {DEEPEST} deep.")
    values, characters = reading.values, reading.characters
    _count(reading, event, 1, len(getattr(event, "value", "")))
    if isinstance(event, yaml.MappingStartEvent):
        value = _mapping(reading, trail)
    elif isinstance(event, yaml.SequenceStartEvent):
        value = [_value(reading, inner, (*trail, str(i))) for i, inner in enumerate(_members(reading))]
    else:
        value = _scalar(reading, event)
    if event.anchor:
        reading.anchors[event.anchor] = (value, reading.values - values, reading.characters - characters)
    return value


def _members(reading: _Reading) -> Iterator[Any]:
    while not isinstance(event := next(reading.events), yaml.CollectionEndEvent):
        yield event


def _mapping(reading: _Reading, trail: Trail) -> dict[str, Any]:
    own: dict[str, Any] = {}
    merged: dict[str, Any] = {}
    for key in _members(reading):
        if not isinstance(key, yaml.ScalarEvent):
            raise Problem(f"{reading.at(key)}: A field's name should be plain text.")
        inner = (*trail, key.value)
        if key.value in own:
            raise Problem(f"{reading.at(key)}: {key.value!r} is given twice, first on line {reading.lines[inner]}.")
        _count(reading, key, 1, len(key.value))
        reading.lines[inner] = _start(key)[0] + 1
        value = _value(reading, next(reading.events), inner)
        if key.value == "<<" and _is_plain(key):
            for fields in value if isinstance(value, list) else [value]:
                if not isinstance(fields, dict):
                    raise Problem(f"{reading.at(key)}: Only sets of named fields can be merged with <<.")
                merged = fields | merged
        else:
            own[key.value] = value
    return merged | own


def _scalar(reading: _Reading, event: Any) -> str | None:
    if not _is_plain(event):
        return str(event.value)
    line, column = event.end_mark.line, event.end_mark.column
    after = reading.text_lines[line][column : column + 22] if line < len(reading.text_lines) else ""
    if re.match(r" #\S", after):
        reading.warnings.append(
            f"{reading.at(event)}: {after.strip()!r} is read as a comment. If it is part of the text, use quotes."
        )
    return None if event.value in NULLS and not event.tag else str(event.value)


def _count(reading: _Reading, event: Any, values: int, characters: int) -> None:
    reading.values += values
    reading.characters += characters
    if reading.values > MOST_VALUES or reading.characters > MOST_CHARACTERS:
        raise Problem(
            f"{reading.at(event)}: With its aliases written out, this file has more than {MOST_VALUES:,} values "
            f"or {MOST_CHARACTERS:,} characters."
        )


def _keep_thousands(events: Iterator[Any]) -> Iterator[Any]:
    """Inside brackets or braces YAML splits `lasts 6,000 cycles` at the comma. This puts the sentence back together."""
    held = None
    in_mapping: list[bool] = []
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            in_mapping.append(isinstance(event, yaml.MappingStartEvent))
        elif isinstance(event, yaml.CollectionEndEvent):
            in_mapping.pop()
        if held is not None and _splits_a_number(held, event):
            if in_mapping[-1]:
                # The second half was taken for a field's name. It is one if a value follows.
                value = next(events)
                if not (_is_plain(value) and value.value == ""):
                    if isinstance(value, yaml.CollectionStartEvent):
                        in_mapping.append(isinstance(value, yaml.MappingStartEvent))
                    yield from (held, event)
                    held = value
                    continue
            held.value, held.end_mark = f"{held.value},{event.value}", event.end_mark
            continue
        if held is not None:
            yield held
        held = event
    yield held


def _splits_a_number(first: Any, second: Any) -> bool:
    return bool(
        _is_plain(first)
        and _is_plain(second)
        and _start(second) == (first.end_mark.line, first.end_mark.column + 1)
        and re.search(r"(?<![\w-])\d{1,3}\Z", first.value)
        and re.match(r"\d{3}(?!\d)", second.value)
        # [100,200] is a list.
        and not (first.value + second.value).isdigit()
    )


def _is_plain(event: Any) -> bool:
    return isinstance(event, yaml.ScalarEvent) and not event.style


def _start(event: Any) -> tuple[int, int]:
    return event.start_mark.line, event.start_mark.column


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    # Only escapes carry tabs, carriage returns and Unicode's other line breaks unchanged.
    style = '"' if not text.replace("\n", "").isprintable() else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)
