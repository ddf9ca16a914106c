"""From rows to entries: the rows that are phrasings of one item come together."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any
from unicodedata import normalize

from kb.curated_qa.content import QAContent
from kb.curated_qa.sheets import values
from kb.curated_qa.sheets.rows import Row
from kb.curated_qa.sheets.tables import MOST_ITEMS, Notes, Place, quoted
from kb.errors import Invalid, Problem
from kb.language.text import plain
from kb.review.content import KEY, check_key

LABELS = {
    "questions": "Questions",
    "not_questions": "Not this question",
    "answer": "Answer",
    "audience": "Audience",
    "valid_from": "First day",
    "valid_until": "Last day",
    "groups": "Groups",
    "link": "Link",
    "document": "Source document",
    "quote": "Supporting words",
}
DATES = ("valid_from", "valid_until")
# Unrelated questions share such answers by chance.
_YES_OR_NO = re.compile(r"\W*(yes|no|true|false|n/a)\W*", re.IGNORECASE)
_FIGURE = re.compile(r"[\W\d]+")


@dataclass(eq=False)
class Entry:
    place: Place
    questions: list[str]
    answer: str
    key: str = ""
    # Only what the file has a column for. An empty cell is an empty value, which clears the field.
    fields: dict[str, Any] = field(default_factory=dict)
    version: str = ""
    exported: bool = False
    faults: list[str] = field(default_factory=list)

    def fail(self, place: Place, cause: str) -> None:
        self.faults.append(f"{place.label}: {cause}")

    def content(self, before: QAContent | None = None) -> QAContent:
        """Over what the item says already, so that a field with no column stays. May raise Invalid."""
        old = before.model_dump() if before else {}
        old |= old.pop("evidence", None) or {}
        given = {"questions": self.questions, "answer": self.answer, **self.fields}
        if given.get("document") == values.RESTRICTED:
            if "document" not in old or given.get("quote"):
                raise Invalid("document", "This stands for a document that the exporter could not read. Name one.")
            given = {name: value for name, value in given.items() if name not in ("document", "quote")}
        new = old | {name: value for name, value in given.items() if not self._same(value, old.get(name))}
        evidence = {name: value for name in ("document", "quote") if (value := new.pop(name, None))}
        return QAContent.parse({name: value for name, value in new.items() if value} | {"evidence": evidence or None})

    def _same(self, value: object, old: object) -> bool:
        """Whether the two differ only by what a spreadsheet cannot keep."""
        if isinstance(value, list) and isinstance(old, list):
            return values.lines("\n".join(value)) == values.lines("\n".join(old))
        if isinstance(value, str) and isinstance(old, str):
            return value in (old, old.replace("\r\n", "\n")) or (not self.exported and value == values.tidy(old))
        return False


def explained(error: Invalid) -> str:
    name = error.field.removeprefix("evidence.").partition(".")[0]
    return f"{LABELS.get(name, name.capitalize())}: {error.message}"


def gather(rows: Sequence[Row], day_first: bool | None, notes: Notes) -> list[Entry]:
    if day_first is None:
        day_first = values.day_order(row.cells[name] for row in rows for name in DATES if name in row.cells)
    entries: list[Entry] = []
    named: dict[tuple[str, ...], Entry] = {}
    by_answer: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    spelled: dict[str, tuple[str, Place]] = {}
    above, above_id = None, ""
    for row in rows:
        entry = _entry(row, day_first)
        _check_spelling(entry, spelled)
        name = ("key", entry.key) if entry.key else ("pair", row.place.sheet, row.text("pair"))
        alike = by_answer[entry.answer, row.text("id") if _YES_OR_NO.fullmatch(entry.answer) else ""]
        above = above if row.follows else None
        if name[-1]:
            first = named.setdefault(name, entry)
        elif not entry.answer.strip():
            first = above if above and row.text("id") in ("", above_id) else entry
            if first is not entry:
                notes.add("Questions with no answer were read as other phrasings of the one above", row.place)
        else:
            first = _sharing_answer(entry, alike, above, numbered=bool(row.text("id"))) or entry
        if first is entry:
            entries.append(entry)
            alike.append(entry)
            above_id = row.text("id")
        else:
            _absorb(first, entry)
        above = first
        if len(entries) > MOST_ITEMS:
            raise Problem(f"The file has more answers than the limit of {MOST_ITEMS:,}. Split it.")
    for entry in entries:
        _check(entry, notes)
    sound = [entry for entry in entries if not entry.faults]
    for entry, other, question in clashes((entry, entry.questions, entry.answer, entry.fields) for entry in sound):
        # An export holds what was published, clashes and all. Its changes are checked against the agent.
        if not (entry.version and other.version) and not entry.faults:
            entry.fail(entry.place, f"{quoted(question)} has another answer in {other.place}. Keep one of them.")
    return entries


def clashes(items: Iterable[tuple[Any, list[str], str, dict[str, Any]]]) -> Iterable[tuple[Any, Any, str]]:
    """Each item that answers an earlier one's question differently, for the same people on the same day."""
    seen: dict[tuple[str, frozenset[str]], list[tuple[Any, str, date, date]]] = defaultdict(list)
    for item, questions, answer, fields in items:
        start, end = fields.get("valid_from") or date.min, fields.get("valid_until") or date.max
        for question in questions:
            earlier = seen[plain(question), frozenset(fields.get("groups") or ())]
            rival = next((each for each in earlier if each[1] != answer and each[2] <= end and start <= each[3]), None)
            if rival:
                yield item, rival[0], question
            else:
                earlier.append((item, answer, start, end))


