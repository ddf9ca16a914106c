"""Loads a pack through the review actions, all or nothing."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from kb.accounts.models import Group, User
from kb.documents.content import DocumentContent
from kb.errors import Forbidden, Problem
from kb.packs.copies import all_or_nothing
from kb.packs.reach import items_reached
from kb.packs.reading import Entry, Pack, read_pack
from kb.review import drafting, kinds, publishing
from kb.review.agents import AgentSettings
from kb.review.models import OPEN, Item, Publication, Revision, State

Say = Callable[[str], None]


class Outcome(StrEnum):
    PUBLISHED = "published"
    SUBMITTED = "submitted for review"
    DRAFTED = "saved as drafts"
    UNCHANGED = "unchanged"
    LEFT_RETIRED = "left retired"


@dataclass(frozen=True)
class Imported:
    slug: str
    outcomes: Counter[Outcome]  # of the items and the agent
    warnings: list[str]


@dataclass(frozen=True)
class _Order:
    pack: Pack
    actor: User
    goal: Outcome
    overwrite: bool
    other_agents: dict[int, str]  # item id -> an agent besides the pack's that rests on the item


def import_pack(
    folder: Path,
    *,
    actor: User,
    publish: bool = False,
    submit: bool = False,
    overwrite: bool = False,
    say: Say = lambda progress: None,
) -> Imported:
    if not actor.is_operator:
        raise Forbidden("Only the operator can import a pack: it can read the server's files and environment.")
    goal = Outcome.PUBLISHED if publish else Outcome.SUBMITTED if submit else Outcome.DRAFTED
    with all_or_nothing() as copies:
        say(f"Reading {folder}…")
        pack = read_pack(folder, copies)
        order = _Order(pack, actor, goal, overwrite, _other_agents(pack.agent.key))
        entries = [*pack.items, _with_earlier_bundle(pack.agent)]
        suspended_before = set(_suspended())
        say(f"Checking {len(pack.items)} items…")
        outcomes = _draft_all(order, entries)
        if goal != Outcome.DRAFTED:
            outcomes = _advance_all(order, entries, outcomes, say)
        names = {name for entry in entries for name in entry.content.listing().groups}
        # A group is enforced by its name alone. Its row lets an admin find it and give it members.
        Group.objects.bulk_create([Group(name=name) for name in names], ignore_conflicts=True)
        warnings = [
            *pack.warnings,
            *_superseding_nothing(entries),
            *(f"{entry.name} has new credentials, which are in use at once." for entry in entries if entry.new_account),
            *(
                f"{entry.name} was retired, and stays so. --overwrite brings it back."
                for entry, outcome in zip(entries, outcomes, strict=True)
                if outcome == Outcome.LEFT_RETIRED
            ),
            *(
                f"{stopped.item} is not in this pack, and is now suspended. {stopped.ending_note}"
                for stopped in _suspended()
                if stopped not in suspended_before
            ),
        ]
    return Imported(pack.agent.key, Counter(outcomes), warnings)


def _draft_all(order: _Order, entries: list[Entry]) -> list[Outcome]:
    """Saving a draft validates it, so every cheap check is done before anything is indexed."""
    outcomes: list[Outcome] = []
    changed_kinds: set[str] = set()
    for entry in entries:
        with entry.blamed():
            outcome = _draft(order, entry)
            if outcome == Outcome.DRAFTED:
                changed_kinds.add(entry.kind)
            elif outcome == Outcome.UNCHANGED and changed_kinds - {entry.kind}:
                kinds.named(entry.kind).validate(entry.key, entry.content)
        outcomes.append(outcome)
    return outcomes


def _advance_all(order: _Order, entries: list[Entry], drafted: list[Outcome], say: Say) -> list[Outcome]:
    outcomes = []
    totals, done = Counter(entry.kind for entry in entries), Counter[str]()
    for entry, outcome in zip(entries, drafted, strict=True):
        done[entry.kind] += 1
        with entry.blamed():
            if outcome != Outcome.DRAFTED and order.goal == Outcome.PUBLISHED:
                # Publishing what it rests on may have suspended it since. Then it is published again, or fails.
                outcome = _draft(order, entry)
            if outcome == Outcome.DRAFTED:
                if entry.kind == kinds.DOCUMENT or done[entry.kind] % 50 == 1:
                    say(f"{kinds.named(entry.kind).plural}: indexing {done[entry.kind]} of {totals[entry.kind]}…")
                _advance(order, entry)
                outcome = order.goal
        outcomes.append(outcome)
    return outcomes


def _draft(order: _Order, entry: Entry) -> Outcome:
    """DRAFTED means that the item's open revision now says what the pack says, and has further to go."""
    item = Item.objects.filter(kind=entry.kind, key=entry.key).first()
    if item is None:
        drafting.create(entry.kind, entry.key, entry.content, actor=order.actor)
        return Outcome.DRAFTED
    pending = item.open()
    last = item.publications.last_begun().select_related("revision").first()
    as_published = last is not None and _says(last.revision, entry)
    if any(_says(each, entry) for each in item.revisions.filter(recalled=True)) and not order.overwrite:
        raise Problem("This is what a reviewer recalled as wrong. Correct it, or use --overwrite to bring it back.")
    if last and last.ending == Publication.Ending.RETIRED and not order.overwrite:
        if as_published:
            return Outcome.LEFT_RETIRED
        if not (pending and _says(pending, entry)):
            raise Problem("This item was retired. Use --overwrite to bring it back, or take it out of the pack.")
    other_agent = None if order.overwrite else order.other_agents.get(item.pk)
    shared = Problem(f"The agent {other_agent!r} uses this item too. Use --overwrite to change it for both.")
    if other_agent and entry.new_account:
        raise shared
    if last and as_published and not last.ending:
        if pending and _imported(pending) and not other_agent:
            # It came from an earlier version of the pack.
            drafting.withdraw(pending, actor=order.actor, seen_hash=pending.content_hash)
        return Outcome.UNCHANGED
    as_pending = pending is not None and _says(pending, entry)
    # An item that was never published is no change to anybody once its draft says the same.
    if other_agent and not as_published and not (as_pending and (last is None or order.goal != Outcome.PUBLISHED)):
        raise shared
    if pending and as_pending and (order.goal == Outcome.DRAFTED or _is_as_far(pending, order.goal)):
        return Outcome.UNCHANGED
    # Publishing as imported joins no bundle but the pack's.
    if pending and not _imported(pending) and not (as_pending and set(pending.joins) <= {order.pack.agent.key}):
        raise Problem(
            f"{pending.author.username} is working on revision {pending.number} of this item. "
            "Have it approved, rejected or withdrawn in the console first."
        )
    if not as_pending:
        base = pending or item.latest()
        drafting.edit(base, entry.content, actor=order.actor, seen_hash=base.content_hash, joins=())
    return Outcome.DRAFTED


