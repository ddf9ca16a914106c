"""What an agent could say on a past day, worked out from its publications and those of its items."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Prefetch, Q, QuerySet
from django.utils import timezone

from kb.accounts.models import User
from kb.review import kinds
from kb.review.agents import AgentSettings, Mode
from kb.review.models import Approval, Item, Publication, Revision

Stretch = tuple[datetime, datetime]


@dataclass(frozen=True)
class Span:
    """A part of the day in which the agent could serve one publication."""

    publication_id: int
    start: datetime
    end: datetime


@dataclass(frozen=True)
class Day:
    zone: ZoneInfo
    start: datetime
    end: datetime  # midnight, or now
    settings: list[Span]
    items: list[Span]
    hidden: int  # revisions in force that the viewer may not see


def day_of(agent: Item, day: date | None, viewer: User, *, words: str = "", kind: str = "") -> Day:
    """All that was in force at any moment of the day, which is the agent's own, and today unless given."""
    zone = _zone_on(agent, day or timezone.localdate())
    day = day or timezone.localdate(timezone=zone)
    start, end = (datetime.combine(each, time(), zone).astimezone(UTC) for each in (day, day + timedelta(days=1)))
    end = min(end, timezone.now())
    during = Publication.objects.filter(Q(ends_at=None) | Q(ends_at__gt=start), starts_at__lt=end)
    visible = Q(revision__in=Revision.objects.visible_to(viewer).values("pk"))
    own = during.filter(item=agent)
    settings, bundled = _bundles(own.filter(visible), (start, end))

    in_date = during.filter(
        Q(revision__valid_from=None) | Q(revision__valid_from__lte=day),
        Q(revision__valid_until=None) | Q(revision__valid_until__gte=day),
        item__in=list(bundled),
    )
    _leave_out_superseded(in_date, bundled)
    wanted = in_date.filter(visible, Q(revision__title__icontains=words) | Q(item__key__icontains=words))
    wanted = wanted.filter(item__kind=kind) if kind else wanted
    items = _spans(wanted.order_by("revision__title", "starts_at"), bundled)
    unseen = {span.publication_id for span in _spans(in_date.exclude(visible), bundled)}
    return Day(zone, start, end, settings, items, len(unseen) + own.exclude(visible).count())


def described(spans: list[Span]) -> list[tuple[Span, Publication]]:
    """Each span with its publication, revision and approvers."""
    approvals = Prefetch("revision__approvals", Approval.objects.select_related("by").order_by("at"))
    publications = Publication.objects.select_related("revision__item", "by").prefetch_related(approvals)
    found = publications.in_bulk([span.publication_id for span in spans])
    return [(span, found[span.publication_id]) for span in spans]


def _zone_on(agent: Item, day: date) -> ZoneInfo:
    published = agent.publications.select_related("revision").order_by("starts_at")
    then = published.filter(starts_at__date__lte=day).last() or published.first()
    return ZoneInfo(then.revision.read(AgentSettings).timezone if then else "UTC")


def _bundles(publications: QuerySet[Publication], day: Stretch) -> tuple[list[Span], dict[int, list[Stretch]]]:
    """When each of the agent's revisions was in force, and when each item was within its reach."""
    documents = set(Item.objects.filter(kind=kinds.DOCUMENT).values_list("pk", flat=True))
    fields = ("pk", "starts_at", "ends_at", "revision__content__mode", "revision__bundle__items")
    settings: list[Span] = []
    bundled: dict[int, list[Stretch]] = defaultdict(list)
    # Each approval that joins an item makes a revision of the agent, so only the differences are walked.
    since: dict[int, datetime] = {}

    def close(items: set[int]) -> None:
        for item in items:
            bundled[item].append((since.pop(item), settings[-1].end))

    for pk, starts, ends, mode, items in publications.order_by("starts_at").values_list(*fields).iterator(50):
        span = Span(pk, max(starts, day[0]), min(ends or day[1], day[1]))
        if span.start >= span.end:
            continue
        reach = set(items or ()) - (documents if (mode or Mode.VERIFIED_ONLY) == Mode.VERIFIED_ONLY else set())
        close(since.keys() - reach if settings and settings[-1].end == span.start else set(since))
        since |= dict.fromkeys(reach - since.keys(), span.start)
        settings.append(span)
    close(set(since))
    return settings, bundled


def _leave_out_superseded(in_date: QuerySet[Publication], bundled: dict[int, list[Stretch]]) -> None:
    """A document is not searched while its successor is in force, even one that the viewer may not see."""
    successors = in_date.filter(item__kind=kinds.DOCUMENT, revision__content__has_key="supersedes")
    keys = dict(successors.values_list("pk", "revision__content__supersedes"))
    older = dict(Item.objects.filter(kind=kinds.DOCUMENT, key__in=set(keys.values())).values_list("key", "pk"))
    for span in _spans(successors, bundled):
        if (item := older.get(keys[span.publication_id])) is not None:
            around = [((start, min(end, span.start)), (max(start, span.end), end)) for start, end in bundled[item]]
            bundled[item] = [(start, end) for pair in around for start, end in pair if start < end]


def _spans(publications: QuerySet[Publication], bundled: dict[int, list[Stretch]]) -> list[Span]:
    spans = (
        Span(pk, max(starts, first), min(ends or last, last))
        for pk, item, starts, ends in publications.values_list("pk", "item", "starts_at", "ends_at")
        for first, last in bundled[item]
    )
    return [span for span in spans if span.start < span.end]
