"""State changes from review on: approve, reject, schedule, publish, suspend, retire."""

from datetime import datetime, time
from zoneinfo import ZoneInfo

from django.db import connection, transaction
from django.db.models.functions import Now

from kb.accounts.models import Role, User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid, Problem
from kb.review import drafting, impacts, kinds, notices, policy
from kb.review.agents import AgentSettings
from kb.review.models import Approval, Item, Publication, Revision, Schedule, State
from kb.review.permissions import Action, contributed, require


@transaction.atomic
def approve(
    revision: Revision, *, actor: User, seen_hash: str, override: str = "", publish_at: datetime | None = None
) -> bool:
    """False if it now waits for a second approver.

    The last approval adds the item to the bundles that it asked to join, and publishes it, at once or at its time.
    """
    revision = drafting.locked(revision, seen_hash)
    require(Action.APPROVE, revision, actor)
    if broken := impacts.broken_cases(revision):
        if not override.strip():
            cases = "a stored case" if broken == 1 else f"{broken} stored cases"
            raise Invalid("override", f"Publishing this breaks {cases}. To approve it all the same, say why.")
        record(Happening.OVERRIDDEN, actor=actor, subject=revision, broken_cases=broken)
    signed = {"own": contributed(actor, revision), "override": override.strip() if broken else ""}
    mine, _ = revision.approvals.get_or_create(by=actor, defaults=signed | {"content_hash": seen_hash})
    standing = revision.approvals.filter(by__is_active=True, by__roles__contains=[Role.REVIEWER])
    if not policy.rules_for(revision).are_met_by(list(standing.select_related("by"))):
        if publish_at:
            raise Invalid("publish_at", "This needs a second approver, who sets the time.")
        record(Happening.APPROVED, actor=actor, subject=revision, content_hash=seen_hash, waits=True)
        return False
    drafting.close(revision, State.APPROVED, _approval_event(mine), actor)
    if publish_at := publish_at or _first_day(revision):
        _schedule(revision, publish_at, actor)
    else:
        _publish(revision, Publication.Reason.APPROVED, actor)
    for slug in revision.joins:
        _join(revision, slug, actor)
    return True


@transaction.atomic
def restore(revision: Revision, *, actor: User, reason: str) -> None:
    """Publishes again a revision that was published before. Its own approvals stand on the badge."""
    revision = drafting.locked(revision, revision.content_hash)
    require(Action.RESTORE, revision, actor)
    note = given(reason, "Say why you are returning to this revision.")
    record(Happening.RESTORED, actor=actor, subject=revision)
    _publish(revision, Publication.Reason.RESTORED, actor, note)


@transaction.atomic
def unschedule(revision: Revision, *, actor: User) -> None:
    revision = drafting.locked(revision, revision.content_hash)
    require(Action.UNSCHEDULE, revision, actor)
    _cancel_schedule(revision.item, f"{actor} cancelled it.", actor)


def settle_scheduled(*, actor: User | None = None) -> None:
    """Publishes what is due. Each question calls it too, so that no asker gets the old answer after the time."""
    due = Schedule.objects.filter(at__lte=Now())
    if not due.exists():
        return
    actor = actor or User.objects.operator()
    with transaction.atomic():
        lock()
        waiting = due.select_related("revision__item", "by")
        for schedule in sorted(waiting, key=lambda each: (each.at, kinds.ORDER.index(each.revision.item.kind))):
            revision = schedule.revision
            if cause := "It was deleted." if revision.deletion_id else revision.kind.recheck(revision):
                _cancel_schedule(revision.item, cause, actor)
            else:
                schedule.delete()
                _publish(revision, Publication.Reason.APPROVED, schedule.by)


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
    if policy.rules_for(revision).review_here:
        raise Forbidden("An agent that uses this item must have it approved here. Use --submit in place of --publish.")
    drafting.close(revision, State.APPROVED, Happening.IMPORTED, actor)
    _publish(revision, Publication.Reason.IMPORTED, actor)


@transaction.atomic
def retire(revision: Revision, *, actor: User, reason: str) -> None:
    """Stops serving the item. A new revision, once approved, brings it back."""
    revision = drafting.locked(revision, revision.content_hash)
    require(Action.RETIRE, revision, actor)
    note = given(reason, "Say why this item is retired.")
    _end(revision, Publication.Ending.RETIRED, note)
    record(Happening.RETIRED, actor=actor, subject=revision)
    _cancel_schedule(revision.item, "The item was retired.", actor)
    recheck_dependants(revision.item, actor=actor)


