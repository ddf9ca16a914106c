"""Finding and reading items of every kind."""

from typing import Annotated

from django.db.models import Q
from pydantic import Field

from kb.accounts.models import TokenScope, User
from kb.api.rest import revisions
from kb.api.rest.operations import Call, operation
from kb.api.rest.paging import Filter, Page, Paging
from kb.api.rest.revisions import STATUS_NAMES, RevisionDetail, RevisionSummary, StatusName, with_status
from kb.api.rest.shapes import Given, KindName, cleaned, described_as
from kb.review import kinds
from kb.review.agents import agents_for
from kb.review.console import status
from kb.review.console.finding import find_revision, find_revisions
from kb.review.console.lists import STATUS_CHOICES, Search
from kb.review.denials import not_found
from kb.review.models import Revision, RevisionQuerySet
from kb.review.permissions import STAFF


class Searching(Paging):
    q: str = Field("", max_length=200, description="Words in its title, key or wording.")
    agent: Filter = Field("", description="Only what is in this agent's bundle, or asks to join it.")


class OfOneKind(Searching):
    status: Filter = Field("", json_schema_extra={"enum": list(status.STATUSES)})


class ItemFilters(OfOneKind):
    kind: Annotated[Filter, described_as(KindName)] = ""


class ItemSummary(Given):
    kind: str
    key: str
    title: str
    statuses: list[StatusName] = Field(description="An item can be published and have a change in review.")
    newest: int = Field(description="The number of the newest revision that you may see, passing over withdrawn ones.")
    last_published: int | None = Field(description="The number of the revision that was published last.")


class ItemPage(Page[ItemSummary]):
    pass


class RevisionPage(Page[RevisionSummary]):
    pass


@operation(TokenScope.READ, *STAFF)
def list_items(request: Call, query: ItemFilters) -> ItemPage:
    """List items, the last changed first."""
    return page_of_items(request, query)


@operation(TokenScope.READ, *STAFF)
def get_item(request: Call, kind: str, key: str) -> ItemSummary:
    """See where an item stands."""
    return _summary(newest_revision(request.user, kind, key))


@operation(TokenScope.READ, *STAFF)
def list_revisions(request: Call, kind: str, key: str, query: Paging) -> RevisionPage:
    """List an item's revisions, the newest first."""
    newest_revision(request.user, kind, key)
    found = with_status(find_revisions(request.user, kind, key)).defer("content").order_by("-number")
    return RevisionPage.of(request, query, found, lambda page: map(revisions.summary, page))


@operation(TokenScope.READ, *STAFF)
def get_revision(request: Call, kind: str, key: str, number: int) -> RevisionDetail:
    """Read a revision."""
    return revisions.detail(find_revision(request.user, kind, key, number), request.user)


def newest_revision(viewer: User, kind: str, key: str) -> Revision:
    own = find_revisions(viewer, kind, key).values("pk")
    if revision := with_status(status.newest(viewer)).filter(pk__in=own).first():
        return revision
    raise not_found(viewer, Revision.objects.of(kind, key), "console")


def page_of_items(request: Call, query: OfOneKind, kind: str = "") -> ItemPage:
    # The removed demo is left out, unless someone has published it again.
    in_use = Q(put_away=None) | Q(item__in=Revision.objects.live().values("item"))
    listed = with_status(status.newest(request.user).filter(in_use))
    found = narrowed(listed.of(kind) if kind else listed, query, request.user).defer("content").order_by("-pk")
    return ItemPage.of(request, query, found, lambda page: map(_summary, page))


def narrowed(found: RevisionQuerySet, query: Searching, viewer: User) -> RevisionQuerySet:
    search = Search(query.filters())
    search.offer("kind", "Kind", [(name, name) for name in kinds.ORDER])
    search.offer("status", "Status", STATUS_CHOICES)
    search.offer_agents(agents_for(viewer))
    cleaned(search)
    return search.narrow(found)


def _summary(newest: Revision) -> ItemSummary:
    return ItemSummary(
        kind=newest.item.kind,
        key=newest.item.key,
        title=newest.title,
        statuses=[STATUS_NAMES[each] for each in status.of_item(newest)],
        newest=newest.number,
        last_published=vars(newest)["published_number"],
    )
