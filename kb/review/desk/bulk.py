"""What the forms on the queue and the list of items ask for, and what came of it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from kb.accounts.access import SignedIn
from kb.errors import Invalid, Problem
from kb.review.desk import deciding
from kb.review.desk.forms import BatchForm, ManyForm
from kb.review.desk.views import changed, is_htmx
from kb.review.models import RevisionQuerySet

Result = dict[str, Any]


def decide(request: SignedIn, form: ManyForm) -> Result:
    actor = request.user
    if not form.is_valid():
        return {"refusal": " ".join(str(error) for errors in form.errors.values() for error in errors)}
    try:
        choices = deciding.read_choices(request.POST.getlist("chosen"))
        match request.POST.get("action"):
            case "approve":
                outcome = deciding.approve_each(choices, actor=actor)
            case "reject":
                outcome = deciding.reject_each(choices, actor=actor, reason=form.cleaned_data["reason"])
            case "assign":
                outcome = deciding.assign_each(choices, actor=actor, to=form.cleaned_data["assignee"])
            case _:
                raise Problem("Choose one of the buttons on this page.")
    except Problem as problem:
        return {"refusal": problem.message if isinstance(problem, Invalid) else str(problem)}
    return {"outcome": outcome}


def submit(request: SignedIn, matching: RevisionQuerySet) -> Result:
    """Submits the ticked drafts, or the next batch of those that match."""
    progress = BatchForm(request.POST)
    if request.POST.get("action") == "submit_all" and progress.is_valid():
        batch, remaining = deciding.next_batch(matching, progress.cleaned_data["after"] or 0)
        outcome = deciding.submit_each(batch, actor=request.user)
        outcome.done += progress.cleaned_data["done"] or 0
        return {"outcome": outcome, "remaining": remaining, "after": batch[-1].revision_id if batch else 0}
    try:
        choices = deciding.read_choices(request.POST.getlist("chosen"))
    except Problem as problem:
        return {"refusal": str(problem)}
    return {"outcome": deciding.submit_each(choices, actor=request.user)}


def respond(request: SignedIn, result: Result) -> HttpResponse | None:
    """None if the whole list must be shown again, with the result above it and what was typed."""
    outcome = result.get("outcome")
    if is_htmx(request):
        response = render(request, "desk/_outcome.html", result)
        return changed(response, "", ticked=not outcome.failures) if outcome else response
    if outcome and not outcome.failures and not result.get("remaining"):
        messages.success(request, outcome.summary)
        return redirect(request.get_full_path())
    return None
