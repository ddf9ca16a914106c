"""The pages of retention periods and legal holds."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import F, Q, QuerySet
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from kb.accounts.access import SignedIn, refuse, role_required
from kb.accounts.models import Role, User
from kb.errors import Invalid, Stale
from kb.records import keeping
from kb.records.models import LegalHold, Retention
from kb.records.pages.paging import page_of
from kb.records.searching import agent_choices, words_field
from kb.review import kinds
from kb.review.models import Item

page_or_form = require_http_methods(["GET", "HEAD", "POST"])


def _days(label: str, help_text: str, least: int = 1) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, help_text=help_text, required=False, min_value=least, max_value=keeping.MOST_DAYS
    )


def _reason() -> forms.CharField:
    return forms.CharField(max_length=2000, widget=forms.Textarea({"rows": 2}))


class RetentionForm(forms.Form):
    conversation_days = _days("Days to keep conversations", "Questions, replies and feedback. Empty is for ever.")
    trace_days = _days("Days to keep traces", "How each reply was decided. Empty is as long as the conversation.")
    receipt_days = _days("Days to keep receipts", "What auditors and recalls rely on. Empty is for ever.")
    minimum_days = _days("Minimum days", "Nothing younger can be deleted, not even by the person who asked.", 0)

    def clean_minimum_days(self) -> int:
        return self.cleaned_data["minimum_days"] or 0


class HoldForm(forms.Form):
    on = forms.ChoiceField(label="Hold the records of")
    user = forms.CharField(label="User name", required=False, max_length=150, help_text="Only for a hold on one user.")
    reason = _reason()

    def __init__(self, data: Any, viewer: User) -> None:
        super().__init__(data, auto_id="hold_%s")
        agents = [(f"agent:{key}", f"The agent {title}") for key, title in agent_choices(viewer)]
        choices = [("user", "One user"), *agents, ("everything", "Everyone, with every agent")]
        self.fields["on"] = forms.ChoiceField(label=self.fields["on"].label, choices=choices)

    def target(self) -> dict[str, Any]:
        on, name = self.cleaned_data["on"], self.cleaned_data["user"]
        if on == "user":
            if user := User.objects.filter(username__iexact=name).first():
                return {"user": user}
            raise Invalid("user", f"There is no user named “{name}”." if name else "Say whose records to hold.")
        if name:
            raise Invalid("user", "Leave this empty, or choose “One user” above.")
        return {} if on == "everything" else {"agent": Item.objects.get(kind=kinds.AGENT, key=on.partition(":")[2])}


class ReleaseForm(forms.Form):
    reason = _reason()


class HoldFilters(forms.Form):
    q = words_field("User, agent or reason")
    state = forms.ChoiceField(required=False, choices=[("", "Any"), ("held", "In force"), ("released", "Released")])


@role_required(*keeping.OVERSEERS)
@page_or_form
def retention(request: SignedIn) -> HttpResponse:
    posted, may_set = request.method == "POST", request.user.has_role(Role.ADMIN)
    if posted and not may_set:
        return refuse(request, "Only an admin can set how long records are kept.")
    current = Retention.current()
    form = RetentionForm(request.POST if posted else None, initial=model_to_dict(current))
    if form.is_valid():
        try:
            keeping.set_retention(actor=request.user, **form.cleaned_data)
        except Invalid as fault:
            form.add_error(fault.field, fault.message)
        else:
            messages.success(request, "Saved. Whatever is older will be deleted within the hour, unless it is held.")
            return redirect("records:retention")
    context = {"section": "audit", "form": form if may_set else None, "retention": current}
    return render(request, "records/retention.html", context)


@role_required(*keeping.OVERSEERS)
@page_or_form
def holds(request: SignedIn) -> HttpResponse:
    form = HoldForm(request.POST if request.method == "POST" else None, request.user)
    if form.is_valid():
        try:
            keeping.place_hold(actor=request.user, reason=form.cleaned_data["reason"], **form.target())
        except Invalid as fault:
            form.add_error(fault.field if fault.field in form.fields else None, fault.message)
        else:
            messages.success(request, "The hold is in force.")
            return redirect("records:holds")
    filters = HoldFilters(request.GET)
    found = _matching(request.user, filters.cleaned_data) if filters.is_valid() else LegalHold.objects.none()
    context = {"section": "audit", "form": form, "filters": filters, "page": page_of(request, found)}
    return render(request, "records/holds.html", context)


@role_required(*keeping.OVERSEERS)
@page_or_form
def release(request: SignedIn, hold_id: int) -> HttpResponse:
    hold = get_object_or_404(keeping.holds_seen_by(request.user), pk=hold_id)
    form = ReleaseForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            keeping.release_hold(hold, actor=request.user, reason=form.cleaned_data["reason"])
            messages.success(request, "The hold is released.")
        except Stale as fault:
            messages.error(request, str(fault))
        return redirect("records:holds")
    return render(request, "records/release.html", {"section": "audit", "hold": hold, "form": form})


def _matching(viewer: User, wanted: dict[str, Any]) -> QuerySet[LegalHold]:
    words = wanted["q"]
    found = keeping.holds_seen_by(viewer).filter(
        Q(reason__icontains=words)
        | Q(user__username__icontains=words)
        | Q(user__full_name__icontains=words)
        | Q(agent__key__icontains=words)
    )
    if wanted["state"]:
        found = found.filter(released_at__isnull=wanted["state"] == "held")
    newest_first = found.order_by(F("released_at").desc(nulls_first=True), "-pk")
    return newest_first.select_related("user", "agent", "by", "released_by")
