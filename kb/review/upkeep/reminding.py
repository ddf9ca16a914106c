"""What the passing of time calls for: warnings to owners, and a second look at what rests on a superseded document."""

from collections.abc import Iterator
from datetime import date, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.dateformat import format as format_date

from kb.accounts.models import User
from kb.review import kinds, notices, publishing
from kb.review.models import Item, Revision
from kb.review.upkeep.due import WARNING, due
from kb.review.upkeep.models import Reminder

About = Reminder.About
TEXTS = {
    About.EXPIRING: "Its last day is {day}. To keep it in use, give it a later one and have that approved.",
    About.EXPIRED: "Its last day was {day}, so it is no longer served.",
    About.REVIEW_NEAR: "Its review is due by {day}.",
    About.REVIEW_OVERDUE: "Its review was due by {day}. It is still served.",
}


def remind(today: date) -> None:
    """Each warning is given once for a revision and a date, however many workers run this."""
    revisions = due(User.objects.operator(), today)
    given = set(Reminder.objects.filter(revision__in=revisions.values("pk")).values_list("revision", "about", "day"))
    for revision in revisions.select_related("item").defer("content"):
        for about, day in _warnings(revision, today):
            if (revision.pk, about, day) not in given:
                _warn(revision, about, day)


def recheck_superseded(*, actor: User) -> None:
    """A document can take effect, and so supersede another, long after it was published."""
    published = Revision.objects.live()
    # It is already tomorrow in some agents' time zones.
    newer = published.of(kinds.DOCUMENT).exclude(valid_from__gt=timezone.localdate() + timedelta(days=1))
    contents = list(newer.filter(content__has_key="supersedes").values_list("content", flat=True))
    older = Item.objects.filter(kind=kinds.DOCUMENT, key__in=[content["supersedes"] for content in contents])
    for item in older.filter(dependants__revision__in=published).distinct():
        publishing.recheck_dependants(item, actor=actor)


def _warnings(revision: Revision, today: date) -> Iterator[tuple[Reminder.About, date]]:
    if (last := revision.valid_until) and last <= today + WARNING:
        yield About.EXPIRED if last < today else About.EXPIRING, last
    if review := vars(revision)["review_due"]:
        lead = WARNING
        if review != vars(revision)["review_by"]:
            # Or else a short interval would bring a warning straight after each confirmation.
            lead = min(WARNING, timedelta(days=vars(revision)["interval_days"] // 4))
        if review <= today + lead:
            yield About.REVIEW_OVERDUE if review < today else About.REVIEW_NEAR, review


@transaction.atomic
def _warn(revision: Revision, about: Reminder.About, day: date) -> None:
    _, first = Reminder.objects.get_or_create(revision=revision, about=about, day=day)
    if first:
        notices.tell_owners(revision, about.label, TEXTS[about].format(day=format_date(day, "j F Y")))
