"""Who answers for an item."""

from collections.abc import Iterable
from functools import cache

from django.db.models import QuerySet

from kb.accounts.models import Role, User
from kb.review import kinds
from kb.review.models import Revision, RevisionQuerySet

Restriction = tuple[tuple[str, ...], int]  # groups, and sensitivity


def owners(revision: Revision) -> list[User]:
    return owners_of(Revision.objects.filter(pk=revision.pk))[revision.pk]


def owners_of(revisions: RevisionQuerySet) -> dict[int, list[User]]:
    """For each revision: the named owner, or else the author, or else every writer, or else reviewers and admins.

    Someone who is deactivated, has lost the role or may no longer read the item is passed over.
    """
    staff, published = _staff(), _published_restrictions(revisions)

    @cache
    def people(roles: tuple[Role, ...], *restrictions: Restriction) -> dict[int, User]:
        return {user.pk: user for user in _admitted(staff, restrictions) if user.has_role(*roles)}

    found = {}
    columns = ("pk", "item", "item__kind", "groups", "sensitivity", "item__charge__owner", "author")
    for pk, item, kind, groups, sensitivity, named, author in revisions.values_list(*columns):
        writing, limits = kinds.named(kind).writers, ((tuple(groups), sensitivity), published.get(item, ((), 0)))
        writers = people(writing, *limits)
        one = people((*writing, Role.REVIEWER), *limits).get(named) or writers.get(author)
        found[pk] = [one] if one else list((writers or people((Role.REVIEWER, Role.ADMIN), *limits)).values())
    return found


def able(revision: Revision) -> QuerySet[User]:
    """Who can be named as the owner."""
    published = _published_restrictions(Revision.objects.filter(pk=revision.pk))
    readers = _admitted(_staff(), [(tuple(revision.groups), revision.sensitivity), *published.values()])
    ids = [user.pk for user in readers if user.has_role(*revision.kind.writers, Role.REVIEWER)]
    return User.objects.filter(pk__in=ids).order_by("full_name", "username")


def _staff() -> list[User]:
    return list(User.objects.filter(is_active=True).exclude(roles=[]).prefetch_related("groups").order_by("username"))


def _published_restrictions(revisions: RevisionQuerySet) -> dict[int, Restriction]:
    published = Revision.objects.last_published().filter(item__in=revisions.values("item"))
    rows = published.values_list("item", "groups", "sensitivity")
    return {item: (tuple(groups), sensitivity) for item, groups, sensitivity in rows}


def _admitted(people: list[User], restrictions: Iterable[Restriction]) -> list[User]:
    """The rule of `visible_to`, turned round, so that a list takes no query for each person."""
    for groups, sensitivity in restrictions:
        cleared = (user for user in people if user.clearance >= sensitivity)
        people = [user for user in cleared if not groups or any(group.name in groups for group in user.groups.all())]
    return people
