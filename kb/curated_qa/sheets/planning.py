"""What importing would do to an agent: each entry beside the item that it corrects. Stores nothing."""

import hashlib
import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Q

from kb.accounts.models import Group, User
from kb.curated_qa.content import QAContent
from kb.curated_qa.sheets.entries import Entry, clashes, explained
from kb.curated_qa.sheets.tables import quoted
from kb.curated_qa.sheets.values import loosely
from kb.errors import Invalid, Problem
from kb.language.text import plain
from kb.review import kinds
from kb.review.agents import Agent, agent_for
from kb.review.models import OPEN, Item, Revision, State
from kb.review.references import validate_for


class Outcome(StrEnum):
    FAULTY = "faulty"
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"


@dataclass(eq=False)
class Known:
    """An item, as far as the actor may see it."""

    revisions: list[Revision]  # oldest first
    published: Revision | None
    in_bundle: bool
    joining: bool
    busy: bool  # someone else has a hand in its open revision

    @property
    def key(self) -> str:
        return self.revisions[0].item.key

    @property
    def open(self) -> Revision | None:
        return self.revisions[-1] if self.revisions[-1].state in OPEN else None

    @property
    def base(self) -> Revision:
        return self.open or self.published or self.revisions[-1]

    @property
    def ours(self) -> bool:
        return self.in_bundle or self.joining


@dataclass(eq=False)
class Step:
    entry: Entry
    known: Known | None = None
    # For a new item whose questions were another's: it takes that one's restrictions.
    parent: Known | None = None
    content: QAContent | None = None
    unchanged: bool = False
    remark: str = ""

    @property
    def outcome(self) -> Outcome:
        if self.entry.faults:
            return Outcome.FAULTY
        return Outcome.UNCHANGED if self.unchanged else Outcome.CHANGED if self.known else Outcome.NEW

    def fail(self, cause: str) -> None:
        self.entry.fail(self.entry.place, cause)


def find_agent(actor: User, slug: str) -> Agent:
    if agent := agent_for(actor, slug):
        return agent
    raise Problem(f"There is no published agent {slug!r} that you may use.")


def version_of(revision: Revision) -> str:
    return f"r{revision.number}-{revision.content_hash[:8]}"


def fingerprint(steps: list[Step]) -> str:
    """Names what a preview showed, so that confirming it cannot do something else."""
    said = [[s.outcome, s.known and s.known.base.content_hash, s.content and s.content.stored()] for s in steps]
    return hashlib.sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()


def plan(entries: list[Entry], agent: Agent, actor: User) -> list[Step]:
    keys = {entry.key for entry in entries if entry.key and not entry.faults}
    known = known_items(agent, actor, keys)
    taken = set(Item.objects.filter(kind=kinds.QA, key__in=keys).values_list("key", flat=True))
    steps = [Step(entry, known.get(entry.key)) for entry in entries]
    for step in steps:
        if step.entry.key in taken and step.known is None:
            step.fail(_taken(step.entry.key))
    _match_by_phrasings(steps, [item for item in known.values() if item.ours])
    mine, groups = set(actor.groups.values_list("name", flat=True)), set(Group.objects.values_list("name", flat=True))
    for step in steps:
        if not step.entry.faults:
            try:
                _decide(step, actor, mine, groups)
            except Invalid as error:
                step.fail(explained(error))
    _refuse_new_clashes(steps, [item for item in known.values() if item.ours])
    return steps


def known_items(agent: Agent, actor: User, keys: set[str]) -> dict[str, Known]:
    """The agent's items, those that ask to join it, and those with these keys. Hidden ones do not exist."""
    bundle = set(agent.settings.bundle.get(kinds.QA, []))
    joining = Revision.objects.filter(joins__contains=[agent.slug]).exclude(state=State.APPROVED).values("item")
    revisions = Revision.objects.of(kinds.QA).filter(Q(item__key__in=bundle | keys) | Q(item__in=joining))
    published = set(revisions.last_published().values_list("pk", flat=True))
    opened = revisions.filter(state__in=OPEN)
    others = Revision.contributors.through.objects.filter(revision__in=opened).exclude(user=actor)
    busy = {
        *others.values_list("revision__item", flat=True),
        *opened.exclude(author=actor).values_list("item", flat=True),
    }
    open_ids = dict(opened.values_list("item", "pk"))
    by_item: dict[int, list[Revision]] = defaultdict(list)
    for revision in revisions.visible_to(actor).select_related("item").order_by("item_id", "number"):
        by_item[revision.item_id].append(revision)
    found = {}
    for item, seen in by_item.items():
        last = seen[-1]
        found[last.item.key] = Known(
            seen,
            next((each for each in seen if each.pk in published), None),
            in_bundle=last.item.key in bundle,
            joining=agent.slug in last.joins and last.state != State.APPROVED,
            busy=item in busy or open_ids.get(item, last.pk) != last.pk,
        )
    return found


def _taken(key: str) -> str:
    # The same words for a hidden item as for another agent's.
    return f"The key {quoted(key)} is taken. Choose another, or leave it empty."