def _entry(row: Row, day_first: bool | None) -> Entry:
    entry = Entry(row.place, list(row.questions), row.answer, row.text("key"), {}, row.text("version"), row.exported)
    if row.fault:
        entry.fail(row.place, row.fault)
    # A bare number counts rows, and names no item: the next sheet has a 1 too.
    if not entry.key and KEY.fullmatch(row.text("id")) and not _FIGURE.fullmatch(row.text("id")):
        entry.key = row.text("id")
    for name, cell in row.cells.items():
        text = row.text(name)
        try:
            if name in DATES:
                entry.fields[name] = values.day(cell, day_first)
            elif name == "groups":
                entry.fields[name] = values.names(cell.text if row.exported else normalize("NFC", cell.text))
            elif name == "not_questions":
                entry.fields[name] = values.phrasings(cell.text, several=True, exact=row.exported)
            elif name == "audience":
                entry.fields[name] = values.audience(text) if text else ""
            elif name == "link":
                entry.fields[name] = "" if values.is_nothing(text) else text
            elif name in ("document", "quote"):
                entry.fields[name] = cell.text if row.exported and name == "quote" else text
            elif name == "source" and "link" not in row.cells and text.startswith(("http://", "https://")):
                entry.fields["link"] = text.replace(" ", "%20")
        except ValueError as error:
            entry.fail(row.place, f"{LABELS[name]}: {error}")
    return entry


def _check_spelling(entry: Entry, spelled: dict[str, tuple[str, Place]]) -> None:
    """Names of groups are exact, so a second spelling would part an item's rows, and shut its readers out of one."""
    for name in () if entry.exported else entry.fields.get("groups", ()):
        first, place = spelled.setdefault(values.loosely(name), (name, entry.place))
        if name != first:
            entry.fail(entry.place, f"Groups: {quoted(name)} is written {quoted(first)} in {place}. Write it one way.")


def _sharing_answer(entry: Entry, alike: list[Entry], above: Entry | None, *, numbered: bool) -> Entry | None:
    if _YES_OR_NO.fullmatch(entry.answer) and not numbered:
        return None
    if _FIGURE.fullmatch(entry.answer):
        alike = [above] if above and above.answer == entry.answer else []
    for other in reversed(alike):
        differing = [
            name
            for name in {*entry.fields, *other.fields} - {"not_questions"}
            if (entry.fields.get(name) or None) != (other.fields.get(name) or None)
        ]
        if other.key and other is not above:
            continue
        # Directly under its first row, a phrasing need not repeat the rest.
        if not differing or (other is above and not any(entry.fields.get(name) for name in differing)):
            return other
    return None


def _absorb(first: Entry, entry: Entry) -> None:
    first.questions += entry.questions
    first.faults += entry.faults
    if entry.answer.strip() and first.answer.strip() and entry.answer != first.answer:
        first.fail(entry.place, f"It has the same key as {first.place}, but another answer.")
    first.answer = first.answer or entry.answer
    for name, value in entry.fields.items():
        if name == "not_questions":
            first.fields[name] = first.fields.get(name, []) + value
        elif value and first.fields.get(name) and value != first.fields[name]:
            first.fail(entry.place, f"It belongs with {first.place}, but differs from it in “{LABELS[name]}”.")
        else:
            first.fields[name] = first.fields.get(name) or value


def _check(entry: Entry, notes: Notes) -> None:
    entry.questions = list(dict.fromkeys(entry.questions))
    if "not_questions" in entry.fields:
        entry.fields["not_questions"] = list(dict.fromkeys(entry.fields["not_questions"]))
    if entry.faults:
        return
    if not entry.questions:
        entry.fail(entry.place, "It has no question." if entry.answer else "It has no question and no answer.")
    elif not entry.answer.strip():
        entry.fail(entry.place, f"{quoted(entry.questions[0])} has no answer.")
    else:
        if re.search(r"\{\{.{1,200}?\}\}", entry.answer) and not entry.exported:
            notes.add("Placeholders in {{double braces}} are not filled in: askers get them as written", entry.place)
        # Evidence may be completed by what the item has already, so it is checked against that.
        fields = {name: value for name, value in entry.fields.items() if name not in ("document", "quote")}
        try:
            check_key(entry.key or "none")
            Entry(entry.place, entry.questions, entry.answer, fields=fields).content()
        except Invalid as error:
            entry.fail(entry.place, explained(error))
        except ValueError as error:
            entry.fail(entry.place, f"{quoted(entry.key)} cannot be a key. {error}")
