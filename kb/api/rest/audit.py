"""The audit log and the receipts, in the words that this viewer may read."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Annotated, Any
from uuid import UUID

from django.db import transaction
from django.http import Http404
from pydantic import Field

from kb.accounts.models import Role, TokenScope, User
from kb.api.rest.asking import Answer
from kb.api.rest.operations import Call, operation
from kb.api.rest.paging import Filter, Page, Paging
from kb.api.rest.shapes import Given, cleaned, described_as
from kb.audit.chain import record
from kb.audit.models import Happening, Link
from kb.planner.reply import Outcome
from kb.records import verifying
from kb.records.keeping import OVERSEERS, agents_seen_by
from kb.records.searching import ReceiptFilters, receipts_for
from kb.review.console.audit_log import AuditFilters, matching, sentences_for


class Days(Paging):
    since: Annotated[Filter, described_as(date)] = Field("", description="The first day, in UTC.")
    until: Annotated[Filter, described_as(date)] = Field("", description="The last day, in UTC.")


class EventFilters(Days):
    q: str = Field("", max_length=200, description="A person or an item.")
    happening: Filter = Field(
        "",
        description="`answered` reads the chain of answers. Anything else reads the chain of changes.",
        json_schema_extra={"enum": list(Happening.values)},
    )


class ReceiptSearch(Days):
    q: str = Field("", max_length=200, description="Words asked or shown, or the id of a reply or a conversation.")
    agent: Filter = ""
    asker: Filter = Field("", max_length=150)
    item: Filter = Field("", max_length=200, description="The key or title of an item that the reply names.")
    outcome: Filter = Field("", json_schema_extra={"enum": [each.value for each in Outcome]})


class AuditEvent(Given):
    number: int
    at: datetime
    happening: str
    sentence: str
    note: str
    actor_id: int
    subject_type: str
    subject_id: str
    details: dict[str, Any]
    hash: str


class EventPage(Page[AuditEvent]):
    pass


class ReceiptSummary(Given):
    id: UUID
    at: datetime
    asker: str
    agent: str | None = Field(description="Null if you may not see it.")
    outcome: Outcome
    hidden: bool = Field(description="The reply names something that you may not see, so nothing said is given.")
    question: str | None
    reply: Answer | None


class ReceiptDetail(ReceiptSummary):
    sound: bool = Field(description="It matches its hash in the chain of answers.")


class ReceiptPage(Page[ReceiptSummary]):
    pass


@operation(TokenScope.AUDIT, *OVERSEERS)
def list_events(request: Call, query: EventFilters) -> EventPage:
    """Read the audit log, the latest event first."""
    events = matching(cleaned(AuditFilters(query.filters())), request.user).order_by("-number")
    return EventPage.of(request, query, events, lambda page: _events(page, request.user))


@operation(TokenScope.AUDIT, Role.AUDITOR)
def list_receipts(request: Call, query: ReceiptSearch) -> ReceiptPage:
    """Search the receipts of answers, the latest first. Each page is logged as an export."""
    filters = ReceiptFilters(query.filters(), request.user)
    cleaned(filters)
    found = ReceiptPage.of(request, query, filters.receipts(), lambda page: _receipts(page, request.user))
    with transaction.atomic():
        record(Happening.EXPORTED, actor=request.user, subject=request.user, what="receipts", format="json")
    return found


@operation(TokenScope.AUDIT, Role.AUDITOR)
def get_receipt(request: Call, receipt: UUID) -> ReceiptDetail:
    """Read a receipt, and check it against the chain."""
    if (found := receipts_for(request.user).filter(pk=receipt).first()) is None:
        raise Http404("There is no such receipt, or it has been erased.")
    return ReceiptDetail(**dict(next(_receipts([found], request.user))), sound=verifying.link_of(found)[1])


def _events(page: list[Link], viewer: User) -> Iterator[AuditEvent]:
    for sentence in sentences_for(page, viewer):
        yield AuditEvent.model_validate(vars(sentence.event) | {"sentence": str(sentence), "note": sentence.note})


def _receipts(page: list[Any], viewer: User) -> Iterator[ReceiptSummary]:
    agents = set(agents_seen_by(viewer).values_list("item", flat=True))
    for each in page:
        yield ReceiptSummary(
            id=each.pk,
            at=each.at,
            asker=each.asker.username,
            agent=each.agent.key if each.agent_id in agents else None,
            outcome=each.outcome,
            hidden=each.hidden,
            question=None if each.hidden else each.question,
            reply=None if each.hidden else Answer(id=each.pk, conversation=each.conversation_id, **each.reply),
        )
