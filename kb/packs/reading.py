"""Turns a pack's folder into validated content. Each kind's schema decides which fields there are."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from kb.documents.content import DocumentContent
from kb.documents.plain_text import decode
from kb.errors import Invalid, Problem
from kb.packs import yaml_text
from kb.packs.copies import Copies
from kb.review import kinds
from kb.review.agents import AgentSettings
from kb.review.content import Content, Key, Strict
from kb.sql_templates.locations import file_within
from kb.sql_templates.models import Credentials

MANIFEST = "pack.yaml"
FORMAT = 1
MOST_MEGABYTES = 5
SECTIONS = {
    kinds.SOURCE: "sources",
    kinds.DOCUMENT: "documents",
    kinds.QA: "qa",
    kinds.TEMPLATE: "templates",
    kinds.WORKFLOW: "workflows",
}
# Fields of the content that a pack does not spell out, and the pack's field that each comes from.
DERIVED = {kinds.SOURCE: {"engine": "url", "location": "url"}, kinds.AGENT: {"bundle": "slug"}}


class ItemHead(Strict):
    key: Key
    # False for an item that others rest on, but that the agent may not serve.
    in_bundle: bool = True


class AgentHead(Strict):
    slug: Key


@dataclass(frozen=True)
class Spot:
    """Where something stands in a pack."""

    file: Path
    parsed: yaml_text.Parsed
    trail: yaml_text.Trail = ()
    name: str = ""

    @contextmanager
    def blamed(self, kind: str = "") -> Iterator[None]:
        """Adds the file, the line, the item and the field to any Problem."""
        try:
            yield
        except Problem as problem:
            field, message = (problem.field, problem.message) if isinstance(problem, Invalid) else ("", str(problem))
            if kind == kinds.SOURCE and not message.startswith(_NO_SUCH_FIELD):
                field = DERIVED[kind].get(field, field)
            line = self.parsed.line((*self.trail, *field.split(".")))
            where = [str(self.file), f"line {line}", self.name, field and f"field {field}"]
            raise Problem(f"{', '.join(filter(None, where))}: {message}") from problem


_NO_SUCH_FIELD = "There is no such field."


@dataclass(frozen=True)
class Entry:
    kind: str
    key: str
    content: Content
    spot: Spot
    in_bundle: bool = True
    new_account: bool = False  # a source's credentials have no revisions, so its content does not show this

    @property
    def name(self) -> str:
        return self.spot.name

    @contextmanager
    def blamed(self) -> Iterator[None]:
        with self.spot.blamed(self.kind):
            yield


@dataclass(frozen=True)
class Pack:
    agent: Entry
    items: list[Entry]  # each after those that it rests on
    warnings: list[str]


def read_pack(folder: Path, copies: Copies) -> Pack:
    """Also stores the pack's files and credentials, since content names its files as they are stored."""
    top = _manifest(folder)
    with top.blamed():
        fields = _top_fields(top.parsed.data)
    items = [entry for kind in SECTIONS for entry in _section(kind, fields.get(SECTIONS[kind]), top, copies)]
    return Pack(_agent(fields["agent"], items, top), items, top.parsed.warnings)


def _manifest(folder: Path) -> Spot:
    file = folder / MANIFEST
    if file_within(folder, MANIFEST) is None:
        raise Problem(f"{file} is missing. Name the folder that holds {MANIFEST}.")
    if file.stat().st_size > MOST_MEGABYTES * 1_000_000:
        raise Problem(
            f"{file} is larger than the limit of {MOST_MEGABYTES} MB. Split it into packs for the same agent."
        )
    try:
        text = decode(file.read_bytes())
    except Invalid as error:
        raise Problem(f"{file}: {error.message}") from error
    return Spot(file, yaml_text.parse(text, str(file)))


def _top_fields(data: object) -> dict[str, Any]:
    fields = _fields(data)
    # First, because a later format may have fields that this one lacks.
    if fields.get("format") not in (None, str(FORMAT)):
        raise Invalid("format", f"This version reads only format {FORMAT}.")
    known = ["format", "agent", *SECTIONS.values()]
    if unknown := [name for name in fields if name not in known]:
        raise Invalid(unknown[0], f"{_NO_SUCH_FIELD} A pack has {', '.join(known)}.")
    for name in ("format", "agent"):
        if fields.get(name) is None:
            raise Invalid(name, "This field is required.")
    return fields


