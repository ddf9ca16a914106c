"""From an address to a revision, and back. What the viewer may not see is not found."""

from typing import Any

from django.http import Http404
from django.urls import reverse

from kb.accounts.access import role_required
from kb.accounts.models import User
from kb.review import kinds
from kb.review.content import KEY
from kb.review.denials import not_found
from kb.review.models import Revision, RevisionQuerySet
from kb.review.permissions import STAFF

staff_only = role_required(*STAFF)


def find_kind(name: str) -> kinds.Kind[Any]:
    try:
        return kinds.named(name)
    except KeyError:
        raise Http404 from None


def find_revisions(viewer: User, kind: str, key: str) -> RevisionQuerySet:
    if not KEY.fullmatch(key):
        raise Http404
    revisions = Revision.objects.visible_to(viewer).of(find_kind(kind).name, key)
    return revisions.select_related("item", "author", "decided_by", "indexing")


def find_revision(viewer: User, kind: str, key: str, number: int) -> Revision:
    if revision := find_revisions(viewer, kind, key).filter(number=number).first():
        return revision
    raise not_found(viewer, Revision.objects.of(kind, key).filter(number=number), "console")


def revision_url(revision: Revision) -> str:
    return reverse("console:revision", args=[revision.item.kind, revision.item.key, revision.number])


def item_url(revision: Revision) -> str:
    return reverse("console:item", args=[revision.item.kind, revision.item.key])


def section(kind: str) -> str:
    """The link in the page's header under which this kind is listed."""
    return "agents" if kind == kinds.AGENT else "items"
