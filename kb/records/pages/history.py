"""The page of what an agent could say on a past day."""

from collections.abc import Iterator
from datetime import UTC, date
from typing import Any

from django import forms
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_safe

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import User
from kb.records.exporting import Row, download
from kb.records.history import Day, Span, day_of, described
from kb.records.keeping import OVERSEERS
from kb.records.pages.paging import bad_filters, batches, page_of
from kb.records.searching import agent_choices, words_field
from kb.review import kinds
from kb.review.agents import AgentSettings
from kb.review.item_form import DayField
from kb.review.models import Item

COLUMNS = (
    *("kind", "key", "revision", "title", "from", "until", "how", "approved_by", "self_approved", "override"),
    *("groups", "text", "content_hash"),
)
MOST_SETTINGS = 10


class DayFilters(forms.Form):
    q = words_field("Title or key")
    agent = forms.ChoiceField(required=False)
    day = DayField(label="Day")
    kind = forms.ChoiceField(required=False)

    def __init__(self, data: Any, viewer: User) -> None:
        super().__init__(data)
        self.viewer, self.agents = viewer, agent_choices(viewer)
        served = [(each.name, each.label) for each in kinds.every() if each.name not in (kinds.AGENT, kinds.SOURCE)]
        self.fields["agent"] = forms.ChoiceField(required=False, choices=self.agents)
        self.fields["kind"] = forms.ChoiceField(required=False, choices=[("", "Any kind"), *served])

    def clean_day(self) -> date | None:
        day: date | None = self.cleaned_data["day"]
        # Somewhere it is already tomorrow.
        if day and (day.year < 1970 or (day - timezone.localdate()).days > 1):
            raise forms.ValidationError("Choose a day from 1970 to today.")
        return day

    def clean(self) -> None:
        if not self.agents:
            raise forms.ValidationError({"agent": "There is no agent that you may see."})

    def look_up(self) -> tuple[Item, Day]:
        wanted = self.cleaned_data
        agent = Item.objects.get(kind=kinds.AGENT, key=wanted["agent"] or self.agents[0][0])
        return agent, day_of(agent, wanted["day"], self.viewer, words=wanted["q"], kind=wanted["kind"])


@role_required(*OVERSEERS)
@require_safe
def history(request: SignedIn) -> HttpResponse:
    filters = DayFilters(request.GET, request.user)
    context: dict[str, Any] = {"section": "audit", "filters": filters}
    if filters.is_valid():
        _, day = filters.look_up()
        page = page_of(request, day.items)
        versions = [(*each, each[1].revision.read(AgentSettings)) for each in described(day.settings[-MOST_SETTINGS:])]
        context |= {"day": day, "page": page, "rows": described(list(page)), "versions": versions[::-1]}
    return render(request, "records/history.html", context)


@role_required(*OVERSEERS)
@require_GET
def export(request: SignedIn, suffix: str) -> HttpResponseBase:
    filters = DayFilters(request.GET, request.user)
    if not filters.is_valid():
        return bad_filters(filters)
    agent, day = filters.look_up()
    spans, which = day.settings + day.items, day.start.astimezone(day.zone).date().isoformat()
    return download(
        "history", suffix, _rows(spans), COLUMNS, actor=request.user, subject=agent, rows=len(spans), day=which
    )


def _rows(spans: list[Span]) -> Iterator[Row]:
    for batch in batches(spans):
        for span, publication in described(batch):
            revision = publication.revision
            approvals = revision.approvals.all()
            yield {
                "kind": revision.item.kind,
                "key": revision.item.key,
                "revision": revision.number,
                "title": revision.title,
                "from": span.start.astimezone(UTC).isoformat(),
                "until": span.end.astimezone(UTC).isoformat(),
                "how": publication.get_reason_display(),
                "approved_by": " and ".join(each.by.username for each in approvals),
                "self_approved": any(each.own for each in approvals),
                "override": " ".join(each.override for each in approvals if each.override),
                "groups": revision.groups,
                "text": revision.content.get("answer") or revision.content.get("sql"),
                "content_hash": revision.content_hash,
            }
