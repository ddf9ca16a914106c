from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from django import forms
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse

PAGE_SIZE = 50
BATCH = 200

T = TypeVar("T")


def page_of(request: HttpRequest, rows: Any) -> "Page[Any]":
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def batches(rows: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(rows)
    while batch := list(islice(rest, BATCH)):
        yield batch


def bad_filters(filters: forms.Form) -> HttpResponse:
    """An export must not pass for complete, or for empty, when its filters were not understood."""
    faults = "\n".join(f"{field.label}: {error}" for field in filters for error in field.errors)
    return HttpResponse(f"Nothing was exported.\n{faults}\n", status=400, content_type="text/plain; charset=utf-8")


def filters_used(filters: forms.Form) -> list[str]:
    """Their names only, since an event holds nobody's words."""
    return [name for name, value in filters.cleaned_data.items() if value]
