"""What a revision says, beside what is published, word by word."""

import re
from collections import Counter
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq

from kb.accounts.models import User
from kb.review import kinds
from kb.review.agents import AgentSettings
from kb.review.console.status import newest
from kb.review.kinds import Fact
from kb.review.models import Revision

# White space counts, since an answer is served byte for byte.
WORD = re.compile(r"\s*\S+")
# Matching takes memory by the square of this. Longer texts are marked as changed throughout.
MOST_WORDS = 20_000


@dataclass(frozen=True)
class Run:
    text: str
    changed: bool = False


@dataclass(frozen=True)
class Row:
    fact: Fact
    changed: bool = False
    before: tuple[Run, ...] = ()
    after: tuple[Run, ...] = ()


def rows(revision: Revision, viewer: User, published: Revision | None = None) -> list[Row]:
    after = _by_label(_facts(revision, viewer, published))
    before = _by_label(_facts(published, viewer)) if published else after
    found = []
    for place, fact in (after | {place: fact for place, fact in before.items() if place not in after}).items():
        old, new = (side[place].text if place in side else "" for side in (before, after))
        if old != new:
            found.append(Row(fact, True, *differences(old, new)))
        elif new:
            found.append(Row(fact))
    return found


def differences(old: str, new: str) -> tuple[tuple[Run, ...], tuple[Run, ...]]:
    """Each text in full, as runs of words that the other has or lacks."""
    old_words, new_words = _words(old), _words(new)
    if max(len(old_words), len(new_words)) > MOST_WORDS:
        return _runs(old, changed=True), _runs(new, changed=True)
    before: list[Run] = []
    after: list[Run] = []
    for step in LCSseq.opcodes(old_words, new_words):
        before += _runs("".join(old_words[step.src_start : step.src_end]), changed=step.tag != "equal")
        after += _runs("".join(new_words[step.dest_start : step.dest_end]), changed=step.tag != "equal")
    return tuple(before), tuple(after)


def _words(text: str) -> list[str]:
    body = text.rstrip()
    return WORD.findall(body) + ([text[len(body) :]] if body != text else [])


def _runs(text: str, *, changed: bool) -> tuple[Run, ...]:
    if changed and text.startswith(" ") and text[1:]:
        return Run(" "), Run(text[1:], changed=True)
    return (Run(text, changed),) if text else ()


def _by_label(facts: list[Fact]) -> dict[tuple[str, int], Fact]:
    seen: Counter[str] = Counter()
    placed = {}
    for fact in facts:
        seen[fact.label] += 1
        placed[fact.label, seen[fact.label]] = fact
    return placed


def _facts(revision: Revision, viewer: User, published: Revision | None = None) -> list[Fact]:
    if revision.item.kind != kinds.AGENT:
        return revision.kind.render(revision.read(revision.kind.schema))
    # A bundle is shown by its items' titles. Those that are hidden from the viewer are only counted.
    titles = {(kind, key): title for kind, key, title in newest(viewer).values_list("item__kind", "item__key", "title")}
    settings = revision.read(AgentSettings)
    named = {
        kind: [f"{titles[kind, key]} ({key})" for key in keys if (kind, key) in titles]
        for kind, keys in settings.bundle.items()
    }
    hidden = _bundled(revision) - titles.keys()
    were_hidden = _bundled(published) - titles.keys() if published else hidden
    count = str(len(hidden) or "")
    if hidden != were_hidden:
        count = f"{len(hidden)} ({len(hidden - were_hidden)} added, {len(were_hidden - hidden)} removed)"
    shown = revision.kind.render(settings.model_copy(update={"bundle": named}))
    return [*shown, Fact("Items in the bundle that you may not see", count)]


def _bundled(agent: Revision) -> set[tuple[str, str]]:
    return {(kind, key) for kind, keys in agent.read(AgentSettings).bundle.items() for key in keys}
