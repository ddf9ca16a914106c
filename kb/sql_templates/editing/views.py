"""Fragments of the template's form and of its page. The form works without them."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from kb.accounts.access import SignedIn, role_required
from kb.errors import Invalid, Problem
from kb.review import kinds
from kb.review.console.finding import find_revision
from kb.sql_templates.editing.sample import read_examples, sample
from kb.sql_templates.editing.trial import PREVIEWERS, trial_for
from kb.sql_templates.template import TemplateContent
from kb.sql_templates.template_form import TemplateForm

previewers_only = role_required(*PREVIEWERS)


@previewers_only
@require_POST
def check(request: SignedIn) -> HttpResponse:
    return render(request, "sql_templates/editing/checked.html", {"form": _form(request)})


@previewers_only
@require_POST
def preview(request: SignedIn) -> HttpResponse:
    return render(request, "sql_templates/editing/tried.html", {"form": _form(request)})


@previewers_only
@require_safe
def examples(request: SignedIn, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kinds.TEMPLATE, key, number)
    context: dict[str, Any] = {"revision": revision}
    try:
        trial = trial_for(request.user, revision.read(TemplateContent), key)
        context["examples"] = read = read_examples(trial, revision)
        fitting = {str(place): each for place, each in enumerate(read) if each.fits}
        context["shown"] = shown = fitting.get(request.GET.get("example", "")) or next(iter(fitting.values()), None)
        context["preview"] = sample(trial, shown)
    except Problem as problem:
        context["trouble"] = problem.message if isinstance(problem, Invalid) else str(problem)
    page = "sample.html" if request.headers.get("HX-Request") else "sample_page.html"
    return render(request, f"sql_templates/editing/{page}", context)


def _form(request: SignedIn) -> TemplateForm:
    form = TemplateForm(request.POST, actor=request.user, key=request.GET.get("key", ""))
    # Nothing is being saved, so a box that is still empty is no error.
    form.errors.clear()
    return form
