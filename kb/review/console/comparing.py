"""What a revision says, beside what is published, word by word."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz.distance import LCSseq

from kb.accounts.models import User
from kb.review import kinds
from kb.review.agents import AgentSettings
from kb.review.console.status import newest
from kb.review.kinds import Fact
from kb.review.models import Revision
from kb.review.references import hidden_from

# White space counts, since an answer is served byte for byte.
WORD = re.compile(r"\s*\S+")
# Matching takes memory by the square of this. Longer texts are matched by lines first.
MOST_PIECES = 20_000
# Characters left in view at each end of a long stretch that has not changed.
CONTEXT = 300
RESTRICTED = "Restricted: you may not read this."


@dataclass(frozen=True)
class Run:
    text: str
    changed: bool = False

    @property
    def folded(self) -> tuple[str, str, str] | None:
        """The start, the middle that a reader may skip, and the end."""
        start, end = self.text.find(" ", CONTEXT), self.text.rfind(" ", 0, -CONTEXT)
        if self.changed or start < 0 or end - start < CONTEXT:
            return None
        return self.text[:start], self.text[start:end], self.text[end:]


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
    stretches = [(old, new)]
    if max(len(_words(old)), len(_words(new))) > MOST_PIECES:
        stretches = _aligned(old.splitlines(keepends=True), new.splitlines(keepends=True))
    before: list[Run] = []
    after: list[Run] = []
    for old_stretch, new_stretch in stretches:
        for was, now in _aligned(_words(old_stretch), _words(new_stretch)):
            before += _runs(was, changed=was != now)
            after += _runs(now, changed=was != now)
    return tuple(before), tuple(after)


def widens(published: Revision, revision: Revision) -> bool:
    """Whether the revision admits anyone whom the published one keeps out."""
    if revision.sensitivity < published.sensitivity:
        return True
    return bool(published.groups) and (not revision.groups or not set(revision.groups).issubset(published.groups))


def _aligned(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    """Pairs of stretches that are by turns the same and different. Too many pieces make one pair."""
    if max(len(old), len(new)) > MOST_PIECES:
        return [("".join(old), "".join(new))]
    pairs = []
    for _, group in groupby(LCSseq.opcodes(old, new), key=lambda step: step.tag == "equal"):
        steps = list(group)
        first, last = steps[0], steps[-1]
        pairs.append(("".join(old[first.src_start : last.src_end]), "".join(new[first.dest_start : last.dest_end])))
    return pairs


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
        facts = revision.kind.render(revision.read(revision.kind.schema))
        facts = [fact for fact in facts if not (fact.erasable and revision.deletion_id)]
        secret = hidden_from(viewer, (fact.reveals for fact in facts if fact.reveals))
        return [Fact(fact.label, RESTRICTED) if fact.reveals in secret else fact for fact in facts]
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