@transaction.atomic
def withdraw_recalled(revision: Revision, *, actor: User, reason: str) -> None:
    """Stops serving the revision, if it is live, and for good. The caller records the recall and tells the askers."""
    revision = drafting.locked(revision, revision.content_hash)
    require(Action.RECALL, revision, actor)
    _end(revision, Publication.Ending.RECALLED, given(reason, "Say what was wrong with this answer."))
    recheck_dependants(revision.item, actor=actor)


@transaction.atomic
def recheck_dependants(item: Item, *, actor: User) -> None:
    """Suspends each published revision that no longer holds beside this item, and theirs in turn."""
    lock()
    # A document also bears on what rests on the one that it supersedes.
    live = item.live() if item.kind == kinds.DOCUMENT else None
    older = Item.objects.filter(kind=item.kind, key=live.content.get("supersedes", "")) if live else Item.objects.none()
    resting = Revision.objects.live().filter(dependencies__on__in=[item, *older])
    for revision in resting.distinct().select_related("item"):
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


def _end(revision: Revision, ending: Publication.Ending, note: str) -> None:
    last = revision.publications.latest("starts_at")
    last.ends_at = last.ends_at or _clock()
    last.ending, last.ending_note = ending, note
    last.save()
    if ending == Publication.Ending.RECALLED:
        Revision.objects.filter(pk=revision.pk).update(recalled=True)


def _approval_event(approval: Approval) -> Happening:
    return Happening.SELF_APPROVED if approval.own else Happening.APPROVED


def _publish(revision: Revision, reason: Publication.Reason, actor: User, note: str = "") -> None:
    _require_sound(revision)
    _cancel_schedule(revision.item, f"Revision {revision.number} was published first.", actor)
    now = _clock()
    serving = revision.item.publications.filter(ends_at=None)
    serving.update(ends_at=now, ending=Publication.Ending.REPLACED)
    publication = Publication.objects.create(
        item=revision.item, revision=revision, reason=reason, note=note, by=actor, starts_at=now
    )
    record(Happening.PUBLISHED, actor=actor, subject=revision, publication=publication.pk)
    recheck_dependants(revision.item, actor=actor)


def _require_sound(revision: Revision) -> None:
    if cause := revision.kind.recheck(revision):
        raise Problem(f"This cannot be published yet. {cause}")


def _first_day(revision: Revision) -> datetime | None:
    """A change that starts later leaves the published revision in place until then, in its agents' earliest zone."""
    if revision.valid_from is None or revision.item.live() is None:
        return None
    agents = Revision.objects.of(kinds.AGENT).live().filter(bundle__items__contains=[revision.item_id])
    zones = {zone or "UTC" for zone in agents.values_list("content__timezone", flat=True)} or {"UTC"}
    start = min(datetime.combine(revision.valid_from, time(), ZoneInfo(zone)) for zone in zones)
    return start if start > _clock() else None


def _schedule(revision: Revision, at: datetime, actor: User) -> None:
    if revision.item.kind == kinds.AGENT:
        raise Invalid("publish_at", "An agent's settings cannot be scheduled: they change whenever an item joins.")
    if at <= _clock():
        raise Invalid("publish_at", "This time has passed. Leave it empty to publish at once.")
    _require_sound(revision)
    _cancel_schedule(revision.item, f"Revision {revision.number} was scheduled in its place.", actor)
    Schedule.objects.create(item=revision.item, revision=revision, by=actor, at=at)
    record(Happening.SCHEDULED, actor=actor, subject=revision, at=at.isoformat())


def _cancel_schedule(item: Item, cause: str, actor: User) -> None:
    if schedule := Schedule.objects.filter(item=item).select_related("revision__item").first():
        schedule.delete()
        record(Happening.UNSCHEDULED, actor=actor, subject=schedule.revision)
        notices.tell_owners(schedule.revision, "Will not be published as scheduled", cause)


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
    joined = drafting.freeze(_with_item(published, joining.item, joining.author), joining.author, inline=True)
    approvals = Approval.objects.bulk_create(
        Approval(revision=joined, by_id=each.by_id, own=each.own, content_hash=joined.content_hash)
        for each in joining.approvals.order_by("at")
    )
    drafting.close(joined, State.APPROVED, _approval_event(approvals[-1]), actor)
    _publish(joined, Publication.Reason.APPROVED, actor)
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
