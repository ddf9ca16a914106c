"""Ways to an answer that need no matching: suggestions while typing, and the list of an agent's answers."""

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from kb.chat.views import scope_of
from kb.curated_qa.content import QAContent
from kb.curated_qa.sources import source_of
from kb.planner.answer_list import entries
from kb.planner.catalogue import LONGEST_TYPED, catalogue, suggestions
from kb.review import kinds
from kb.review.content import KEY
from kb.review.models import Revision
from kb.switches.state import agent_is_stopped

PAGE_SIZE = 20
KINDS = {kinds.QA: "Written answers", kinds.TEMPLATE: "Live figures", kinds.WORKFLOW: "Reports"}


class AnswerFilters(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=LONGEST_TYPED, widget=forms.SearchInput)
    kind = forms.ChoiceField(choices=[("", "Any kind"), *KINDS.items()], required=False)


@never_cache
@sensitive_post_parameters()
@require_POST
def suggest(request: HttpRequest, slug: str) -> HttpResponse:
    """A POST, so that words which were never sent as a question stay out of addresses and access logs."""
    found = suggestions(scope_of(request, slug), request.POST.get("typed", ""))
    return JsonResponse({"options": [{"pick": f"{each.kind}:{each.key}", "question": each.question} for each in found]})


@never_cache
@require_safe
def answers(request: HttpRequest, slug: str) -> HttpResponse:
    scope, filters = scope_of(request, slug), AnswerFilters(request.GET)
    found = catalogue(scope, filters.cleaned_data["q"]) if filters.is_valid() else []
    if kind := filters.cleaned_data.get("kind"):
        found = [option for option in found if option.kind == kind]
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    shown = entries(scope, list(page), lambda key: reverse("chat:source", args=[slug, key]))
    context = {"agent": scope.agent, "filters": filters, "page": page, "entries": shown}
    return render(request, "chat/answers.html", context | {"stopped": agent_is_stopped(slug)})


@never_cache
@require_safe
def source(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    scope = scope_of(request, slug)
    if not KEY.fullmatch(key) or agent_is_stopped(slug):
        raise Http404
    revision = get_object_or_404(Revision.objects.servable(scope).of(kinds.QA, key))
    found = source_of(scope, revision.read(QAContent))
    if found is None or found.revision_id is None:
        raise Http404
    return redirect(found.url)
