"""The try-it box and the impact preview: a panel on a revision's page, and a page of their own without scripts."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from kb.accounts.access import SignedIn, refuse, role_required
from kb.errors import Forbidden, Invalid, Problem
from kb.planner.stages import LONGEST_QUESTION
from kb.quality.impact import actions, trying
from kb.quality.impact.reach import agent_revisions, holds
from kb.quality.impact.report import Report
from kb.quality.impact.showing import findings_for
from kb.quality.store import TESTERS
from kb.review import impacts
from kb.review.console.finding import find_revision, revision_url, section, staff_only
from kb.review.impacts import Stand
from kb.review.models import OPEN, Revision, State

MOST_EARLIER = 5
PAGE_SIZE = 20

testers_only = role_required(*TESTERS)


class TryForm(forms.Form):
    question = forms.CharField(label="Question to try", max_length=LONGEST_QUESTION)
    agent = forms.ChoiceField()
    user = forms.CharField(
        label="Ask as",
        required=False,
        max_length=150,
        help_text="A user name. You are shown only what you may both see.",
    )
    earlier = forms.CharField(
        label="Earlier questions",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One a line, to try a follow-up.",
    )

    def __init__(self, request: SignedIn, revision: Revision, data: Any = None) -> None:
        super().__init__(data, auto_id="try_%s")
        self.agents = trying.agents_to_try(revision, request.user)
        self.fields["agent"].choices = [  # type: ignore[attr-defined]
            (agent.slug, agent.settings.name + ("" if holds(agent, revision) else " (does not have this item)"))
            for agent in self.agents
        ]

    def clean_earlier(self) -> list[str]:
        lines = [line.strip() for line in self.cleaned_data["earlier"].splitlines() if line.strip()]
        if len(lines) > MOST_EARLIER:
            raise forms.ValidationError(f"Give up to {MOST_EARLIER} earlier questions.")
        return lines


@staff_only
@require_safe
def preview(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kind, key, number)
    return _page(request, revision, "impact/_both.html", _box(request, revision) | _impact(request, revision))


@staff_only
@require_safe
def report(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kind, key, number)
    return _page(request, revision, "impact/_impact.html", _impact(request, revision))


@testers_only
@require_POST
def run(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kind, key, number)
    # A page that was opened before the revision was decided may still send this.
    if revision.state in OPEN:
        actions.run_preview(revision, actor=request.user)
    if _is_fragment(request):
        return _page(request, revision, "impact/_impact.html", _impact(request, revision))
    return redirect("impact:preview", kind, key, number)


@testers_only
@require_POST
def try_it(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kind, key, number)
    form, tried = TryForm(request, revision, request.POST), None
    if form.is_valid():
        typed = form.cleaned_data
        try:
            tried = trying.try_revision(
                revision,
                typed["agent"],
                typed["question"],
                actor=request.user,
                as_user=typed["user"],
                history=typed["earlier"],
            )
        except Forbidden as forbidden:
            if not _is_fragment(request):
                return refuse(request, str(forbidden))
        except Invalid as invalid:
            form.add_error(invalid.field if invalid.field in form.fields else None, invalid.message)
        except Problem as problem:
            form.add_error(None, str(problem))
    return _page(request, revision, "impact/_try.html", _box(request, revision, form) | {"tried": tried})


@testers_only
@require_POST
def rule_out(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kind, key, number)
    question, seen_hash = request.POST.get("question", ""), request.POST.get("seen_hash", "")
    try:
        revision = actions.rule_out(revision, question, actor=request.user, seen_hash=seen_hash)
    except Forbidden as forbidden:
        return refuse(request, str(forbidden))
    except Problem as problem:
        messages.error(request, problem.message if isinstance(problem, Invalid) else str(problem))
    else:
        resubmitted = " This new revision is in review." if revision.state == State.SUBMITTED else ""
        messages.success(request, f"Added under “Not this question”.{resubmitted}")
    return redirect(revision_url(revision))


def _box(request: SignedIn, revision: Revision, form: TryForm | None = None) -> dict[str, Any]:
    return {"form": form or TryForm(request, revision), "obstacle": trying.obstacle(revision, request.user)}


def _impact(request: SignedIn, revision: Revision) -> dict[str, Any]:
    if revision.state not in OPEN:
        return {}
    viewer, status = request.user, impacts.status_of(revision)
    may_run = actions.may_run(revision, viewer)
    context: dict[str, Any] = {
        "status": status,
        "may_run": may_run,
        "starts_itself": may_run
        and revision.state == State.SUBMITTED
        and status.stand in (Stand.MISSING, Stand.OUTDATED),
    }
    if status.impact and status.stand == Stand.READY:
        slugs = list(agent_revisions(revision).values_list("item__key", flat=True))
        findings = findings_for(viewer, revision, Report.model_validate(status.impact.report), slugs)
        context |= {
            "findings": findings,
            "cases": Paginator(findings.cases, PAGE_SIZE).get_page(request.GET.get("page")),
            "may_rule_out": actions.may_rule_out(revision, viewer),
        }
    return context


def _is_fragment(request: SignedIn) -> bool:
    return request.headers.get("HX-Request") == "true"


def _page(request: SignedIn, revision: Revision, fragment: str, context: dict[str, Any]) -> HttpResponse:
    address = [revision.item.kind, revision.item.key, revision.number]
    context |= {
        "revision": revision,
        "section": section(revision.item.kind),
        "fragment": fragment,
        "urls": {name: reverse(f"impact:{name}", args=address) for name in ("report", "run", "try", "teach")},
    }
    return render(request, fragment if _is_fragment(request) else "impact/page.html", context)
