"""Calls to the chat model in a stored trace. Their words are shown only while the asker may see all that they held."""

from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import Any

from kb.review.models import Revision
from kb.review.scope import Scope

Spans = list[dict[str, Any]]


def calls_in(trace: Spans) -> list[dict[str, Any]]:
    return [call for span in trace for call in span.get("calls", ())]


def cost_of(trace: Spans) -> Decimal:
    return sum((Decimal(call["cost"]) for call in calls_in(trace)), Decimal())


def held_in(trace: Spans) -> set[int]:
    return {pk for call in calls_in(trace) for pk in call["holds"]}


def seal(scope: Scope, trace: Spans, also: Iterable[int]) -> None:
    """Records with each call what it takes to read it again."""
    held: set[int] = set()
    found = held_in(trace) | set(also)
    # A workflow brings its steps' words, and a template its source's, whose values go by the asker's attributes.
    while found:
        held |= found
        beneath = Revision.objects.servable(scope).filter(item__dependants__revision__in=found)
        found = set(beneath.values_list("pk", flat=True)) - held
    for call in calls_in(trace):
        call.update(holds=sorted(held), attributes=scope.asker.attributes)


def as_seen(scope: Scope, call: dict[str, Any], servable: Collection[int | None]) -> dict[str, Any]:
    readable = call.get("attributes") == scope.asker.attributes and all(pk in servable for pk in call["holds"])
    seen = call if readable else without_words(call)
    return {name: value for name, value in seen.items() if name not in ("holds", "attributes")}


def without_words(call: dict[str, Any]) -> dict[str, Any]:
    """Its model, tokens, cost and time stay."""
    return call | {"sent": None, "reply": None}


def erased(trace: Spans, deleted: set[int]) -> Spans:
    """Without the words of each call that held a deleted revision."""

    def kept(call: dict[str, Any]) -> dict[str, Any]:
        return call if deleted.isdisjoint(call["holds"]) else without_words(call)

    return [span | {"calls": list(map(kept, span.get("calls", ())))} for span in trace]
