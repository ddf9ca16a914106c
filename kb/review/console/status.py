"""Where an item stands. It can have two statuses at once: published, say, with a change in review."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Case, Exists, F, OuterRef, Q, Subquery, Value, When
from django.db.models.functions import Coalesce

from kb.accounts.models import User
from kb.review.models import Publication, Revision, RevisionQuerySet, Schedule, State


@dataclass(frozen=True)
class Status:
    label: str
    tone: str = ""


STATUSES = {
    "draft": Status("Draft"),
    "submitted": Status("In review", "info"),
    "published": Status("Published", "good"),
    "scheduled": Status("Scheduled", "info"),
    "expired": Status("Expired", "warn"),
    "suspended": Status("Suspended", "bad"),
    "recalled": Status("Recalled", "bad"),
    "retired": Status("Retired"),
    "rejected": Status("Rejected", "bad"),
    "withdrawn": Status("Withdrawn"),
    "deleted": Status("Deleted"),
}
REPLACED = Status("Replaced")
UNPUBLISHED = Status("Not published")


def newest(viewer: User) -> RevisionQuerySet:
    """One revision for each item: the last that the viewer may see, and a withdrawn one only if there is no other."""
    visible = Revision.objects.visible_to(viewer)
    ranked = visible.order_by("item_id", Case(When(state=State.WITHDRAWN, then=1), default=0), "-number")
    return Revision.objects.filter(pk__in=ranked.distinct("item_id").values("pk"))


def with_standing(revisions: RevisionQuerySet, today: date) -> RevisionQuerySet:
    """Adds `standing`, what became of the item's last publication, and `published_number`, its revision's number."""
    last = Publication.objects.last_begun().filter(item=OuterRef("item"))
    standing = Case(
        When(~Q(ending=""), then=F("ending")),
        When(revision__valid_until__lt=today, then=Value("expired")),
        When(revision__valid_from__gt=today, then=Value("scheduled")),
        default=Value("published"),
    )
    return revisions.annotate(
        standing=Coalesce(
            Subquery(last.annotate(standing=standing).values("standing")[:1]),
            Case(When(Exists(Schedule.objects.filter(item=OuterRef("item"))), then=Value("scheduled"))),
        ),
        is_scheduled=Exists(Schedule.objects.filter(revision=OuterRef("pk"))),
        published_number=Subquery(last.values("revision__number")[:1]),
    )


def having(status: str) -> Q:
    """Matches the revisions for which `of_item` gives this status."""
    if status == "deleted":
        return Q(deletion__isnull=False)
    if status == "scheduled":
        return (Q(standing=status) | Q(is_scheduled=True)) & Q(deletion=None)
    if status not in State.values:
        return Q(standing=status, deletion=None)
    return Q(state=status, deletion=None) & (Q(published_number=None) | Q(number__gt=F("published_number")))


def of_item(revision: Revision) -> list[Status]:
    """Takes the item's newest revision, from `with_standing`."""
    if revision.deletion_id:
        return [STATUSES["deleted"]]
    standing, published_number = _standing(revision)
    statuses = [STATUSES[standing]] if standing else []
    if revision.state != State.APPROVED and revision.number > published_number:
        statuses.append(STATUSES[revision.state])
    if vars(revision)["is_scheduled"] and standing != "scheduled":
        statuses.append(STATUSES["scheduled"])
    return statuses or [UNPUBLISHED]


def of_revision(revision: Revision) -> Status:
    """Takes any revision from `with_standing`."""
    if revision.deletion_id:
        return STATUSES["deleted"]
    standing, published_number = _standing(revision)
    if revision.state != State.APPROVED:
        return STATUSES[revision.state]
    if revision.recalled or vars(revision)["is_scheduled"]:
        return STATUSES["recalled" if revision.recalled else "scheduled"]
    if revision.number == published_number:
        return STATUSES[standing]
    return REPLACED if published_number else UNPUBLISHED


def _standing(revision: Revision) -> tuple[str, int]:
    annotations = vars(revision)
    return annotations["standing"] or "", annotations["published_number"] or 0
