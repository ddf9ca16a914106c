"""A spreadsheet becomes drafts that join an agent: all of it, or nothing."""

import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.text import slugify

from kb.accounts.models import Group, Role, User
from kb.audit.chain import lock
from kb.curated_qa.sheets.planning import Outcome, Step, find_agent, fingerprint, plan
from kb.curated_qa.sheets.reading import MOST_FAULTS_TOLD, read_sheet, refuse_faults
from kb.errors import Forbidden, Problem, Stale
from kb.jobs.queue import Progress, no_progress
from kb.review import drafting, kinds
from kb.review.models import Item, Revision, State


@dataclass(frozen=True)
class Imported:
    drafts: list[Revision]
    # The actor's own drafts from before, which the file repeats and nobody has submitted.
    waiting: list[Revision]
    outcomes: Counter[Outcome]
    notes: list[str]

    @property
    def summary(self) -> str:
        return ", ".join(f"{self.outcomes[each]:,} {each}" for each in Outcome if each != Outcome.FAULTY)


def import_sheet(
    data: bytes, name: str, *, agent: str, actor: User, day_first: bool | None = None, seen: str | None = None
) -> Imported:
    """`seen` is the fingerprint of a preview. Raises Problem, and stores nothing, if any row is faulty."""
    if not actor.has_role(Role.AUTHOR):
        raise Forbidden("Your roles do not let you write this kind of item.")
    sheet = read_sheet(data, day_first=day_first)
    with transaction.atomic():
        lock()
        steps = plan(sheet.entries, find_agent(actor, agent), actor)
        if seen is not None and seen != fingerprint(steps):
            raise Stale("Some items changed after this preview was made. Nothing was imported: look at it again.")
        refuse_faults(name, sheet.entries)
        drafts = _write([step for step in steps if not step.unchanged], agent, actor)
    return Imported(drafts, waiting(steps), Counter(step.outcome for step in steps), sheet.notes)


def waiting(steps: list[Step]) -> list[Revision]:
    return [
        step.known.base
        for step in steps
        if step.unchanged and step.known and not (step.known.busy or step.remark)
        if step.known.base.state == State.DRAFT
    ]


def submit_all(hashes: Sequence[str], *, actor: User, progress: Progress = no_progress) -> None:
    """Submits the drafts that still have these content hashes, each on its own, so that it can be run again."""
    drafts = list(Revision.objects.filter(content_hash__in=hashes, state=State.DRAFT).order_by("pk"))
    refusals = []
    for done, draft in enumerate(drafts):
        progress(f"submitting {done + 1:,} of {len(drafts):,}", 100 * done // len(drafts))
        try:
            drafting.submit(draft, actor=actor, seen_hash=draft.content_hash)
        except Problem as problem:
            refusals.append(f"{draft.item.key}: {problem}")
    if refusals:
        count = f"{len(refusals):,} of {len(drafts):,} could not be submitted, and stay drafts."
        raise Problem("\n".join([count, *refusals[:MOST_FAULTS_TOLD]]))


def _write(steps: list[Step], agent: str, actor: User) -> list[Revision]:
    # The plan made `drafting.create`'s checks for all rows at once, under the same lock.
    new = [step for step in steps if step.known is None]
    taken = {*Item.objects.filter(kind=kinds.QA).values_list("key", flat=True), *(step.entry.key for step in new)}
    keys = [step.entry.key or _new_key(step.entry.questions[0], taken) for step in new]
    items = iter(Item.objects.bulk_create([Item(kind=kinds.QA, key=key) for key in keys]))
    drafts = []
    for step in steps:
        assert step.content is not None
        if known := step.known:
            base = known.base
            joins = {*(base.joins if base.state != State.APPROVED else ()), *(() if known.in_bundle else [agent])}
            drafts.append(drafting.edit(base, step.content, actor=actor, seen_hash=base.content_hash, joins=joins))
        else:
            drafts.append(drafting.store(drafting.next_revision(next(items), actor), step.content, [agent], actor))
    names = {name for draft in drafts for name in draft.groups}
    Group.objects.bulk_create([Group(name=name) for name in names], ignore_conflicts=True)
    return drafts


def _new_key(question: str, taken: set[str]) -> str:
    """Every key gets an ending, or else the one that did would betray a hidden item with the same question."""
    stem = slugify(question)
    if len(stem) > drafting.SUGGESTED_KEY_LENGTH:
        stem = stem[: drafting.SUGGESTED_KEY_LENGTH + 1].rsplit("-", 1)[0]
    while (key := f"{stem or kinds.QA}-{secrets.token_hex(2)}") in taken:
        pass
    taken.add(key)
    return key
