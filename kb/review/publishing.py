"""State changes from review on: approve, reject, publish, suspend, retire."""

from datetime import datetime

from django.db import connection, transaction

from kb.accounts.models import User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid, Problem
from kb.review import drafting, kinds, notices
from kb.review.agents import AgentSettings
from kb.review.models import Approval, Item, Publication, Revision, State
from kb.review.permissions import Action, require


@transaction.atomic
def approve(revision: Revision, *, actor: User, seen_hash: str) -> None:
    """Publishes the revision, and adds its item to the bundles that it asked to join."""
    revision = drafting.locked(revision, seen_hash)
    require(Action.APPROVE, revision, actor)
    _approve(revision, actor)
    for slug in revision.joins:
        _join(revision, slug, actor)


@transaction.atomic
def reject(revision: Revision, *, actor: User, seen_hash: str, reason: str) -> None:
    revision = drafting.locked(revision, seen_hash)
    require(Action.REJECT, revision, actor)
    revision.rejection = given(reason, "Say why, so that the author can put it right.")
    drafting.close(revision, State.REJECTED, Happening.REJECTED, actor)


@transaction.atomic
def publish_imported(revision: Revision, *, actor: User) -> None:
    """The operator's way to publish what was reviewed elsewhere. It leaves no approval, and the badge says so."""
    if not actor.is_operator:
        raise Forbidden("Only the operator can publish without an approval.")
    revision = drafting.locked(revision, revision.content_hash)
    if revision.state != State.SUBMITTED or not revision.indexed:
        raise Problem(f"{revision} is not ready to publish.")
    drafting.close(revision, State.APPROVED, Happening.IMPORTED, actor)
    _publish(revision, Publication.Reason.IMPORTED, actor)


@transaction.atomic
def retire(revision: Revision, *, actor: User, reason: str) -> None:
    """Stops serving the item. A new revision, once approved, brings it back."""
    revision = drafting.locked(revision, revision.content_hash)
    require(Action.RETIRE, revision, actor)
    note = given(reason, "Say why this item is retired.")
    last = revision.publications.last_begun().get()
    last.ends_at = last.ends_at or _clock()
    last.ending, last.ending_note = Publication.Ending.RETIRED, note
    last.save()
    record(Happening.RETIRED, actor=actor, subject=revision)
    recheck_dependants(revision.item, actor=actor)


@transaction.atomic
def recheck_dependants(item: Item, *, actor: User) -> None:
    """Suspends each published revision that no longer holds beside this item, and theirs in turn."""
    lock()
    for revision in Revision.objects.live().filter(dependencies__on=item).distinct().select_related("item"):
        if cause := revision.kind.recheck(revision):
            _suspend(revision, cause, item, actor)


@transaction.atomic
def suspend(revision: Revision, *, actor: User, cause: str, because_of: Item) -> None:
    """For a cause outside the platform, which a job found. A revision that is no longer published is left alone."""
    if not actor.is_operator:
        raise Forbidden("Only the operator can suspend an item.")
    lock()
    _suspend(revision, cause, because_of, actor)


def _suspend(revision: Revision, cause: str, because_of: Item, actor: User) -> None:
    serving = revision.publications.filter(ends_at=None)
    if serving.update(ends_at=_clock(), ending=Publication.Ending.SUSPENDED, ending_note=cause):
        record(Happening.SUSPENDED, actor=actor, subject=revision, because_of_item=because_of.pk)
        notices.tell_owners(revision, "Suspended", f"{cause} A new revision, once approved, brings it back.")
        recheck_dependants(revision.item, actor=actor)


def _approve(revision: Revision, actor: User) -> None:
    Approval.objects.create(revision=revision, by=actor, content_hash=revision.content_hash)
    drafting.close(revision, State.APPROVED, Happening.APPROVED, actor)
    _publish(revision, Publication.Reason.APPROVED, actor)


def _publish(revision: Revision, reason: Publication.Reason, actor: User) -> None:
    if cause := revision.kind.recheck(revision):
        raise Problem(f"This cannot be published yet. {cause}")
    now = _clock()
    revision.item.publications.filter(ends_at=None).update(ends_at=now, ending=Publication.Ending.REPLACED)
    publication = Publication.objects.create(
        item=revision.item, revision=revision, reason=reason, by=actor, starts_at=now
    )
    record(Happening.PUBLISHED, actor=actor, subject=revision, publication=publication.pk)
    recheck_dependants(revision.item, actor=actor)


def _join(joining: Revision, slug: str, actor: User) -> None:
    """The author asked for this change to the agent and the reviewer approved it, so it is recorded as theirs."""
    published = Revision.objects.of(kinds.AGENT, slug).live().visible_to(actor).first()
    if published is None:
        raise Problem("This item asks to join an agent that is retired, or that you may not use.")
    if joining.item.key in published.read(AgentSettings).bundle.get(joining.item.kind, []):
        return
    # A change to the agent that is under way would drop the item again, so it is redone on top of this one.
    pending = published.item.open()
    was_submitted = pending is not None and pending.state == State.SUBMITTED
    if pending:
        drafting.close(pending, State.WITHDRAWN, Happening.WITHDRAWN, actor)
    _approve(drafting.freeze(_with_item(published, joining.item, joining.author), joining.author, inline=True), actor)
    if pending:
        redone = _with_item(pending, joining.item, pending.author)
        redone.contributors.add(*pending.contributors.all())
        if was_submitted:
            drafting.freeze(redone, pending.author, inline=True)


def _with_item(agent: Revision, item: Item, author: User) -> Revision:
    settings = agent.read(AgentSettings)
    bundle = settings.bundle | {item.kind: [*settings.bundle.get(item.kind, []), item.key]}
    content = AgentSettings.parse(agent.content | {"bundle": bundle})
    return drafting.store(drafting.next_revision(agent.item, author), content, (), author)


def given(reason: str, request: str) -> str:
    if not reason.strip():
        raise Invalid("reason", request)
    return reason.strip()


def _clock() -> datetime:
    # Reads compare against the database's clock, so a web server whose own is ahead must not set these times.
    with connection.cursor() as cursor:
        cursor.execute("SELECT clock_timestamp()")
        now: datetime = cursor.fetchone()[0]
    return now