def _match_by_phrasings(steps: list[Step], items: list[Known]) -> None:
    asked: dict[str, list[Known]] = defaultdict(list)
    for item in items:
        revisions = [item.base, *filter(None, [item.published])]
        for question in {plain(question) for revision in revisions for question in revision.content["questions"]}:
            asked[question].append(item)
    claimed = {step.known for step in steps}
    pairs = []
    for step in steps:
        if step.known is None and not step.entry.faults:
            shared = Counter(item for question in step.entry.questions for item in asked.get(plain(question), ()))
            pairs += [(_likeness(step.entry, item, count), step, item) for item, count in shared.items()]
    rivals: dict[Step, list[tuple[tuple[int, ...], Known]]] = defaultdict(list)
    for likeness, step, item in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        rivals[step].append((likeness, item))
        if step.known is None and item not in claimed:
            step.known = item
            claimed.add(item)
    matched = {step.known for step in steps}
    for step, found in rivals.items():
        best, first = next((pair for pair in found if pair[1] is step.known), found[0])
        step.parent = None if step.known else first
        for likeness, item in found:
            if item is first or (item in matched and step.known):
                continue
            # Rows that now share an answer must not carry a question out of one restriction and into another.
            unlike = "groups" not in step.entry.fields and set(item.base.groups) != set(first.base.groups)
            if likeness[0] and not best[0]:
                continue
            if (unlike and not best[1]) or likeness == best:
                names = " and ".join(sorted([first.key, item.key]))
                step.fail(f"Its questions belong to two items, {names}. Add a Key column that says which it is.")
                break


def _likeness(entry: Entry, item: Known, shared: int) -> tuple[int, ...]:
    base = item.base
    limits = {"groups": base.groups, "valid_from": base.valid_from, "valid_until": base.valid_until}
    return (
        all(entry.fields[name] == value for name, value in limits.items() if name in entry.fields),
        base.content["answer"].strip() == entry.answer.strip(),
        base.state not in (State.REJECTED, State.WITHDRAWN),
        shared,
        plain(base.title) == plain(entry.questions[0]),
    )


def _decide(step: Step, actor: User, mine: set[str], groups: set[str]) -> None:
    entry, known = step.entry, step.known
    source = known or step.parent
    before = source.base.read(QAContent) if source else None
    if step.parent and before:
        before = before.model_copy(update={"not_questions": [], "evidence": None})
        step.remark = f"It takes the place of part of {step.parent.key}, and keeps what the file has no column for."
    if known and _settled(step, known):
        return
    step.content = content = entry.content(before)
    validate_for(actor, kinds.named(kinds.QA), known.key if known else entry.key, content, before)
    unknown = set(content.groups) - groups - set(before.groups if before else ())
    for name in sorted(unknown):
        if meant := [group for group in groups if loosely(group) == loosely(name)]:
            raise Invalid("groups", f"There is no group {quoted(name)}. Write it as {quoted(min(meant))}.")
    if not actor.is_operator:
        if unknown:
            raise Invalid("groups", f"There is no group {quoted(min(unknown))}. An admin can add it.")
        if content.groups and not mine & set(content.groups):
            raise Invalid("groups", "This restriction would shut you out of your own draft. Add a group of yours.")
    if before and before.groups and (not content.groups or set(content.groups) - set(before.groups)):
        step.remark = "This opens a restricted answer to more people."


def _settled(step: Step, known: Known) -> bool:
    """Whether the entry drafts nothing, because it says nothing new or may not change its item."""
    entry = step.entry
    exported = next((each for each in known.revisions if version_of(each) == entry.version), None)
    same = next((each for each in (known.base, known.published, exported) if each and _says(entry, each)), None)
    if not known.ours and same is not known.base:
        step.fail(_taken(known.key))
    elif known.ours and same and (same.state != State.WITHDRAWN or same is exported):
        step.unchanged, step.content = True, same.read(QAContent)
        if same.state == State.REJECTED:
            step.remark = "This was rejected as it stands. Change it to have it reviewed again."
        elif same is not known.base:
            step.remark = "The item has a newer revision, which is left as it is."
    elif known.busy:
        step.fail("Someone else is working on this item. Remove the row, or wait until their revision is decided.")
    elif exported and not known.open and exported.number < known.base.number and exported.content != known.base.content:
        step.fail("The item has changed since this file was exported. Export it again, and correct that copy.")
    else:
        step.remark = "" if known.ours else "The item exists already, and will join this agent."
        return False
    return True


def _says(entry: Entry, revision: Revision) -> bool:
    content = revision.read(QAContent)
    try:
        return entry.content(content) == content
    except Invalid:
        return False


def _refuse_new_clashes(steps: list[Step], items: list[Known]) -> None:
    """A question that the file gives to one item, while another of the agent's answers it differently."""
    writing = [step for step in steps if step.outcome in (Outcome.NEW, Outcome.CHANGED)]
    changing = {step.known for step in writing} | {step.known for step in steps if step.entry.faults}
    kept = [item for item in items if item not in changing and item.base.state in (*OPEN, State.APPROVED)]
    live = set(Revision.objects.filter(pk__in=[item.base.pk for item in kept]).live().values_list("pk", flat=True))
    said: list[tuple[Known | Step, QAContent]] = [
        (item, item.base.read(QAContent)) for item in kept if writing and (item.open or item.base.pk in live)
    ]
    said += [(step, step.content) for step in writing if step.content]
    for step, other, question in clashes((who, each.questions, each.answer, dict(each)) for who, each in said):
        if isinstance(step, Step) and not step.entry.faults and not (_had(step, question) and _had(other, question)):
            where = f"the item {other.key}" if isinstance(other, Known) else other.entry.place
            step.fail(f"{quoted(question)} has another answer in {where}. Keep one of them.")


def _had(who: Known | Step, question: str) -> bool:
    known = who if isinstance(who, Known) else who.known
    return known is not None and plain(question) in map(plain, known.base.content["questions"])
