"""Deciding on many revisions: each in a transaction of its own, for the content that the page showed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from kb.accounts.models import User
from kb.errors import Invalid, Problem
from kb.review import drafting, kinds, publishing
from kb.review.denials import record_denial
from kb.review.desk.assigning import assign
from kb.review.models import Revision, RevisionQuerySet, State

# For one request, which must end well within the web server's time limit.
MOST = 50
_CHOICE = re.compile(r"([0-9]{1,18}):([0-9a-f]{64})(?::([0-9]{1,18})?)?")


@dataclass(frozen=True)
class Choice:
    """A row as it was seen. A form sends it as `id:hash`, or `id:hash:assignee`."""

    revision_id: int
    seen_hash: str
    seen_assignee: int | None = None


@dataclass(frozen=True)
class Failure:
    revision: Revision | None  # None if the actor may not see it
    cause: str


@dataclass
class Outcome:
    verb: str
    done: int = 0
    # Of those done, how many need a second approval.
    waiting: int = 0
    failures: list[Failure] = field(default_factory=list)

    @property
    def summary(self) -> str:
        said = f"{self.done:,} {self.verb}."
        return f"{said} A second approval is needed for {self.waiting:,}." if self.waiting else said


def read_choices(values: list[str]) -> list[Choice]:
    if not values:
        raise Problem("Tick at least one row first.")
    if len(values) > MOST:
        raise Problem(f"Up to {MOST} rows can be ticked at once, so nothing was done.")
    choices = {}
    for value in values:
        match = _CHOICE.fullmatch(value)
        if match is None:
            raise Problem("The ticked rows could not be read, so nothing was done. Reload the page.")
        choices[int(match[1])] = Choice(int(match[1]), match[2], int(match[3]) if match[3] else None)
    return list(choices.values())


def approve_each(choices: list[Choice], *, actor: User) -> Outcome:
    """It never overrides a broken case: that takes a reason of its own."""
    outcome = Outcome("approved")

    def approve(revision: Revision, choice: Choice) -> None:
        if not publishing.approve(revision, actor=actor, seen_hash=choice.seen_hash):
            outcome.waiting += 1

    return _each(choices, actor, approve, outcome)


def reject_each(choices: list[Choice], *, actor: User, reason: str) -> Outcome:
    publishing.given(reason, "Say why, so that the authors can put them right.")

    def reject(revision: Revision, choice: Choice) -> None:
        publishing.reject(revision, actor=actor, seen_hash=choice.seen_hash, reason=reason)

    return _each(choices, actor, reject, Outcome("rejected"))


def assign_each(choices: list[Choice], *, actor: User, to: User | None) -> Outcome:
    def hand_over(revision: Revision, choice: Choice) -> None:
        assign(revision, actor=actor, seen_hash=choice.seen_hash, to=to, seen_assignee=choice.seen_assignee)

    return _each(choices, actor, hand_over, Outcome(f"assigned to {to or 'nobody'}"))


def submit_each(choices: list[Choice], *, actor: User) -> Outcome:
    def submit(revision: Revision, choice: Choice) -> None:
        drafting.submit(revision, actor=actor, seen_hash=choice.seen_hash)

    return _each(choices, actor, submit, Outcome("submitted for review"), expected=State.DRAFT)


def next_batch(drafts: RevisionQuerySet, after: int) -> tuple[list[Choice], int]:
    """The first drafts past this id, and how many more there are. One that fails is thus tried only once."""
    rest = drafts.filter(pk__gt=after).order_by("pk")
    batch = [Choice(*row) for row in rest.values_list("pk", "content_hash")[:MOST]]
    return batch, max(rest.count() - len(batch), 0)


def cause_of(problem: Problem, revision: Revision, viewer: User, expected: State = State.SUBMITTED) -> str:
    """If someone else got there first, says who, and what they did."""
    now = Revision.objects.select_related("decided_by").defer("content").get(pk=revision.pk)
    if now.state in (expected, State.DRAFT):
        return problem.message if isinstance(problem, Invalid) else str(problem)
    if now.state == State.SUBMITTED:
        return "It has already been submitted."
    who = "You" if now.decided_by == viewer else now.decided_by
    later = Revision.objects.visible_to(viewer).filter(item=now.item_id, number=now.number + 1)
    if now.state == State.WITHDRAWN and later.exists():
        return f"{who} already replaced this with revision {now.number + 1}."
    return f"{who} already {'withdrew' if now.state == State.WITHDRAWN else now.state} this."


def _each(
    choices: Iterable[Choice],
    actor: User,
    act: Callable[[Revision, Choice], None],
    outcome: Outcome,
    expected: State = State.SUBMITTED,
) -> Outcome:
    chosen = {choice.revision_id: choice for choice in choices}
    found = Revision.objects.visible_to(actor).select_related("item").in_bulk(chosen)
    for pk in chosen.keys() - found.keys():
        record_denial(actor, Revision.objects.filter(pk=pk), "console")
        outcome.failures.append(Failure(None, "It does not exist, or you may not read it."))
    # A document goes before the answer that quotes it.
    for revision in sorted(found.values(), key=lambda each: (kinds.ORDER.index(each.item.kind), each.pk)):
        try:
            act(revision, chosen[revision.pk])
            outcome.done += 1
        except Problem as problem:
            outcome.failures.append(Failure(revision, cause_of(problem, revision, actor, expected)))
    return outcome
