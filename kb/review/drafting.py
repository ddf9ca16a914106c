"""State changes up to review: write, submit, index, withdraw."""

import hashlib
import json
import secrets
from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain, count

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from kb.accounts.models import User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid, Stale
from kb.jobs.queue import Progress, enqueue, no_progress
from kb.language.metering import metered
from kb.review import impacts, kinds
from kb.review.content import Content, check_key
from kb.review.models import Item, Revision, State
from kb.review.permissions import Action, require
from kb.review.references import validate_for

INDEX_JOB = "index_revision"
SUGGESTED_KEY_LENGTH = 50


@transaction.atomic
def create(kind: str, key: str, content: Content, *, actor: User, joins: Iterable[str] = ()) -> Revision:
    """A new item, as a draft. `joins` are slugs of agents whose bundles it enters when it is approved."""
    if not actor.has_role(*kinds.named(kind).writers):
        raise Forbidden("Your roles do not let you write this kind of item.")
    try:
        check_key(key)
    except ValueError as error:
        raise Invalid("key", str(error)) from error
    lock()
    item, created = Item.objects.get_or_create(kind=kind, key=key)
    if not created:
        raise Invalid("key", "This key is taken.")
    return _write(next_revision(item, actor), content, joins, actor)


@transaction.atomic
def edit(
    revision: Revision, content: Content, *, actor: User, seen_hash: str, joins: Iterable[str] | None = None
) -> Revision:
    """Changes a draft in place. Any other revision is frozen, so the change becomes a new draft.

    `joins` left out keeps those of a revision that was not approved.
    """
    revision = locked(revision, seen_hash)
    require(Action.EDIT, revision, actor)
    if joins is None:
        joins = [] if revision.state == State.APPROVED else revision.joins
    return _revise(revision, content, joins, actor)


@transaction.atomic
def teach(revision: Revision, taught: object, *, actor: User, seen_hash: str) -> Revision:
    """Submits for review a new value for the one field that the kind's lesson names. The rest stays as published."""
    revision = locked(revision, seen_hash)
    require(Action.TEACH, revision, actor)
    lesson, published = revision.kind.lesson, revision.item.live()
    assert lesson is not None and published is not None
    content = revision.kind.schema.parse(published.content | {lesson.field: taught})
    if content.stored() == published.content:
        raise Invalid(lesson.field, "This is the same as what is published.")
    return freeze(_revise(revision, content, (), actor), actor, inline=False)


@transaction.atomic
def submit(revision: Revision, *, actor: User, seen_hash: str, inline: bool = False) -> Revision:
    """Freezes a draft and has it indexed: at once if that is quick or `inline` is set, else by the worker."""
    revision = locked(revision, seen_hash)
    require(Action.SUBMIT, revision, actor)
    content = revision.read(revision.kind.schema)
    validate_for(actor, revision.kind, revision.item.key, content, before=content)
    return freeze(revision, actor, inline=inline)


@transaction.atomic
def withdraw(revision: Revision, *, actor: User, seen_hash: str) -> None:
    revision = locked(revision, seen_hash)
    require(Action.WITHDRAW, revision, actor)
    close(revision, State.WITHDRAWN, Happening.WITHDRAWN, actor)


@transaction.atomic
def index(revision_id: int, progress: Progress) -> None:
    """All or nothing, and only once, however often the job runs."""
    revision = Revision.objects.get(pk=revision_id)
    if revision.indexed or revision.deletion_id:
        return
    revision.kind.index(revision, progress)
    if not Revision.objects.filter(pk=revision_id, indexed=False, deletion=None).update(indexed=True):
        transaction.set_rollback(True)


def index_under_lock(revision: Revision) -> None:
    """Without the chat model: every other change would wait for its provider, the switch that stops it included."""
    with metered(allowed=False):
        index(revision.pk, no_progress)


