"""An item's page, a revision's page, and the decisions that are made on them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from kb.accounts.access import SignedIn
from kb.accounts.models import Role, User
from kb.errors import Forbidden, Invalid, Problem
from kb.jobs.models import Job
from kb.review import deleting, drafting, kinds, permissions, policy, publishing
from kb.review.agents import agents_for
from kb.review.console import comparing, status
from kb.review.console.finding import find_revision, find_revisions, item_url, revision_url, section, staff_only
from kb.review.denials import not_found
from kb.review.models import OPEN, Publication, Revision, RevisionQuerySet, Schedule, State
from kb.review.permissions import RETENTION, Action

# An agent gains a revision whenever an item joins it.
HISTORY_SHOWN = 10
# These ask for a reason in a box of their own.
FORM_OF: dict[str, str] = {
    Action.APPROVE: "approval_form",
    Action.RESTORE: "restore_form",
    Action.DELETE: "delete_form",
    Action.HOLD: "hold_form",
    Action.RELEASE: "hold_form",
}


class ReasonForm(forms.Form):
    # The actions refuse an empty reason, each in its own words.
    reason = forms.CharField(required=False, max_length=2000, widget=forms.Textarea({"rows": 3}))


class ApprovalForm(forms.Form):
    publish_at = forms.DateTimeField(
        label="Publish at (UTC)",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        help_text="Leave it empty to publish at once. Until then, askers get what is published now.",
    )
    override = forms.CharField(
        label="Why approve it, if it breaks stored cases?",
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
    )


@staff_only
@require_safe
def item(request: SignedIn, kind: str, key: str) -> HttpResponse:
    revisions = _revisions(request.user, kind, key)
    history = list(revisions.defer("content").order_by("-number"))
    if not history:
        raise not_found(request.user, Revision.objects.of(kind, key), "console")
    newest = next((each for each in history if each.state != State.WITHDRAWN), history[0])
    shown = revisions.last_published().first() or newest
    visible = Revision.objects.visible_to(request.user)
    publications = list(
        shown.item.publications.filter(revision__in=visible)
        .select_related("by", "revision")
        .prefetch_related("revision__approvals__by")
        .defer("revision__content")
        .order_by("-starts_at")
    )
    limit = None if "history" in request.GET else HISTORY_SHOWN
    context = _about(request, shown) | {
        "statuses": [status.of_revision(shown)],
        "rows": comparing.rows(shown, request.user),
        "newer": newest if newest.number > shown.number else None,
        "newer_is_indexing": _is_indexing(newest),
        "history": [(each, status.of_revision(each)) for each in history[:limit]],
        "more_history": limit is not None and len(history) > limit,
        "publications": publications[:limit],
    }
    return render(request, "console/item.html", context)


@staff_only
@require_http_methods(["GET", "HEAD", "POST"])
def revision(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    revisions = _revisions(request.user, kind, key)
    shown = revisions.filter(number=number).first()
    if shown is None:
        raise not_found(request.user, Revision.objects.of(kind, key).filter(number=number), "console")
    name = FORM_OF.get(request.POST.get("action", ""), "reason_form")
    form, code = _reason_form(name, request.POST if request.method == "POST" else None), 200
    if form.is_valid():
        try:
            return _decide(request, shown, **form.cleaned_data)
        except Problem as problem:
            if isinstance(problem, Invalid) and problem.field in form.fields:
                form.add_error(problem.field, problem.message)
            else:
                messages.error(request, problem.message if isinstance(problem, Invalid) else str(problem))
                code = 403 if isinstance(problem, Forbidden) else 409
            shown = get_object_or_404(revisions, number=number)
    published = revisions.last_published().exclude(pk=shown.pk).first()
    rows = comparing.rows(shown, request.user, published)
    context = _about(request, shown) | {
        "statuses": [status.of_revision(shown)],
        "published": published,
        "published_status": published and status.of_revision(published),
        "starts_later": shown.valid_from and shown.valid_from > timezone.localdate(),
        "rows": rows,
        "changes": sum(row.changed for row in rows),
        name: form,
    }
    if shown.state == State.SUBMITTED:
        context["section"] = "queue"
    return render(request, "console/revision.html", context, status=code)


@staff_only
@require_safe
def progress(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    shown = find_revision(request.user, kind, key, number)
    if _is_indexing(shown):
        return render(request, "console/_progress.html", {"revision": shown})
    return HttpResponseClientRefresh()


def _decide(request: SignedIn, shown: Revision, reason: str = "", **approval: Any) -> HttpResponse:
    actor, seen_hash = request.user, request.POST.get("seen_hash", "")
    match request.POST.get("action"):
        case Action.SUBMIT:
            drafting.submit(shown, actor=actor, seen_hash=seen_hash)
            done, onward = "Submitted for review", revision_url(shown)
        case Action.WITHDRAW:
            drafting.withdraw(shown, actor=actor, seen_hash=seen_hash)
            done, onward = "Withdrawn", item_url(shown)
        case Action.APPROVE:
            if publishing.approve(shown, actor=actor, seen_hash=seen_hash, **approval):
                done = "Approved and published" if shown.item.live() == shown else "Approved and scheduled"
            else:
                done = "Approved, and waiting for a second approver"
            onward = "console:queue"
        case Action.RESTORE:
            publishing.restore(shown, actor=actor, reason=reason)
            done, onward = f"Returned to revision {shown.number}", item_url(shown)
        case Action.UNSCHEDULE:
            publishing.unschedule(shown, actor=actor)
            done, onward = "Schedule cancelled", item_url(shown)
        case Action.REJECT:
            publishing.reject(shown, actor=actor, seen_hash=seen_hash, reason=reason)
            done, onward = "Rejected", "console:queue"
        case Action.RETIRE:
            publishing.retire(shown, actor=actor, reason=reason)
            done, onward = "Retired", item_url(shown)
        case Action.DELETE:
            deleting.delete(shown, actor=actor, reason=reason)
            done, onward = "Deleted", item_url(shown)
        case Action.HOLD:
            deleting.place_hold(shown, actor=actor, reason=reason)
            done, onward = "Placed on hold", item_url(shown)
        case Action.RELEASE:
            deleting.release_hold(shown, actor=actor, reason=reason)
            done, onward = "Hold released", item_url(shown)
        case _:
            raise Problem("Choose one of the buttons on this page.")
    messages.success(request, f"{done}: {shown.title}")
    return redirect(onward)


def _reason_form(name: str, data: QueryDict | None = None) -> forms.Form:
    form = ApprovalForm if name == "approval_form" else ReasonForm
    return form(data, auto_id="id_%s" if name == "reason_form" else f"{name}_%s")


def _revisions(viewer: User, kind: str, key: str) -> RevisionQuerySet:
    return status.with_standing(find_revisions(viewer, kind, key), timezone.localdate())


def _about(request: SignedIn, shown: Revision) -> dict[str, Any]:
    """What both pages say about the revision that they show."""
    viewer, kind = request.user, shown.kind
    agents = {agent.slug: agent for agent in agents_for(viewer)}
    allowed = permissions.allowed(shown, viewer)
    approvals = list(shown.approvals.select_related("by").order_by("at"))
    publication = Publication.objects.last_begun().filter(revision=shown).select_related("by").first()
    return {
        "section": section(kind.name),
        "revision": shown,
        "is_agent": kind.name == kinds.AGENT,
        "is_open": shown.state in OPEN,
        "is_indexing": _is_indexing(shown),
        "writers": [shown.author, *shown.contributors.exclude(pk=shown.author_id).order_by("pk")],
        "allowed": allowed - RETENTION - {Action.RECALL},
        "approvals": approvals,
        "waits_for_second": Action.APPROVE in allowed and policy.rules_for(shown).approvals > len(approvals) + 1,
        "schedule": Schedule.objects.filter(revision=shown).first(),
        "retention": allowed & RETENTION,
        "holds": list(shown.item.holds.select_related("by", "released_by").order_by("-pk")) if kind.deletable else [],
        "obstacle": _obstacle(shown, viewer, publication),
        "lacks_approver": shown.state == State.SUBMITTED and _lacks_approver(shown),
        "publication": publication,
        "used_by": [agent for agent in agents.values() if shown.item.key in agent.settings.bundle.get(kind.name, [])],
        "joins": [agents.get(slug) for slug in shown.joins] if shown.state != State.APPROVED else [],
        "panel": kind.panel(request, shown) if kind.panel else "",
        **{name: _reason_form(name) for name in ("reason_form", *FORM_OF.values())},
    }


def _obstacle(shown: Revision, viewer: User, publication: Publication | None) -> str | None:
    """Why a reviewer is not offered the button that they came for."""
    if not viewer.has_role(Role.REVIEWER):
        return None
    if shown.state == State.SUBMITTED:
        return permissions.obstacle(Action.APPROVE, shown, viewer)
    replaced = shown.state == State.APPROVED and publication is None and shown.publications.exists()
    return permissions.obstacle(Action.RESTORE, shown, viewer) if replaced else None


def _lacks_approver(shown: Revision) -> bool:
    rules = policy.rules_for(shown)
    reviewers = User.objects.filter(is_active=True, roles__contains=[Role.REVIEWER])
    if not (rules.allow_own_approval and policy.single_person()):
        reviewers = reviewers.exclude(pk=shown.author_id).exclude(pk__in=shown.contributors.all())
    for groups in rules.groups:
        reviewers = reviewers.filter(groups__name__in=groups)
    return reviewers.distinct().count() < rules.approvals


def _is_indexing(shown: Revision) -> bool:
    job = shown.indexing
    under_way = job is not None and job.state in (Job.State.WAITING, Job.State.RUNNING)
    return under_way and not shown.indexed and not shown.deletion_id