def _section(kind: str, listed: object, top: Spot, copies: Copies) -> list[Entry]:
    section = SECTIONS[kind]
    with top.blamed():
        if not isinstance(listed, list | None):
            raise Invalid(section, "This should be a list, with a dash before each item.")
    entries: dict[str, Entry] = {}
    for i, data in enumerate(listed or []):
        key = data.get("key") if isinstance(data, dict) else None
        name = f"{section} item {key[:100]!r}" if isinstance(key, str) else f"{section} item {i + 1}"
        spot = replace(top, trail=(section, str(i)), name=name)
        with spot.blamed(kind):
            entry = _entry(kind, _fields(data), spot, copies)
            if first := entries.get(entry.key):
                raise Invalid("key", f"This key is given twice, first on line {top.parsed.line(first.spot.trail)}.")
        entries[entry.key] = entry
    return _older_first(entries) if kind == kinds.DOCUMENT else list(entries.values())


def _entry(kind: str, fields: dict[str, Any], spot: Spot, copies: Copies) -> Entry:
    schema = kinds.named(kind).schema
    _refuse_unknown(fields, {*schema.model_fields, *ItemHead.model_fields}, DERIVED.get(kind, {}))
    head = ItemHead.parse({name: fields.pop(name) for name in ItemHead.model_fields if name in fields})
    new_account = False
    if kind == kinds.DOCUMENT:
        named = _text(fields, "file")
        file = file_within(spot.file.parent, named.replace("\\", "/"))
        if file is None:
            raise Invalid("file", f"There is no file {named!r} inside the pack's folder.")
        fields = {"filename": file.name} | fields | {"file": copies.document(file)}
    elif kind == kinds.SOURCE:
        accounts = Credentials.objects.filter(source_key=head.key).values_list("sealed", flat=True)
        before = set(accounts.all())
        place = copies.source(_text(fields, "url"), spot.file.parent, head.key)
        new_account = bool(before - set(accounts.all()))
        fields = {name: value for name, value in fields.items() if name != "url"} | place
    return Entry(kind, head.key, schema.parse(fields), spot, head.in_bundle, new_account)


def _agent(data: object, items: list[Entry], top: Spot) -> Entry:
    spot = replace(top, trail=("agent",), name="the agent")
    with spot.blamed():
        fields = _fields(data)
        _refuse_unknown(fields, set(AgentSettings.model_fields), DERIVED[kinds.AGENT])
        slug = AgentHead.parse({"slug": _text(fields, "slug")}).slug
        del fields["slug"]
        bundle = {kind: [entry.key for entry in items if entry.kind == kind and entry.in_bundle] for kind in SECTIONS}
        return Entry(kinds.AGENT, slug, AgentSettings.parse(fields | {"bundle": bundle}), spot)


def _older_first(documents: dict[str, Entry]) -> list[Entry]:
    older = {
        key: [entry.content.supersedes]
        for key, entry in documents.items()
        if isinstance(entry.content, DocumentContent) and entry.content.supersedes in documents
    }
    try:
        order = list(TopologicalSorter({key: older.get(key, []) for key in documents}).static_order())
    except CycleError as cycle:
        with documents[cycle.args[1][0]].blamed():
            raise Invalid("supersedes", "It would supersede itself, directly or through other documents.") from None
    return [documents[key] for key in order]


def _refuse_unknown(fields: dict[str, Any], own: set[str], derived: Mapping[str, str]) -> None:
    known = (own - set(derived)) | set(derived.values())
    for name, value in fields.items():
        if name not in known:
            hint = "If it is the rest of some text with a comma in it, put quotes around that text."
            choices = f"Use {_either(known)}."
            raise Invalid(name, f"{_NO_SUCH_FIELD} {hint if value is None else choices}")


def _either(names: set[str]) -> str:
    *first, last = sorted(names)
    return f"{', '.join(first)} or {last}"


def _fields(data: object) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise Invalid("", "This should be a set of named fields.")
    return dict(data)


def _text(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    if not isinstance(value, str):
        raise Invalid(name, "This field is required." if value is None else "This should be text.")
    return value
