"""Every way in which a conversation, a trace or a receipt loses anything. Each says so in the chain of changes."""

import uuid
from collections.abc import Callable
from itertools import islice
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Model, Q, QuerySet

from kb.accounts.models import User
from kb.audit.chain import Detail, lock, record
from kb.audit.models import AnswerEvent, Happening
from kb.planner import erasing as quotes
from kb.planner.conversations import title_from
from kb.planner.models import Conversation, Receipt, Turn
from kb.planner.receipts import digest
from kb.records import keeping
from kb.records.models import OwedErasure, Retention
from kb.records.verifying import links_of

BATCH = 500

M = TypeVar("M", bound=Model)


def delete_own(*, actor: User, conversation_id: uuid.UUID | None = None) -> tuple[int, int]:
    """Deletes one of the actor's conversations, or all, with the receipts. Gives how many questions went and stay."""
    which = Q(conversation_id=conversation_id) if conversation_id else Q()
    turns, receipts = Turn.objects.filter(which, conversation__asker=actor), Receipt.objects.filter(which, asker=actor)
    asked = turns.order_by().values("pk").union(receipts.values("pk"))
    before = asked.count()
    _erase(turns, _delete_turns, actor, "request")
    _erase(receipts, _delete_receipts, actor, "request")
    kept = asked.all().count()
    return max(before - kept, 0), kept


def apply_retention() -> None:
    retention, operator = Retention.current(), User.objects.operator()

    def older(days: int) -> QuerySet[Turn]:
        return Turn.objects.filter(asked_at__lte=keeping.days_ago(days))

    if retention.conversation_days:
        _erase(older(retention.conversation_days), _delete_turns, operator, "retention", retention)
    if retention.trace_days:
        _erase(older(retention.trace_days).exclude(trace=[]), _delete_traces, operator, "retention", retention)
    if retention.receipt_days:
        receipts = Receipt.objects.filter(at__lte=keeping.days_ago(retention.receipt_days))
        _erase(receipts, _delete_receipts, operator, "retention", retention)
    _settle_owed()


def erase_quotes(revision_ids: list[int]) -> None:
    """Runs as a document is deleted. What is protected now, or is being answered now, loses its quotes later."""
    keeping.forbid_deleting_under_hold(revision_ids)
    OwedErasure.objects.create(revisions=revision_ids)
    _erase_quotes(revision_ids)


def _settle_owed() -> None:
    owed = list(OwedErasure.objects.all())
    if not (ids := [pk for each in owed for pk in each.revisions]):
        return
    _erase_quotes(ids)
    if not (quotes.turns_quoting(ids).exists() or quotes.receipts_quoting(ids).exists()):
        # An answer that was under way at the deletion has long been stored by then.
        OwedErasure.objects.filter(pk__in=[each.pk for each in owed], at__lte=keeping.days_ago(1)).delete()


def _erase_quotes(revision_ids: list[int]) -> None:
    deleted, operator = set(revision_ids), User.objects.operator()

    def from_turns(turns: QuerySet[Turn]) -> dict[str, Detail]:
        for turn in (found := list(turns)):
            quotes.erase_from_turn(turn, deleted)
        return {"turns": len(found)}

    def from_receipts(receipts: QuerySet[Receipt]) -> dict[str, Detail]:
        # The old hash ties each new one to what the chain knew, so erasing cannot make an altered receipt sound.
        links, changes = _links(receipts), []
        for receipt in receipts:
            before = digest(receipt)
            receipt.reply = quotes.without_quotes(receipt.reply, deleted)
            receipt.save(update_fields=["reply"])
            if link := links.get(str(receipt.pk)):
                changes.append(f"{link.number}:{before}:{digest(receipt)}")
        return {"redacted": changes}

    _erase(quotes.turns_quoting(revision_ids), from_turns, operator, "document")
    _erase(quotes.receipts_quoting(revision_ids), from_receipts, operator, "document")


def _erase(
    rows: QuerySet[M],
    step: Callable[[QuerySet[M]], dict[str, Detail]],
    actor: User,
    cause: str,
    retention: Retention | None = None,
) -> None:
    """`step` erases from a batch and gives the event's details. It stops if `retention` is no longer in force.

    Each batch has a transaction of its own, so that other changes get their turn.
    """

    def unprotected() -> QuerySet[M]:
        protection = keeping.protection()
        return rows.exclude(protection.turns if rows.model is Turn else protection.receipts)

    due = unprotected().order_by().values_list("pk", flat=True).iterator()
    while ids := list(islice(due, BATCH)):
        with transaction.atomic():
            lock()
            if retention and _periods(retention) != _periods(Retention.current()):
                return
            # A hold may have been placed since these were chosen.
            if ids := list(unprotected().filter(pk__in=ids).values_list("pk", flat=True)):
                details = step(rows.model._default_manager.filter(pk__in=ids))
                record(Happening.ERASED, actor=actor, subject=actor, cause=cause, **details)


def _periods(retention: Retention) -> tuple[Any, ...]:
    return retention.conversation_days, retention.trace_days, retention.receipt_days


def _delete_turns(turns: QuerySet[Turn]) -> dict[str, Detail]:
    # Locked, so that a turn being added either counts here or starts a new conversation.
    touched = Conversation.objects.filter(pk__in=turns.values("conversation")).select_for_update()
    ids = list(touched.values_list("pk", flat=True))
    count = turns.only("pk").delete()[1].get(Turn._meta.label, 0)
    Conversation.objects.filter(pk__in=ids, turns=None).delete()
    # A title is the first question's words.
    first = (
        Turn.objects.filter(conversation__in=ids).order_by("conversation_id", "asked_at").distinct("conversation_id")
    )
    titles = first.values_list("conversation_id", "question")
    Conversation.objects.bulk_update([Conversation(pk=pk, title=title_from(words)) for pk, words in titles], ["title"])
    return {"turns": count}


def _delete_traces(turns: QuerySet[Turn]) -> dict[str, Detail]:
    return {"traces": turns.update(trace=[])}


def _delete_receipts(receipts: QuerySet[Receipt]) -> dict[str, Detail]:
    numbers = sorted(link.number for link in _links(receipts).values())
    receipts.only("pk").delete()
    return {"receipts": numbers}


def _links(receipts: QuerySet[Receipt]) -> dict[str, AnswerEvent]:
    return {link.subject_id: link for link in links_of(receipts.values_list("pk", flat=True))}