def _advance(order: _Order, entry: Entry) -> None:
    revision = Revision.objects.of(entry.kind, entry.key).get(state__in=OPEN)
    if revision.state == State.DRAFT:
        revision = drafting.submit(revision, actor=order.actor, seen_hash=revision.content_hash, inline=True)
    elif not revision.indexed:
        drafting.index_under_lock(revision)
    if order.goal == Outcome.PUBLISHED:
        publishing.publish_imported(revision, actor=order.actor)


def _is_as_far(pending: Revision, goal: Outcome) -> bool:
    return goal == Outcome.SUBMITTED and pending.state == State.SUBMITTED


def _says(revision: Revision, entry: Entry) -> bool:
    return bool(revision.content == entry.content.stored())


def _imported(revision: Revision) -> bool:
    """No person has written any of it, so replacing it loses nobody's work."""
    return all(contributor.is_operator for contributor in revision.contributors.all())


def _with_earlier_bundle(agent: Entry) -> Entry:
    revisions = Revision.objects.of(kinds.AGENT, agent.key)
    earlier = [*revisions.last_published(), *filter(_imported, revisions.filter(state__in=OPEN))]
    settings = agent.content.stored()
    bundle: dict[str, list[str]] = {}
    for content in [settings, *(revision.content for revision in earlier)]:
        for kind, keys in content.get("bundle", {}).items():
            bundle.setdefault(kind, []).extend(keys)
    return replace(agent, content=AgentSettings.parse(settings | {"bundle": bundle}))


def _other_agents(slug: str) -> dict[int, str]:
    agents = Revision.objects.of(kinds.AGENT).exclude(item__key=slug).select_related("item")
    in_use = [*agents.filter(state__in=OPEN), *agents.live()]
    return {item: agent.item.key for agent in in_use for item in items_reached(agent.read(AgentSettings))}


def _superseding_nothing(entries: list[Entry]) -> Iterator[str]:
    """No error, since the older document may never have been loaded here. But it may be a misspelt key."""
    for entry in entries:
        older = entry.content.supersedes if isinstance(entry.content, DocumentContent) else None
        if older and not Item.objects.filter(kind=kinds.DOCUMENT, key=older).exists():
            yield f"{entry.name} supersedes {older!r}, but there is no such document here. Check the spelling."


def _suspended() -> list[Publication]:
    return list(Publication.objects.last_begun().filter(ending=Publication.Ending.SUSPENDED).select_related("item"))