def locked(revision: Revision, seen_hash: str) -> Revision:
    """The revision as it is now, held until the transaction ends, provided that it says what the actor saw."""
    lock()
    revision = Revision.objects.select_for_update(of=["self"], no_key=True).select_related("item").get(pk=revision.pk)
    if revision.content_hash != seen_hash:
        raise Stale("Someone changed this revision after you opened it. Look at it again.")
    return revision


def free_key(kind: str, title: str) -> str:
    stem = slugify(title)
    if len(stem) > SUGGESTED_KEY_LENGTH:
        stem = stem[: SUGGESTED_KEY_LENGTH + 1].rsplit("-", 1)[0]
    stem = stem or kind
    taken = set(Item.objects.filter(kind=kind, key__startswith=stem).values_list("key", flat=True))
    return next(key for key in chain([stem], (f"{stem}-{n}" for n in count(2))) if key not in taken)


def next_revision(item: Item, author: User) -> Revision:
    last = item.revisions.order_by("number").values_list("number", flat=True).last() or 0
    return Revision(item=item, number=last + 1, author=author, salt=secrets.token_hex(16))


def store(revision: Revision, content: Content, joins: Iterable[str], actor: User) -> Revision:
    """Writes content into a draft. The caller has checked that the actor may."""
    revision.content = content.stored()
    revision.joins = sorted(set(joins))
    said = json.dumps([revision.salt, revision.content, revision.joins], sort_keys=True)
    revision.content_hash = hashlib.sha256(said.encode()).hexdigest()
    for name, value in asdict(content.listing()).items():
        setattr(revision, name, list(value) if name == "groups" else value)
    revision.save()
    revision.contributors.add(actor)
    record(Happening.DRAFTED, actor=actor, subject=revision, content_hash=revision.content_hash)
    return revision


def freeze(revision: Revision, actor: User, *, inline: bool) -> Revision:
    revision.state = State.SUBMITTED
    revision.submitted_at = timezone.now()
    if revision.kind.on_worker and not inline:
        revision.indexing = enqueue(INDEX_JOB, revision_id=revision.pk)
    revision.save()
    record(Happening.SUBMITTED, actor=actor, subject=revision, content_hash=revision.content_hash)
    if revision.indexing is None:
        index_under_lock(revision)
        revision.indexed = True
    impacts.request(revision)
    return revision


def close(revision: Revision, state: State, happening: Happening, actor: User) -> None:
    revision.state = state
    revision.decided_by = actor
    revision.decided_at = timezone.now()
    revision.save(update_fields=["state", "decided_by", "decided_at", "rejection"])
    record(happening, actor=actor, subject=revision, content_hash=revision.content_hash)


def _revise(revision: Revision, content: Content, joins: Iterable[str], actor: User) -> Revision:
    before = revision.read(revision.kind.schema)
    if revision.state == State.DRAFT:
        return _write(revision, content, joins, actor, before)
    if revision.state == State.SUBMITTED:
        close(revision, State.WITHDRAWN, Happening.WITHDRAWN, actor)
    draft = _write(next_revision(revision.item, actor), content, joins, actor, before)
    if revision.state != State.APPROVED:
        draft.contributors.add(*revision.contributors.all())
    return draft


def _write(
    revision: Revision, content: Content, joins: Iterable[str], actor: User, before: Content | None = None
) -> Revision:
    kind = revision.kind
    if not isinstance(content, kind.schema):
        raise TypeError(f"A {kind.label} takes {kind.schema.__name__}.")
    validate_for(actor, kind, revision.item.key, content, before)
    joins = set(joins)
    agents = Revision.objects.of(kinds.AGENT).live().visible_to(actor).filter(item__key__in=joins)
    if joins and (kind.name == kinds.AGENT or agents.count() != len(joins)):
        raise Invalid("joins", "Choose among the published agents that you may use.")
    revision = store(revision, content, joins, actor)
    if not Revision.objects.visible_to(actor).filter(pk=revision.pk).exists():
        raise Invalid("groups", "This restriction would shut you out of your own draft. Choose one that includes you.")
    return revision
