"""A revision as if it were published, inside a transaction that is always rolled back."""

import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F

from kb.audit.chain import lock
from kb.errors import Problem
from kb.jobs.queue import Progress, no_progress
from kb.language import chat
from kb.planner.answering import rehearse_traced
from kb.planner.reply import Reply
from kb.planner.stock import Stock, stock_of
from kb.planner.trace import Trace
from kb.quality.impact.reach import as_agent
from kb.review import kinds
from kb.review.models import Bundle, Item, Publication, Revision, State
from kb.review.scope import Scope

# A draft's file is read anew for each preview. Submitting reads it once, on the worker.
LARGEST_DRAFT_FILE = 2_000_000  # bytes


@contextmanager
def undone() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@dataclass(frozen=True)
class Sitting:
    """One asker at one agent."""

    scope: Scope
    stock: Stock

    def ask(self, question: str, history: Sequence[str] = ()) -> tuple[Reply, Trace]:
        # A question may store a column's values. Undoing that at once keeps real askers from waiting on the row.
        with undone():
            return rehearse_traced(self.scope, question, history, self.stock)


@dataclass(frozen=True)
class Stage:
    revision: Revision
    # What is served in its place. Its id is never used again, so nothing that is cached by id can go stale.
    stand_in: Revision
    suspends: list[Revision]  # the published revisions that would no longer hold beside it

    def sitting(self, scope: Scope, *, holds: bool = True, without: Collection[int] = ()) -> Sitting | None:
        """`scope` after publishing, less the items in `without`. None if the agent would shut the asker out."""
        if self.revision.item.kind == kinds.AGENT:
            scope = replace(scope, agent=as_agent(self.revision))
            admitted = scope.agent.settings.groups
            if admitted and not scope.asker.is_operator and not set(admitted) & set(scope.groups):
                return None
            named = scope.agent.settings.bundle.items()
            items = {pk for kind, keys in named for pk in _item_ids(kind, keys)}
        else:
            scope = replace(scope, drafts=(self.stand_in.pk,) if holds else ())
            items = set(Bundle.objects.get(revision=scope.agent.revision_id).items)
        scope = _with_bundle(scope, items - set(without))
        stopped = Revision.objects.servable(scope).filter(pk__in=[each.pk for each in self.suspends])
        suspended = dict(stopped.values_list("pk", "item__kind"))
        if suspended:
            scope = _with_bundle(scope, items - {*without, *(each.item_id for each in self.suspends)})
        stock = stock_of(scope)
        return Sitting(scope, replace(stock, suspended=stock.suspended | suspended))

    def real_id(self, revision_id: int) -> int:
        return self.revision.pk if revision_id == self.stand_in.pk else revision_id


def once_valid(scope: Scope, revision: Revision) -> Scope:
    """Moved on to the revision's first day, if that is still to come."""
    if revision.valid_from is None or revision.valid_from <= scope.today:
        return scope
    return replace(scope, now=scope.now.astimezone(scope.agent.zone) + (revision.valid_from - scope.today))


@contextmanager
def staged(
    revision: Revision, progress: Progress = no_progress, *, content: dict[str, Any] | None = None
) -> Iterator[Stage]:
    """Nothing that is written inside is kept. `content` is served in place of the revision's own."""
    with undone():
        stand_in = _stand_in(revision, content or revision.content, progress)
        yield Stage(revision, stand_in, _would_suspend(stand_in))


def _stand_in(revision: Revision, content: dict[str, Any], progress: Progress) -> Revision:
    is_document = revision.item.kind == kinds.DOCUMENT
    if is_document and revision.indexed:
        return revision
    if is_document and default_storage.size(f"documents/{content['file']}") > LARGEST_DRAFT_FILE:
        raise Problem(
            f"A file over {LARGEST_DRAFT_FILE // 10**6} MB can be previewed once it has been submitted and read. "
            "Submitting publishes nothing."
        )
    stand_in = copy(revision)
    stand_in.pk, stand_in.content, stand_in.state = None, content, State.APPROVED
    # Far above any real number, and unlike another preview's, so that nobody waits on the unique index.
    stand_in.number = 2**30 + secrets.randbelow(2**30)
    stand_in.save(force_insert=True)
    if is_document:
        with chat.metered(allowed=False):
            stand_in.kind.index(stand_in, progress)
    return stand_in


def _would_suspend(stand_in: Revision) -> list[Revision]:
    """A kind rechecks against what is published, so the switch is really made, for a moment that nobody else sees."""
    if not _resting_on(stand_in.item_id):
        return []
    stopped: list[Revision] = []
    with undone():
        lock()
        Revision.objects.filter(pk=stand_in.pk).update(state=State.APPROVED)
        Publication.objects.current().filter(item=stand_in.item_id).update(revision=stand_in)
        changed = [stand_in.item_id]
        while changed:
            for dependant in _resting_on(changed.pop()):
                if dependant.kind.recheck(dependant):
                    dependant.publications.current().update(ends_at=F("starts_at"))
                    stopped.append(dependant)
                    changed.append(dependant.item_id)
    return stopped


def _resting_on(item_id: int) -> list[Revision]:
    return list(Revision.objects.live().filter(dependencies__on=item_id).distinct().select_related("item"))


def _item_ids(kind: str, keys: list[str]) -> list[int]:
    return list(Item.objects.filter(kind=kind, key__in=keys).values_list("pk", flat=True))


def _with_bundle(scope: Scope, items: set[int]) -> Scope:
    """The bundle belongs to no revision. Foreign keys are checked at the commit, which never comes."""
    bundle = Bundle.objects.create(revision_id=-1 - secrets.randbelow(2**62), items=sorted(items))
    return replace(scope, agent=replace(scope.agent, revision_id=bundle.pk))
