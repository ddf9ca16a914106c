"""When a published revision must be looked at again."""

from datetime import date, timedelta

from django.db.models import DateField, ExpressionWrapper, F, OuterRef, Q, Subquery
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Greatest, Least, TruncDate

from kb.accounts.models import User
from kb.review.models import Revision, RevisionQuerySet
from kb.review.upkeep.models import Confirmation

WARNING = timedelta(days=30)


def due(viewer: User, today: date) -> RevisionQuerySet:
    """Live revisions whose review or last day is past, or within 30 days. They have the dates of `with_dates`."""
    last = today + WARNING
    dated = (
        Q(valid_until__isnull=False) | Q(item__charge__interval_days__isnull=False) | Q(content__has_key="review_by")
    )
    return with_dates(Revision.objects.live().visible_to(viewer).filter(dated)).filter(Q(next_day__lte=last))


def with_dates(revisions: RevisionQuerySet) -> RevisionQuerySet:
    """Adds `interval_days`, a document's own `review_by`, `review_due`, and `next_day`: that or an earlier last day."""
    confirmed = Confirmation.objects.filter(revision=OuterRef("pk")).order_by("-at").values("at")[:1]
    # PostgreSQL's GREATEST and LEAST pass over nulls.
    checked = TruncDate(Greatest("decided_at", Subquery(confirmed)))
    by_interval = ExpressionWrapper(checked + F("interval_days"), output_field=DateField())
    return revisions.annotate(
        interval_days=F("item__charge__interval_days"),
        review_by=Cast(KT("content__review_by"), DateField()),
        review_due=Least(by_interval, "review_by"),
        next_day=Least("review_due", "valid_until"),
    )
