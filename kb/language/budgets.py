"""Limits on tokens and money. The most that a call can come to is set aside before it is sent, and settled after."""

import logging
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import TypeVar

from django.conf import settings
from django.db import Error, connection
from django.db.models import F
from django.utils import timezone

from kb.language.chat_failures import Unavailable
from kb.language.metering import meters
from kb.language.models import DailySpending

T = TypeVar("T")

BYTES_IN_A_TOKEN = 3  # English prose has about four, so the estimate errs high

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reservation:
    day: date | None  # None when no day is counted
    tokens: int
    cost: Decimal


def estimate(text: str) -> int:
    return math.ceil(len(text.encode(errors="replace")) / BYTES_IN_A_TOKEN)


def cost_of(model: str, tokens_in: int, tokens_out: int) -> Decimal:
    own = None if model == settings.KB_CHAT_MODEL else settings.KB_CHAT_FALLBACK_PRICES
    price_in, price_out = own or settings.KB_CHAT_PRICES or (0, 0)
    return Decimal(tokens_in * price_in + tokens_out * price_out) / 1_000_000


def reserve(model: str, tokens_in: int) -> Reservation:
    """Raises Unavailable."""
    tokens, cost = tokens_in + settings.KB_CHAT_REPLY_TOKENS, cost_of(model, tokens_in, settings.KB_CHAT_REPLY_TOKENS)
    for meter in meters():
        if _over(tokens + sum(c.tokens_in + c.tokens_out for c in meter.calls), settings.KB_CHAT_QUESTION_TOKENS):
            raise Unavailable("This question's budget of tokens has no room for the call (KB_CHAT_QUESTION_TOKENS).")
        if _over(cost + sum(call.cost for call in meter.calls), settings.KB_CHAT_QUESTION_COST):
            raise Unavailable("This question's budget of money has no room for the call (KB_CHAT_QUESTION_COST).")
    if settings.KB_CHAT_DAY_TOKENS is None and settings.KB_CHAT_DAY_COST is None:
        return Reservation(None, tokens, cost)
    day = timezone.now().date()
    try:
        _apart(lambda: _set_aside(day, tokens, cost))
    except Error:
        log.exception("The day's use of the chat model cannot be counted")
        raise Unavailable("The day's use of the chat model cannot be counted, so it is not asked.") from None
    return Reservation(day, tokens, cost)


def settle(held: Reservation, tokens: int, cost: Decimal) -> None:
    if held.day is None:
        return
    row = DailySpending.objects.filter(day=held.day)
    try:
        _apart(lambda: row.update(tokens=F("tokens") + (tokens - held.tokens), cost=F("cost") + (cost - held.cost)))
    except Error:
        log.exception("A call to the chat model stays counted at the most that it could have cost")


def _over(amount: Decimal | int, limit: Decimal | int | None) -> bool:
    return limit is not None and amount > limit


def _set_aside(day: date, tokens: int, cost: Decimal) -> None:
    DailySpending.objects.bulk_create([DailySpending(day=day)], ignore_conflicts=True)
    row = room = DailySpending.objects.filter(day=day)
    if settings.KB_CHAT_DAY_TOKENS is not None:
        room = room.filter(tokens__lte=settings.KB_CHAT_DAY_TOKENS - tokens)
    if settings.KB_CHAT_DAY_COST is not None:
        room = room.filter(cost__lte=settings.KB_CHAT_DAY_COST - cost)
    # One statement tests and adds, so two processes cannot both take the last of it.
    if room.update(tokens=F("tokens") + tokens, cost=F("cost") + cost):
        return
    if settings.KB_CHAT_DAY_COST is None or _over(row.get().tokens + tokens, settings.KB_CHAT_DAY_TOKENS):
        raise Unavailable("Today's budget of tokens for the chat model is spent (KB_CHAT_DAY_TOKENS).")
    raise Unavailable("Today's budget of money for the chat model is spent (KB_CHAT_DAY_COST).")


def _apart(work: Callable[[], T]) -> T:
    """On a connection of its own: the caller's transaction would keep the row locked, and may be rolled back."""

    def run() -> T:
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()
