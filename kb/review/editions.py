"""Keeping what was read for one audience, for as long as the database shows that nothing servable has changed."""

import threading
from collections.abc import Callable, Collection, Hashable
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar
from uuid import UUID

from cachetools import LRUCache
from django.db import connection

from kb.review.models import Revision

if TYPE_CHECKING:
    from kb.review.scope import Scope

T = TypeVar("T")

# In items, over all audiences. Each audience counts for at least a five-hundredth of it.
MOST_KEPT = 50_000


def current_edition() -> UUID | None:
    """None while a publication has a time that is still to come, since the clock alone would then change things."""
    with connection.cursor() as cursor:
        # It runs several times for each question, and building it with the ORM takes longer than running it.
        cursor.execute("SELECT stamp, settled_at <= statement_timestamp() FROM review_edition ORDER BY id DESC LIMIT 1")
        stamp, settled = cursor.fetchone() or (None, False)
    return stamp if settled else None


class Kept(Generic[T]):
    """Values that last for one edition, which is asked of the database on every use. Nobody may change a value."""

    def __init__(self, size: Callable[[T], int]) -> None:
        self._values: LRUCache[Hashable, T] = LRUCache(
            MOST_KEPT, lambda value: min(max(size(value), MOST_KEPT // 500), MOST_KEPT)
        )
        self._edition: UUID | None = None
        self._keeping = threading.Lock()

    def get(self, key: Hashable, read: Callable[[], T]) -> T:
        # The edition comes first, so that what is read under it can only be newer.
        if (edition := current_edition()) is None:
            return read()
        with self._keeping:
            if edition != self._edition:
                self._edition = edition
                self._values.clear()
            if (edition, key) in self._values:
                return self._values[edition, key]
        value = read()
        with self._keeping:
            self._values[edition, key] = value
        return value


def for_edition(size: Callable[[Any], int]) -> Callable[[Callable[["Scope"], T]], Callable[["Scope"], T]]:
    """Keeps a function's result for each audience. Of its scope, it may use only what `servable` does."""
    kept: Kept[Any] = Kept(size)

    def recall(read: Callable[["Scope"], T], scope: "Scope") -> T:
        # A preview's drafts can still change.
        if scope.drafts:
            return read(scope)
        audience = (scope.agent.revision_id, frozenset(scope.groups), scope.asker.clearance, scope.today)
        value: T = kept.get(audience, partial(read, scope))
        return value

    return lambda read: partial(recall, read)


@for_edition(size=len)
def served(scope: "Scope") -> dict[int, tuple[str, str]]:
    """Each servable revision's kind and key."""
    rows = Revision.objects.servable(scope).values_list("pk", "item__kind", "item__key")
    return {pk: (kind, key) for pk, kind, key in rows}


def still_served(scope: "Scope", revision_ids: Collection[int]) -> set[int]:
    """Those of them that are servable at this moment."""
    if scope.drafts:
        return set(Revision.objects.servable(scope).filter(pk__in=revision_ids).values_list("pk", flat=True))
    return served(scope).keys() & revision_ids if revision_ids else set()
