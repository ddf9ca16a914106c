"""An agent's dashboard."""

from datetime import date, timedelta
from typing import Any

from django import forms
from django.db.models import F
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from kb.accounts.access import SignedIn
from kb.errors import Forbidden
from kb.quality.dashboard import charts, counting
from kb.quality.dashboard.period import LONGEST, Period
from kb.review.console.finding import staff_only
from kb.review.item_form import DayField
from kb.review.scope import Scope, scope_for

PRESETS = {7: "7 days", 30: "30 days", 90: "90 days", 365: "A year"}
USUAL = 30
EARLIEST = date(2000, 1, 1)
MOST_DUE = 5


class PeriodForm(forms.Form):
    first = DayField(label="First day")
    last = DayField(label="Last day")

    def period(self, scope: Scope) -> Period | None:
        if not self.is_valid():
            return None
        last = self.cleaned_data["last"] or scope.today
        first = self.cleaned_data["first"] or max(last, EARLIEST) - timedelta(days=USUAL - 1)
        period = Period(first, last, scope.agent.zone)
        if not EARLIEST <= last <= scope.today:
            self.add_error("last", f"Choose a day from {EARLIEST.year} up to today, in the agent's time zone.")
        elif first > last:
            self.add_error("first", "The first day is after the last.")
        elif period.days > LONGEST:
            self.add_error("first", "A period can be up to three years long.")
        return None if self.errors else period


@staff_only
@require_safe
def agent(request: SignedIn, slug: str) -> HttpResponse:
    try:
        scope = scope_for(request.user, slug)
    except Forbidden:
        raise Http404 from None
    form = PeriodForm(request.GET)
    if period := form.period(scope):
        form = PeriodForm(initial={"first": period.first, "last": period.last})
    queue, due = counting.queue(scope), counting.items_due(scope)
    context = {
        "section": "agents",
        "agent": scope.agent,
        "form": form,
        "period": period,
        "today": scope.today,
        "presets": [(label, scope.today - timedelta(days=days - 1)) for days, label in PRESETS.items()],
        "oldest": queue["oldest"],
        "queue": charts.bars(queue["counts"]),
        "due": charts.bars(counting.urgency(due, scope.today)),
        "next_due": due.select_related("item").defer("content").order_by(F("next_day"), "pk")[:MOST_DUE],
    }
    return render(request, "dashboard/agent.html", context | (_activity(scope, period) if period else {}))


def _activity(scope: Scope, period: Period) -> dict[str, Any]:
    whole, steps = counting.questions(scope, period)
    votes, votes_by_step = counting.feedback(scope, period)
    asked, rated = whole["asked"], votes["up"] + votes["down"]
    times = {"median": "Median", "slow": "95th percentile"}
    return {
        "asked": asked,
        "answered": _share(whole["answered"], asked),
        "rated": rated,
        "helpful": _share(votes["up"], rated),
        "median": asked and charts.duration(whole["median"]),
        "slow": asked and charts.duration(whole["slow"]),
        "outcomes": asked and charts.columns(period, counting.OUTCOMES, whole, steps),
        "layers": whole["answered"] and charts.columns(period, counting.layers_in(whole), whole, steps),
        "feedback": any(votes.values()) and charts.columns(period, counting.FEEDBACK, votes, votes_by_step),
        "latency": asked and charts.curves(period, times, whole, steps, charts.duration),
        "cost": whole["spent"] and charts.columns(period, {"spent": "Cost"}, whole, steps, charts.amount),
    }


def _share(part: int, whole: int) -> str:
    """Only all is 100%, and only none is 0%."""
    if not whole:
        return ""
    return f"{min(max(round(100 * part / whole), part > 0), 100 - (part < whole)):d}%"
