"""The review queue, and the lists of items and agents."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Exists, Func, OuterRef, Q, TextField
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from kb.accounts.access import SignedIn, refuse
from kb.accounts.models import Role, User
from kb.review import kinds
from kb.review.agents import Agent, AgentSettings, agents_for
from kb.review.console import status
from kb.review.console.finding import staff_only
from kb.review.desk import assigning, bulk, deciding, queueing
from kb.review.desk.forms import ManyForm
from kb.review.desk.views import TAKING_PART
from kb.review.models import OPEN, Bundle, Revision, RevisionQuerySet, State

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

    def offer_agents(self, usable: list[Agent]) -> None:
        self.agents = {agent.slug: agent for agent in usable}
        self.offer("agent", "Agent", [("", "Any agent"), *((agent.slug, agent.settings.name) for agent in usable)])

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
        if slug := self.cleaned_data.get("agent"):
            bundle = Bundle.objects.filter(revision=self.agents[slug].revision_id)
            bundled = Q(item__in=bundle.values(item=Func("items", function="unnest")))
            revisions = revisions.filter(bundled | Q(joins__contains=[slug], state__in=OPEN))
        return revisions


@staff_only
@require_http_methods(["GET", "HEAD", "POST"])
def queue(request: SignedIn) -> HttpResponse:
    viewer, posted = request.user, request.method == "POST"
    takes_part = viewer.has_role(*TAKING_PART)
    if posted and not takes_part:
        return refuse(request, "Your roles do not allow it.")
    many = ManyForm(request.POST if posted else None, among=assigning.reviewers(), auto_id="many_%s")
    result = bulk.decide(request, many) if posted else {}
    if posted and (response := bulk.respond(request, result)):
        return response
    filters = Search(request.GET)
    filters.offer("kind", "Kind", _kind_choices(kinds.every()))
    filters.offer_agents(agents_for(viewer))
    filters.offer("by", "Written by", [("", "Anyone"), ("others", "Others"), ("me", "Me")])
    filters.offer("assigned", "Assigned to", [("", "Anyone"), ("me", "Me"), ("nobody", "Nobody")])
    waiting = filters.narrow(Revision.objects.visible_to(viewer).filter(state=State.SUBMITTED))
    if by := filters.cleaned_data.get("by"):
        waiting = waiting.filter(_written_by(viewer) if by == "me" else ~_written_by(viewer))
    if assigned := filters.cleaned_data.get("assigned"):
        waiting = waiting.filter(assignment__to=viewer if assigned == "me" else None)
    rows = waiting.select_related("item", "author", "indexing").defer("content").order_by("submitted_at", "pk")
    page = Paginator(rows, deciding.MOST).get_page(request.GET.get("page"))
    context = {
        "section": "queue",
        "filters": filters,
        "page": page,
        "entries": queueing.entries(page, viewer),
        "many": many if takes_part else None,
        "decides": viewer.has_role(Role.REVIEWER),
        "chosen": request.POST.getlist("chosen"),
    }
    return render(request, "console/queue.html", context | result)


@staff_only
@require_http_methods(["GET", "HEAD", "POST"])
def items(request: SignedIn) -> HttpResponse:
    viewer = request.user
    listed = [kind for kind in kinds.every() if kind.name != kinds.AGENT]
    writable = [kind for kind in listed if viewer.has_role(*kind.writers)]
    filters = Search(request.GET)
    filters.offer("kind", "Kind", _kind_choices(listed))
    filters.offer("status", "Status", STATUS_CHOICES)
    filters.offer_agents(agents_for(viewer))
    # A draft is always its item's newest revision, so this need not rank them all.
    drafts = Revision.objects.visible_to(viewer).filter(_written_by(viewer), state=State.DRAFT)
    drafts = filters.narrow(status.with_standing(drafts.exclude(item__kind=kinds.AGENT), timezone.localdate()))
    result = {}
    if request.method == "POST":
        if not viewer.has_role(*TAKING_PART):
            return refuse(request, "Your roles do not allow it.")
        result = bulk.submit(request, drafts)
        if response := bulk.respond(request, result):
            return response
    revisions = filters.narrow(_newest(request).exclude(item__kind=kinds.AGENT))
    page = Paginator(revisions.defer("content").order_by("-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "section": "items",
        "filters": filters,
        "page": page,
        "rows": [(revision, status.of_item(revision)) for revision in page],
        "writable": writable,
        "submittable": [each.pk for each in page if each.state == State.DRAFT and each.kind in writable],
        "own_drafts": drafts.count(),
    }
    return render(request, "console/items.html", context | result)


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
    # The removed demo is left out, unless someone has published it again.
    in_use = Q(put_away=None) | Q(item__in=Revision.objects.live().values("item"))
    listed = status.newest(request.user).filter(in_use)
    return status.with_standing(listed, timezone.localdate()).select_related("item", "author")


def _written_by(user: User) -> Exists:
    return Exists(Revision.contributors.through.objects.filter(revision=OuterRef("pk"), user=user))


def _kind_choices(offered: list[kinds.Kind[Any]]) -> list[tuple[str, str]]:
    return [("", "Any kind"), *((kind.name, kind.plural) for kind in offered)]
