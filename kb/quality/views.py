"""The console's pages of an agent's cases and of its accuracy."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from kb.accounts.access import SignedIn, refuse, role_required
from kb.errors import Forbidden, Invalid, Problem
from kb.jobs.models import Job
from kb.matching.matcher import CUT_OFFS
from kb.quality import measuring, store
from kb.quality.case_form import CaseForm
from kb.quality.cases import DocumentsStep, SQLStep, Step, item_of
from kb.quality.curve import Origin, Point, Trial, chart_of, point_at
from kb.quality.models import Measurement
from kb.review import kinds
from kb.review.agents import Strictness
from kb.review.console.finding import item_url, staff_only
from kb.review.models import Revision
from kb.review.permissions import Action, obstacle
from kb.review.scope import Scope, scope_for

SAMPLES = {"": "All questions", Origin.CASES: "Cases", "left-out": "Left-out questions"}
PAGE_SIZE = 25
SMALL_SAMPLE = 100
MOST_MISTAKES = 10


@dataclass(frozen=True)
class Setting:
    strictness: Strictness
    point: Point
    spot: tuple[str, str]
    current: bool


class CaseFilters(forms.Form):
    q = forms.CharField(
        label="Search", required=False, max_length=200, widget=forms.SearchInput({"placeholder": "Question or tag"})
    )
    expects = forms.ChoiceField(
        required=False, choices=[("", "Anything"), ("answer", "An answer"), ("decline", "No answer")]
    )


@staff_only
@require_safe
def cases(request: SignedIn, slug: str) -> HttpResponse:
    scope = _scope(request, slug)
    filters = CaseFilters(request.GET)
    found = store.cases_for(request.user, scope.agent)
    if not filters.is_valid():
        found = found.none()
    for word in filters.cleaned_data.get("q", "").split():
        found = found.filter(Q(content__question__icontains=word) | Q(content__tag__icontains=word))
    if expects := filters.cleaned_data.get("expects"):
        found = found.filter(content__expect=[]) if expects == "decline" else found.exclude(content__expect=[])
    page = Paginator(found.order_by("-pk").prefetch_related("items"), PAGE_SIZE).get_page(request.GET.get("page"))
    named = store.nameable(request.user).filter(item__in={item for stored in page for item in stored.items.all()})
    revisions: dict[tuple[str, str | None], Revision] = {
        (each.item.kind, each.item.key): each for each in named.select_related("item").defer("content")
    }
    rows = []
    for stored in page:
        case = stored.read()
        steps = [_described(step, revisions.get(item_of(step))) for step in case.expect]
        rows.append((stored, case, steps, store.may_remove(stored, request.user)))
    return render(request, "quality/cases.html", _context(scope) | {"filters": filters, "page": page, "rows": rows})


@role_required(*store.TESTERS)
@require_http_methods(["GET", "HEAD", "POST"])
def new_case(request: SignedIn, slug: str) -> HttpResponse:
    scope = _scope(request, slug)
    form = CaseForm(request.POST if request.method == "POST" else None, agent=scope.agent, viewer=request.user)
    if form.is_valid():
        try:
            store.add_case(scope.agent, form.case(), actor=request.user)
        except Invalid as invalid:
            form.add_error(invalid.field if invalid.field in form.fields else None, invalid.message)
        else:
            messages.success(request, "The case was added.")
            return redirect("quality:cases", slug)
    return render(request, "quality/new_case.html", _context(scope) | {"form": form})


@role_required(*store.TESTERS)
@require_POST
def remove_case(request: SignedIn, slug: str, number: int) -> HttpResponse:
    try:
        store.remove_case(_scope(request, slug).agent, number, actor=request.user)
    except Forbidden as forbidden:
        return refuse(request, str(forbidden))
    except Problem as problem:
        messages.error(request, str(problem))
    else:
        messages.success(request, "The case was removed.")
    return redirect("quality:cases", slug)


@role_required(*store.TESTERS)
@require_POST
def measure(request: SignedIn, slug: str) -> HttpResponse:
    measuring.request_measurement(_scope(request, slug).agent, actor=request.user)
    return redirect("quality:accuracy", slug)


@staff_only
@require_safe
def progress(request: SignedIn, slug: str) -> HttpResponse:
    scope = _scope(request, slug)
    job = _unfinished(scope)
    if job is None or job.state == Job.State.FAILED:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "quality/_progress.html", _context(scope) | {"job": job})


@staff_only
@require_safe
def accuracy(request: SignedIn, slug: str) -> HttpResponse:
    scope = _scope(request, slug)
    live = Revision.objects.get(pk=scope.agent.revision_id)
    editable = Revision.objects.upcoming(kinds.AGENT, slug) or live
    context = _context(scope) | {
        "job": _unfinished(scope),
        "editable": None if obstacle(Action.EDIT, editable, request.user) else editable,
    }
    if measurement := measuring.latest_for(request.user, scope.agent):
        sample = request.GET.get("sample", "")
        context |= _findings(measurement, scope, sample if sample in SAMPLES else "")
    return render(request, "quality/accuracy.html", context)


def _findings(measurement: Measurement, scope: Scope, sample: str) -> dict[str, Any]:
    visible_cases = {None, *store.cases_for(scope.asker, scope.agent).values_list("pk", flat=True)}
    every = [Trial(**each) for each in measurement.trials]
    found = Revision.objects.visible_to(scope.asker).filter(pk__in={trial.found for trial in every if trial.found})
    given = {revision.pk: revision for revision in found.select_related("item").defer("content")}
    every = [trial for trial in every if trial.case in visible_cases and (not trial.found or trial.found in given)]
    trials = [trial for trial in every if not sample or (trial.origin == Origin.CASES) == (sample == Origin.CASES)]
    current = scope.agent.settings.strictness
    points = [point_at(trials, CUT_OFFS[strictness]) for strictness in Strictness]
    chart = chart_of(trials, points)
    mistakes = [trial for trial in trials if trial.wrong and trial.answered_at(CUT_OFFS[current])]
    mistakes = sorted(mistakes, key=lambda trial: -trial.confidence)[:MOST_MISTAKES]
    return {
        "measurement": measurement,
        "differences": measuring.differences(measurement, scope),
        "samples": SAMPLES,
        "sample": sample,
        "size": len(trials),
        "small": len(trials) < SMALL_SAMPLE,
        "counts": {origin.value: sum(trial.origin == origin for trial in every) for origin in Origin},
        "chart": chart,
        "settings": [
            Setting(strictness, point, spot, strictness == current)
            for strictness, point, spot in zip(Strictness, points, chart.spots, strict=True)
        ],
        "mistakes": [(trial, given[trial.found]) for trial in mistakes if trial.found],
    }


def _scope(request: SignedIn, slug: str) -> Scope:
    try:
        return scope_for(request.user, slug)
    except Forbidden:
        raise Http404 from None


def _context(scope: Scope) -> dict[str, Any]:
    return {"section": "agents", "agent": scope.agent, "tests": scope.asker.has_role(*store.TESTERS)}


def _unfinished(scope: Scope) -> Job | None:
    last = Measurement.objects.filter(agent=scope.agent.item_id, by=scope.asker).defer("trials").order_by("pk").last()
    return last.job if last and not last.finished_at else None


def _described(step: Step, revision: Revision | None) -> tuple[str, str, str]:
    """A title, its address and a note. Expected rows are not shown: they may be outside the viewer's row filter."""
    note = ""
    if isinstance(step, DocumentsStep):
        note = f"Quoting “{'” or “'.join(step.answers)}”"
    elif isinstance(step, SQLStep) and step.rows is not None:
        note = "With the stored rows"
    return (revision.title, item_url(revision), note) if revision else ("Any SQL template", "", note)
