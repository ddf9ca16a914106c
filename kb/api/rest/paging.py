from collections.abc import Callable, Iterable
from typing import Annotated, Any, Generic, Self, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from pydantic import Field
from rest_framework.utils.urls import replace_query_param

from kb.api.rest.shapes import Given
from kb.review.content import Strict

T = TypeVar("T")
# An empty one is refused: it comes of a variable that was not set, and ignoring it would widen the list.
Filter = Annotated[str, Field(min_length=1)]


class Paging(Strict):
    page: int = Field(1, ge=1, le=1_000_000, description="A page past the last is empty.")
    page_size: int = Field(50, ge=1, le=200)

    def filters(self) -> dict[str, Any]:
        """As the console's form would send them."""
        return self.model_dump(mode="json", exclude={"page", "page_size"})


class Page(Given, Generic[T]):
    count: int = Field(description="How many there are on all pages.")
    next: str | None = Field(description="The address of the next page.")
    previous: str | None
    results: list[T]

    @classmethod
    def of(
        cls,
        request: HttpRequest,
        paging: Paging,
        rows: QuerySet[Any] | list[Any],
        show: Callable[[list[Any]], Iterable[T]],
    ) -> Self:
        """`show` gets the whole page, so that it can read what it needs in a fixed number of queries."""
        count, end = len(rows) if isinstance(rows, list) else rows.count(), paging.page * paging.page_size
        here = request.build_absolute_uri()
        return cls(
            count=count,
            next=replace_query_param(here, "page", paging.page + 1) if end < count else None,
            previous=replace_query_param(here, "page", paging.page - 1) if paging.page > 1 else None,
            results=list(show(list(rows[end - paging.page_size : end]))),
        )
