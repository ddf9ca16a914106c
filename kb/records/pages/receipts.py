"""An auditor's pages of receipts. Of a hidden one they show who asked and when, and nothing that was said."""

import uuid
from collections.abc import Collection, Iterator
from datetime import UTC
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_safe

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Role, User
from kb.planner.models import Receipt
from kb.planner.receipts import digest, hashed_fields
from kb.planner.reply import GENERAL
from kb.records import verifying
from kb.records.exporting import Row, download
from kb.records.keeping import agents_seen_by
from kb.records.pages.paging import BATCH, bad_filters, batches, filters_used, page_of
from kb.records.searching import OUTCOMES, ReceiptFilters, receipts_for
from kb.review.models import Revision

COLUMNS = (
    *("id", "at", "asker", "agent", "hidden", "outcome", "reason", "question", "shown"),
    *("items", "approved_by", "sql", "values", "attributes", "rows", "conversation", "hash"),
)


@role_required(Role.AUDITOR)
@require_safe
def receipts(request: SignedIn) -> HttpResponse:
    filters = ReceiptFilters(request.GET, request.user)
    page = page_of(request, filters.receipts().defer("reply"))
    agents = _agent_names(request.user)
    rows = [(each, agents.get(each.agent_id), OUTCOMES.get(each.outcome)) for each in page]
    context = {"section": "audit", "filters": filters, "page": page, "rows": rows}
    return render(request, "records/receipts.html", context)


@role_required(Role.AUDITOR)
@require_safe
def receipt(request: SignedIn, receipt_id: uuid.UUID) -> HttpResponse:
    found: Any = receipts_for(request.user).filter(pk=receipt_id).first()
    if found is None:
        left = get_object_or_404(verifying.links_of([receipt_id]))
        return render(request, "records/gone.html", {"section": "audit", "link": left}, status=410)
    link, sound = verifying.link_of(found)
    context = {
        "section": "audit",
        "receipt": found,
        "link": link,
        "sound": sound,
        "outcome": OUTCOMES.get(found.outcome),
        "agent": _agent_names(request.user).get(found.agent_id),
    }
    if not found.hidden:
        context["revisions"] = _revisions(found.mentions)
    return render(request, "records/receipt.html", context)


@role_required(Role.AUDITOR)
@require_GET
def export(request: SignedIn, suffix: str) -> HttpResponseBase:
    filters = ReceiptFilters(request.GET, request.user)
    if not filters.is_valid():
        return bad_filters(filters)
    found = filters.receipts().filter(at__lte=timezone.now()).reverse()
    rows = _rows(found, request.user, flat=suffix == "csv")
    used = filters_used(filters)
    return download("receipts", suffix, rows, COLUMNS, actor=request.user, rows=found.count(), filters=used)


def _labelled(part: dict[str, Any]) -> str:
    origin = "alone" if part["kind"] == GENERAL else "from a document"
    return (
        f"Written by a model {origin}, not verified: {part['text']}" if part.get("written_by_model") else part["text"]
    )


def words_shown(reply: dict[str, Any]) -> str:
    said = [reply["message"], *map(_labelled, reply["parts"])]
    said += [each["quote"] for part in reply["parts"] for each in part.get("conflicts", ())]
    said += [option["question"] for option in reply["options"]]
    said += [each["quote"] for each in reply.get("search_results", ())]
    return "\n\n".join(filter(None, said))


def _agent_names(viewer: User) -> dict[int, str]:
    return dict(agents_seen_by(viewer).values_list("item", "title"))


def _rows(found: QuerySet[Any], viewer: User, *, flat: bool) -> Iterator[Row]:
    agents = _agent_names(viewer)
    for batch in batches(found.iterator(BATCH)):
        named = _revisions({pk for each in batch if not each.hidden for pk in each.mentions})
        described = {revision.pk: _described(revision) for revision in named}
        for each in batch:
            row = {
                "id": str(each.pk),
                "at": each.at.astimezone(UTC).isoformat(),
                "asker": each.asker.username,
                "agent": each.agent.key if each.agent_id in agents else None,
                "hidden": each.hidden,
                "outcome": each.outcome,
            }
            if not each.hidden:
                row |= hashed_fields(each) | {"hash": digest(each)}
                row["rested_on"] = [described[pk] for pk in each.mentions if pk in described]
                row |= _flattened(each, row["rested_on"]) if flat else {}
            yield row


def _revisions(ids: Collection[int]) -> QuerySet[Revision]:
    named = Revision.objects.filter(pk__in=ids).select_related("item").defer("content")
    return named.prefetch_related("approvals__by").order_by("item__kind", "title")


def _described(revision: Revision) -> Row:
    approvals = revision.approvals.all()
    return {
        "revision_id": revision.pk,
        "kind": revision.item.kind,
        "key": revision.item.key,
        "revision": revision.number,
        "content_hash": revision.content_hash,
        "approved_by": sorted(each.by.username for each in approvals),
        "self_approved": any(each.own for each in approvals),
    }


def _flattened(receipt: Receipt, rested_on: list[Row]) -> Row:
    """`items` and `approved_by` have a line for each revision that was given."""
    given = [each for each in rested_on if each["revision_id"] in receipt.revisions]
    queries = [part for part in receipt.reply["parts"] if "sql" in part]
    return {
        "shown": words_shown(receipt.reply),
        "items": "\n".join(f"{each['kind']} {each['key']}, revision {each['revision']}" for each in given),
        "approved_by": "\n".join(map(_approvers, given)),
        "sql": "\n\n".join(part["sql"] for part in queries),
        "values": [part["parameters"] for part in queries],
        "rows": [[part["columns"], *part["rows"]] for part in queries],
    }


def _approvers(revision: Row) -> str:
    names = " and ".join(revision["approved_by"]) or "Reviewed elsewhere"
    return f"{names} (self-approved)" if revision["self_approved"] else names
