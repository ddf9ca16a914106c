"""Telling the people who answer for an item what happened to it."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from kb.accounts.models import User
from kb.review.models import Notice, Revision


def tell(users: Iterable[User], headline: str, text: str, *, revision: Revision | None = None, path: str = "") -> None:
    Notice.objects.bulk_create(
        Notice(to=user, revision=revision, headline=headline, text=text, path=path) for user in users
    )


def tell_owners(revision: Revision, headline: str, text: str) -> None:
    tell(_owners(revision), headline, text, revision=revision)


def notices_for(user: User) -> QuerySet[Notice]:
    """A notice goes out of sight with its item."""
    return Notice.objects.filter(Q(revision=None) | Q(revision__in=Revision.objects.visible_to(user)), to=user)


def _owners(revision: Revision) -> list[User]:
    """The author, or else everyone who could mend the item in the author's place."""

    def can_mend(user: User) -> bool:
        writes = not user.is_operator and user.has_role(*revision.kind.writers)
        return writes and Revision.objects.visible_to(user).filter(pk=revision.pk).exists()

    if can_mend(revision.author):
        return [revision.author]
    return list(filter(can_mend, User.objects.filter(roles__overlap=list(revision.kind.writers))))
