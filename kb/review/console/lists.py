"""The review queue, and the lists of items and agents."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Exists, Func, OuterRef, Q, TextField
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from kb.accounts.access import SignedIn
from kb.review import kinds
from kb.review.agents import AgentSettings, agents_for
from kb.review.console import status
from kb.review.console.finding import staff_only
from kb.review.models import Bundle, Publication, Revision, RevisionQuerySet, State

PAGE_SIZE = 25
STATUS_CHOICES = [("", "Any status"), *((name, each.label) for name, each in status.STATUSES.items())]


class Wording(Func):
    """The strings in a revision's content, without the names of its fields or what it says of other items."""

    template = """jsonb_path_query_array(
        %(expressions)s - 'evidence' - 'steps' - 'supersedes', 'strict $.** ? (@.type() == "string")'
    )::text"""
    output_field = TextField()


class Search(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=200, widget=forms.SearchInput)

    def offer(self, name: str, label: str, choices: list[tuple[str, str]]) -> None:
        self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)

    def narrow(self, revisions: RevisionQuerySet) -> RevisionQuerySet:
        if not self.is_valid():
            return revisions.none()
        for word in self.cleaned_data["q"].split():
            # An agent's content names the items of its bundle, and some of those may be hidden from the viewer.
            in_content = Q(wording__icontains=word) & ~Q(item__kind=kinds.AGENT)
            matches = Q(title__icontains=word) | Q(item__key__icontains=word) | in_content
            revisions = revisions.alias(wording=Wording("content")).filter(matches)
        if kind := self.cleaned_data.get("kind"):
            revisions = revisions.of(kind)
        if wanted := self.cleaned_data.get("status"):
            revisions = revisions.filter(status.having(wanted))
        return revisions


@staff_only
@require_safe
def queue(request: SignedIn) -> HttpResponse:
    filters = Search(request.GET)
    filters.offer("kind", "Kind", _kind_choices(kinds.every()))
    filters.offer("by", "Written by", [("", "Anyone"), ("others", "Others"), ("me", "Me")])
    contributions = Revision.contributors.through.objects.filter(revision=OuterRef("pk"), user=request.user)
    own, changes = Exists(contributions), Exists(Publication.objects.filter(item=OuterRef("item")))
    waiting = filters.narrow(Revision.objects.visible_to(request.user).filter(state=State.SUBMITTED))
    if by := filters.cleaned_data.get("by"):
        waiting = waiting.filter(own if by == "me" else ~own)
    rows = waiting.annotate(own=own, is_change=changes).select_related("item", "author", "indexing")
    page = Paginator(rows.defer("content").order_by("submitted_at", "pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "console/queue.html", {"section": "queue", "filters": filters, "page": page})


@staff_only
@require_safe
def items(request: SignedIn) -> HttpResponse:
    listed = [kind for kind in kinds.every() if kind.name != kinds.AGENT]
    usable = {agent.slug: agent for agent in agents_for(request.user)}
    filters = Search(request.GET)
    filters.offer("kind", "Kind", _kind_choices(listed))
    filters.offer("status", "Status", STATUS_CHOICES)
    filters.offer("agent", "Agent", [("", "Any agent"), *((slug, a.settings.name) for slug, a in usable.items())])
    revisions = filters.narrow(_newest(request).exclude(item__kind=kinds.AGENT))
    if slug := filters.cleaned_data.get("agent"):
        bundle = Bundle.objects.filter(revision=usable[slug].revision_id)
        revisions = revisions.filter(item__in=bundle.values(item=Func("items", function="unnest")))
    page = Paginator(revisions.defer("content").order_by("-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "section": "items",
        "filters": filters,
        "page": page,
        "rows": [(revision, status.of_item(revision)) for revision in page],
        "writable": [kind for kind in listed if request.user.has_role(*kind.writers)],
    }
    return render(request, "console/items.html", context)


@staff_only
@require_safe
def agents(request: SignedIn) -> HttpResponse:
    filters = Search(request.GET)
    filters.offer("status", "Status", STATUS_CHOICES)
    revisions = filters.narrow(_newest(request).of(kinds.AGENT)).order_by("title", "pk")
    page = Paginator(revisions, PAGE_SIZE).get_page(request.GET.get("page"))
    # An agent's mode is a promise, so the list gives the one in force and not one that is only proposed.
    live = Revision.objects.visible_to(request.user).live().filter(item__in=[revision.item_id for revision in page])
    published = {revision.item_id: revision for revision in live}
    context = {
        "section": "agents",
        "filters": filters,
        "page": page,
        "rows": [
            (revision, published.get(revision.item_id, revision).read(AgentSettings), status.of_item(revision))
            for revision in page
        ],
        "writes": request.user.has_role(*kinds.named(kinds.AGENT).writers),
    }
    return render(request, "console/agents.html", context)


def _newest(request: SignedIn) -> RevisionQuerySet:
    return status.with_standing(status.newest(request.user), timezone.localdate()).select_related("item", "author")


def _kind_choices(offered: list[kinds.Kind[Any]]) -> list[tuple[str, str]]:
    return [("", "Any kind"), *((kind.name, kind.plural) for kind in offered)]
