"""Telling people what happened to the items that they answer for, and to the questions that they asked."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from kb.accounts.models import User
from kb.review.models import Notice, Publication, Revision
from kb.review.upkeep.owners import owners


def tell(users: Iterable[User], headline: str, text: str, *, revision: Revision | None = None, path: str = "") -> None:
    """The headline alone may go out by email, so it must never hold anyone's words."""
    Notice.objects.bulk_create(
        Notice(to=user, revision=revision, headline=headline, text=text, path=path) for user in users
    )


def tell_owners(revision: Revision, headline: str, text: str) -> None:
    """About an item that was suspended and has a source, the notice leads to both passages."""
    suspended = revision.publications.last_begun().filter(ending=Publication.Ending.SUSPENDED)
    compare = suspended.exists() and revision.dependencies.exclude(quoted=None).exists()
    path = reverse("upkeep:passages", args=[revision.item.key, revision.number]) if compare else ""
    tell(owners(revision), headline, text, revision=revision, path=path)


def notices_for(user: User) -> QuerySet[Notice]:
    """A notice goes out of sight with its item."""
    visible = Revision.objects.visible_to(user).filter(pk=OuterRef("revision"))
    return Notice.objects.filter(Q(revision=None) | Exists(visible), to=user)
