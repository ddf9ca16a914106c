"""A set's single questions, each with the matcher's signals for its shortlisted items."""

import json
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

import yaml

from kb.matching import judging
from kb.matching.glossary import Glossary
from kb.matching.index import entry_of
from kb.matching.matcher import stored_for
from kb.matching.question import prepare
from kb.matching.shelf import Shelf
from kb.matching.signals import Signals, read_signals
from kb.matching.vectors import question_vectors

UNRELATED = ("off-topic", "out-of-scope")


@dataclass
class Sample:
    question: str
    tag: str
    wanted: int | None  # the item's place in the pack
    stored: list[int]
    pairs: list[judging.Pair]
    _read: dict[int, Signals] = field(default_factory=dict)

    def read(self, pair: judging.Pair) -> Signals:
        if pair.revision_id not in self._read:
            self._read[pair.revision_id] = read_signals(pair.listed)
        return self._read[pair.revision_id]


def samples_in(folder: Path) -> list[Sample]:
    items = yaml.safe_load((folder / "pack.yaml").read_text()).get("qa")
    if not items:
        return []
    users = json.loads((folder / "users.json").read_text())
    question_vectors([question for item in items for question in item["questions"]])
    entries = [entry_of(i, item["questions"], Glossary(), answer=item["answer"]) for i, item in enumerate(items)]
    places = {item["key"]: i for i, item in enumerate(items)}
    shelves: dict[tuple[int, ...], Shelf] = {}
    samples = []
    for case in map(json.loads, (folder / "cases.jsonl").read_text().splitlines()):
        # The planner rewrites or splits these before the matcher sees them.
        if case.get("history") or len(case["expect"]) > 1 or case["tag"] == "half-covered":
            continue
        served = tuple(i for i, item in enumerate(items) if _is_served(item, case, users))
        shelf = shelves.setdefault(served, Shelf(tuple(entries[i] for i in served)))
        prepared = prepare(case["question"], shelf)
        stored = stored_for(case["question"], shelf) or (not prepared.context and stored_for(prepared.core, shelf))
        wanted = places[case["expect"][0]["key"]] if case["expect"] else None
        pairs = [] if stored else judging.pairs_for(prepared, shelf)
        samples.append(Sample(case["question"], case["tag"], wanted, list(stored or ()), pairs))
    return samples


def _is_served(item: dict[str, Any], case: dict[str, Any], users: dict[str, Any]) -> bool:
    day = date.fromisoformat(case["now"][:10]) if "now" in case else date.today()  # noqa: DTZ011
    groups = set(users[case.get("user", "user")].get("groups", []))
    in_date = item.get("valid_from", day) <= day <= item.get("valid_until", day)
    return in_date and bool(not item.get("groups") or groups & set(item["groups"]))
