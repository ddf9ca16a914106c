"""One revision as the queue shows it, and what is done to it there. Without HTMX, each fragment is a page."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.text import Truncator
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Role, User
from kb.errors import Problem
from kb.review import permissions, publishing
from kb.review.agents import agents_for
from kb.review.console import comparing, status
from kb.review.console.finding import revision_url, staff_only
from kb.review.denials import not_found
from kb.review.desk import assigning, comments, discussion
from kb.review.desk.deciding import cause_of
from kb.review.desk.forms import AssignmentForm, CommentForm, DecisionForm
from kb.review.desk.passages import passage_for
from kb.review.models import Revision, State
from kb.review.permissions import Action

TAKING_PART = (Role.AUTHOR, Role.ANALYST, Role.REVIEWER, Role.ADMIN)


def is_htmx(request: SignedIn) -> bool:
    return request.headers.get("HX-Request") == "true"


def changed(response: HttpResponse, said: str, **more: Any) -> HttpResponse:
    """Has the page announce something, and fetch its list again."""
    return trigger_client_event(response, "deskChanged", {"said": said, **more})


@staff_only
@require_safe
def card(request: SignedIn, pk: int) -> HttpResponse:
    return _card(request, pk, DecisionForm())


@role_required(Role.REVIEWER)
@require_POST
def decide(request: SignedIn, pk: int) -> HttpResponse:
    revision, form = _find(request.user, pk), DecisionForm(request.POST)
    if form.is_valid():
        try:
            done = _decide(revision, request.user, request.POST.get("action", ""), form.cleaned_data)
        except Problem as problem:
            form.show(problem, cause_of(problem, revision, request.user))
        else:
            said = f"{done}: {Truncator(revision.title).chars(160)}"
            if is_htmx(request):
                return changed(HttpResponse(status=204), said, decided=pk)
            messages.success(request, said)
            return redirect("console:queue")
    return _card(request, pk, form)


@role_required(*TAKING_PART)
@require_POST
def comment(request: SignedIn, pk: int) -> HttpResponse:
    revision, form = _find(request.user, pk), CommentForm(request.POST)
    if form.is_valid():
        try:
            comments.comment(revision, actor=request.user, text=form.cleaned_data["text"])
        except Problem as problem:
            form.show(problem, getattr(problem, "message", str(problem)))
        else:
            return _discussed(request, revision, "Comment added.")
    return _show(
        request, "desk/_discussion.html", discussion.about(revision, request.user) | {"comment_form": form}, True
    )


@role_required(*TAKING_PART)
@require_POST
def assign(request: SignedIn, pk: int) -> HttpResponse:
    revision = _find(request.user, pk)
    form = AssignmentForm(request.POST, among=discussion.offered(revision))
    if form.is_valid():
        seen = {name: form.cleaned_data[name] for name in ("seen_hash", "seen_assignee")}
        to = form.cleaned_data["assignee"]
        try:
            assigning.assign(revision, actor=request.user, to=to, **seen)
        except Problem as problem:
            form.show(problem, cause_of(problem, revision, request.user))
        else:
            return _discussed(request, revision, f"Assigned to {to or 'nobody'}.")
    shown = discussion.about(revision, request.user) | {"assignment_form": form}
    return _show(request, "desk/_discussion.html", shown, True)


def _decide(revision: Revision, actor: User, action: str, given: dict[str, str]) -> str:
    if action == Action.REJECT:
        publishing.reject(revision, actor=actor, seen_hash=given["seen_hash"], reason=given["reason"])
        return "Rejected"
    if action != Action.APPROVE:
        raise Problem("Choose one of the buttons on this page.")
    if publishing.approve(revision, actor=actor, seen_hash=given["seen_hash"], override=given["override"]):
        return "Approved and published" if revision.publications.exists() else "Approved and scheduled"
    return "Approved, and waiting for a second approval"


def _card(request: SignedIn, pk: int, form: DecisionForm) -> HttpResponse:
    viewer = request.user
    revision = _find(viewer, pk)
    earlier = Revision.objects.visible_to(viewer).filter(item=revision.item_id).exclude(pk=pk).last_published()
    published = status.with_standing(earlier, timezone.localdate()).first()
    rows = comparing.rows(revision, viewer, published)
    agents = {agent.slug: agent.settings.name for agent in agents_for(viewer)}
    in_review = revision.state == State.SUBMITTED
    decides = in_review and viewer.has_role(Role.REVIEWER)
    context = {
        "revision": revision,
        "status": status.of_revision(revision),
        "in_review": in_review,
        "published": published,
        "published_status": published and status.of_revision(published),
        "widens": published and comparing.widens(published, revision),
        "rows": rows,
        "changes": sum(row.changed for row in rows),
        "passage": passage_for(revision, viewer),
        "joins": [agents.get(slug, "an agent that you may not use") for slug in revision.joins],
        "approvals": list(revision.approvals.select_related("by")) if in_review else [],
        "allowed": permissions.allowed(revision, viewer),
        "obstacle": permissions.obstacle(Action.APPROVE, revision, viewer) if decides else None,
        "form": form,
    }
    return _show(request, "desk/_card.html", context, form.is_bound)


def _discussed(request: SignedIn, revision: Revision, said: str) -> HttpResponse:
    if is_htmx(request):
        return changed(render(request, "desk/_discussion.html", discussion.about(revision, request.user)), said)
    messages.success(request, said)
    return redirect(f"{revision_url(revision)}#discussion")


def _show(request: SignedIn, fragment: str, context: dict[str, Any], refused: bool) -> HttpResponse:
    if is_htmx(request):
        # HTMX would not swap in a response with an error's status.
        return render(request, fragment, context)
    whole = context | {"fragment": fragment, "section": "queue"}
    return render(request, "desk/page.html", whole, status=409 if refused else 200)


def _find(viewer: User, pk: int) -> Revision:
    asked_for = Revision.objects.filter(pk=pk)
    visible = status.with_standing(asked_for.visible_to(viewer), timezone.localdate())
    if revision := visible.select_related("item", "author", "indexing").first():
        return revision
    raise not_found(viewer, asked_for, "console")
