"""The panel on a document's page, and the same as a page of its own, with the drafts."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_POST

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Role, User
from kb.curated_qa.proposing import runs
from kb.curated_qa.proposing.models import Run
from kb.errors import Problem
from kb.language import chat
from kb.review import drafting, kinds
from kb.review.agents import agents_for
from kb.review.console.finding import find_revisions
from kb.review.denials import not_found
from kb.review.leaving import may_leave
from kb.review.models import Revision, RevisionQuerySet, State


class DraftForm(forms.Form):
    joins = forms.MultipleChoiceField(
        label="Once approved, add them to", required=False, widget=forms.CheckboxSelectMultiple
    )

    def offer(self, author: User, key: str) -> None:
        agents, field = agents_for(author), self.fields["joins"]
        assert isinstance(field, forms.MultipleChoiceField)
        field.choices = [(agent.slug, agent.settings.name) for agent in agents]
        field.initial = [agent.slug for agent in agents if key in agent.settings.bundle.get(kinds.DOCUMENT, [])]


@role_required(Role.AUTHOR)
@require_http_methods(["GET", "HEAD", "POST"])
def drafts(request: SignedIn, key: str) -> HttpResponse:
    document = _find(request.user, key)
    form = DraftForm(request.POST if request.method == "POST" else None, auto_id="propose_%s")
    form.offer(request.user, key)
    if form.is_valid():
        try:
            runs.start(document, actor=request.user, joins=form.cleaned_data["joins"])
        except Problem as problem:
            messages.error(request, str(problem))
        return redirect("proposing:drafts", key)
    run = runs.latest_run(document, request.user)
    made = _made(run, request.user)
    shown = {
        "section": "items",
        "document": document,
        "form": form,
        "run": run,
        "obstacle": runs.obstacle(document, request.user),
        "chat_model": chat.model_name() if may_leave(document) else "",
        "unsent": made.filter(state=State.DRAFT).count(),
        "drafts": made,
    }
    if request.headers.get("HX-Request") and "offer" in request.GET:
        return render(request, "proposing/_offer.html", shown | {"in_panel": True})
    return render(request, "proposing/drafts.html", shown)


@role_required(Role.AUTHOR)
@require_POST
def submit(request: SignedIn, key: str) -> HttpResponse:
    """Submits the drafts of the author's last run, each as the page showed it."""
    run = runs.latest_run(_find(request.user, key), request.user)
    seen = dict(value.partition(":")[::2] for value in request.POST.getlist("draft"))
    sent = 0
    for draft in _made(run, request.user).filter(state=State.DRAFT):
        if str(draft.pk) in seen:
            try:
                drafting.submit(draft, actor=request.user, seen_hash=seen[str(draft.pk)])
                sent += 1
            except Problem as problem:
                messages.error(request, f"Not submitted: {draft.title} {problem}")
    messages.success(request, f"Submitted {sent} draft{pluralize(sent)} for review.")
    return redirect("proposing:drafts", key)


def _made(run: Run | None, viewer: User) -> RevisionQuerySet:
    made = Revision.objects.visible_to(viewer).filter(pk__in=run.drafts.values_list("pk", flat=True) if run else [])
    return made.select_related("item").order_by("pk")


def _find(viewer: User, key: str) -> Revision:
    revisions = find_revisions(viewer, kinds.DOCUMENT, key)
    if document := revisions.last_published().first():
        return document
    if revisions.exists():
        raise Http404
    raise not_found(viewer, Revision.objects.of(kinds.DOCUMENT, key), "console")
