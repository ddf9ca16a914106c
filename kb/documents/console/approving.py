"""Approving many documents at once. Each is an approval of its own, of the content that the page showed."""

import re
from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Role, User
from kb.documents.console.flags import Flag, flags_of
from kb.documents.content import DocumentContent
from kb.documents.form import metadata_line
from kb.errors import Problem
from kb.review import kinds, publishing
from kb.review.agents import agents_for
from kb.review.console import comparing
from kb.review.console.lists import Search
from kb.review.denials import record_denial
from kb.review.models import Revision, State
from kb.review.permissions import Action, obstacle
from kb.review.references import hidden_from

PAGE_SIZE = 50
_CHOICE = re.compile(r"([0-9]{1,18}):([0-9a-f]{64})")


@dataclass(frozen=True)
class _Row:
    revision: Revision
    content: DocumentContent
    supersedes: str
    details: list[str]
    is_change: bool
    joins: list[str]
    flags: list[Flag]
    cautions: list[str]
    obstacle: str | None


@role_required(Role.REVIEWER)
@require_http_methods(["GET", "HEAD", "POST"])
def approve_many(request: SignedIn) -> HttpResponse:
    if request.method == "POST":
        _approve(request)
        return redirect(request.get_full_path())
    filters = Search(request.GET)
    waiting = filters.narrow(Revision.objects.visible_to(request.user).of(kinds.DOCUMENT).filter(state=State.SUBMITTED))
    ordered = waiting.select_related("item", "author", "indexing").order_by("submitted_at", "pk")
    page = Paginator(ordered, PAGE_SIZE).get_page(request.GET.get("page"))
    agents = {agent.slug: agent.settings.name for agent in agents_for(request.user)}
    rows = [_row(revision, request.user, agents) for revision in page]
    shown = {"section": "queue", "filters": filters, "page": page, "rows": rows}
    return render(request, "documents/approve.html", shown)


def _approve(request: SignedIn) -> None:
    chosen = [match for value in request.POST.getlist("approve") if (match := _CHOICE.fullmatch(value))]
    if not chosen:
        messages.error(request, "Tick the documents to approve.")
    approved = waiting = 0
    for match in chosen[:PAGE_SIZE]:
        asked_for = Revision.objects.of(kinds.DOCUMENT).filter(pk=match[1])
        revision = asked_for.visible_to(request.user).first()
        if revision is None:
            record_denial(request.user, asked_for, "console")
            messages.error(request, "Not approved: a document that does not exist, or that you may not read.")
            continue
        try:
            if publishing.approve(revision, actor=request.user, seen_hash=match[2]):
                approved += 1
            else:
                waiting += 1
        except Problem as problem:
            messages.error(request, f"Not approved: {revision.title}. {problem}")
    if len(chosen) > PAGE_SIZE:
        messages.error(request, f"Up to {PAGE_SIZE} can be approved at once, so the rest were left.")
    if waiting:
        messages.success(request, f"Approved, and waiting for a second approver: {waiting} of them.")
    if approved:
        messages.success(request, f"Approved and published {approved} document{pluralize(approved)}.")


def _row(revision: Revision, viewer: User, agents: dict[str, str]) -> _Row:
    content = revision.read(DocumentContent)
    published = revision.item.revisions.last_published().first()
    hidden = hidden_from(viewer, revision.kind.references(content))
    return _Row(
        revision=revision,
        content=content,
        supersedes=comparing.RESTRICTED if hidden else content.supersedes or "",
        details=[metadata_line(*entry) for entry in content.metadata.items()],
        is_change=published is not None,
        joins=[agents.get(slug, "an agent that you may not use") for slug in revision.joins],
        flags=flags_of(revision) if revision.indexed else [],
        cautions=["Opens it to more people"] if published and _widens(published, revision) else [],
        obstacle=obstacle(Action.APPROVE, revision, viewer),
    )


def _widens(old: Revision, new: Revision) -> bool:
    same_or_fewer_groups = not old.groups or (new.groups and set(new.groups) <= set(old.groups))
    return new.sensitivity < old.sensitivity or not same_or_fewer_groups
