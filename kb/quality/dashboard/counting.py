"""An agent's figures, added up in the database. Whatever touches an item that the viewer may not see is left out."""

from collections.abc import Mapping
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from django.db.models import (
    Aggregate,
    BooleanField,
    Count,
    Exists,
    FloatField,
    Func,
    Min,
    OuterRef,
    Q,
    QuerySet,
    Sum,
)

from kb.planner.models import Receipt
from kb.planner.reply import DOCUMENTS, GENERAL, Outcome
from kb.quality.dashboard.period import Period
from kb.quality.gaps.models import Feedback
from kb.review import kinds
from kb.review.models import Bundle, Revision, RevisionQuerySet, State
from kb.review.scope import Scope
from kb.review.upkeep.due import due

Figures = dict[str, Any]

OUTCOMES = {Outcome.ANSWERED.value: "Answered", Outcome.CLARIFY.value: "Asked back", Outcome.REFUSED.value: "Refused"}
LAYERS = {kinds.QA: "Approved Q&A", kinds.TEMPLATE: "SQL templates", DOCUMENTS: "Documents", GENERAL: "General answers"}
FEEDBACK = {"up": "Helpful", "down": "Not helpful", "person": "Asked for a person"}
# Each with the age in days at which it starts.
AGES = {"Under a day": 0, "1 to 3 days": 1, "3 to 7 days": 3, "1 to 4 weeks": 7, "Over 4 weeks": 28}


class Percentile(Aggregate):
    function = "percentile_cont"
    template = "%(function)s(%(fraction)s) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field = FloatField()


class Among(Func):
    """Whether a value is in an array, in the form that can use an index on the value."""

    template = "(%(expressions)s))"
    arg_joiner = " = ANY("
    output_field = BooleanField()


def layers_in(whole: Figures) -> dict[str, str]:
    """Few agents give general answers, so that layer is charted only where there are some."""
    return {name: label for name, label in LAYERS.items() if name != GENERAL or whole[name]}


def questions(scope: Scope, period: Period) -> tuple[Figures, list[Figures]]:
    """For the whole period, and for each of its steps."""
    figures = {
        "asked": Count("pk"),
        **{name: Count("pk", filter=Q(outcome=name)) for name in OUTCOMES},
        **{name: Count("pk", filter=Q(layers__contains=[name])) for name in LAYERS},
        "median": Percentile("milliseconds", fraction=0.5),
        "slow": Percentile("milliseconds", fraction=0.95),
        "spent": Sum("cost"),
    }
    return _over(period, _receipts(scope), figures)


def feedback(scope: Scope, period: Period) -> tuple[Figures, list[Figures]]:
    """By the day on which it was given."""
    figures = {
        "up": Count("pk", filter=Q(helpful=True)),
        "down": Count("pk", filter=Q(helpful=False)),
        "person": Count("pk", filter=Q(wants_person=True)),
    }
    return _over(period, Feedback.objects.filter(Exists(_receipts(scope).filter(pk=OuterRef("turn")))), figures)


def queue(scope: Scope) -> Figures:
    """Revisions in review now, by age: of the agent itself, of its items, and of those that ask to join it."""
    waiting = Revision.objects.visible_to(scope.asker).filter(
        Q(item__in=_bundle(scope)) | Q(item=scope.agent.item_id) | Q(joins__contains=[scope.agent.slug]),
        state=State.SUBMITTED,
    )
    bands = {}
    for i, (least, most) in enumerate(pairwise([*AGES.values(), None])):
        old_enough = Q(submitted_at__lte=scope.now - timedelta(days=least)) if least else Q(pk__isnull=False)
        young_enough = Q(submitted_at__gt=scope.now - timedelta(days=most)) if most else Q()
        bands[f"band_{i}"] = Count("pk", filter=old_enough & young_enough)
    found = waiting.aggregate(oldest=Min("submitted_at"), **bands)
    return {"oldest": found["oldest"], "counts": dict(zip(AGES, (found[band] for band in bands), strict=True))}


def items_due(scope: Scope) -> RevisionQuerySet:
    return due(scope.asker, scope.today).filter(Q(item__in=_bundle(scope)) | Q(item=scope.agent.item_id))


def urgency(revisions: RevisionQuerySet, today: date) -> dict[str, int]:
    week = today + timedelta(days=7)
    found = revisions.aggregate(
        past=Count("pk", filter=Q(next_day__lt=today)),
        soon=Count("pk", filter=Q(next_day__range=(today, week))),
        later=Count("pk", filter=Q(next_day__gt=week)),
    )
    return {"Overdue": found["past"], "Within 7 days": found["soon"], "In 8 to 30 days": found["later"]}


def _bundle(scope: Scope) -> QuerySet[Any, Any]:
    return Bundle.objects.filter(revision=scope.agent.revision_id).values(item=Func("items", function="unnest"))


def _receipts(scope: Scope) -> QuerySet[Receipt]:
    hidden = Revision.objects.exclude(pk__in=Revision.objects.visible_to(scope.asker))
    mentioned = Among("pk", OuterRef("mentions"))
    return Receipt.objects.filter(agent=scope.agent.item_id).exclude(Exists(hidden.filter(mentioned)))


def _over(period: Period, rows: QuerySet[Any], figures: Mapping[str, Aggregate]) -> tuple[Figures, list[Figures]]:
    rows = rows.filter(at__gte=period.start, at__lt=period.end)
    by_step = {row["step"]: row for row in rows.values(step=period.step_of("at")).annotate(**figures).order_by()}
    return rows.aggregate(**figures), [by_step.get(step, {}) for step in period.steps()]
