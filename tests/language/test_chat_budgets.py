from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import transaction
from django.utils import timezone

from kb.language import budgets, chat
from kb.language.models import DailySpending
from tests.chat_server import provider, said  # noqa: F401
from tests.language.test_chat import Count, count, server  # noqa: F401

# ruff: noqa: F811

DEAR = said({"n": 3}, usage={"prompt_tokens": 5000, "completion_tokens": 1000})


@pytest.fixture(autouse=True)
def prices(settings):
    settings.KB_CHAT_PRICES, settings.KB_CHAT_REPLY_TOKENS = (Decimal(2), Decimal(10)), 1000


@pytest.fixture
def days(db, server, settings):
    """The count is committed apart from the test's transaction, so it is removed apart from it too."""
    settings.KB_CHAT_DAY_TOKENS = 1_000_000
    yield DailySpending.objects
    budgets._apart(DailySpending.objects.all().delete)


@pytest.mark.parametrize(("name", "limit"), [("TOKENS", 12_500), ("COST", Decimal("0.045"))])
def test_a_question_stops_before_its_budget_and_the_next_starts_afresh(server, settings, name, limit):
    setattr(settings, f"KB_CHAT_QUESTION_{name}", limit)
    server.script(Count, DEAR)
    with chat.metered() as meter, pytest.raises(chat.Unavailable, match=f"KB_CHAT_QUESTION_{name}"):
        for _ in range(3):
            count()
    assert [call.cost for call in meter.calls] == [Decimal("0.02")] * 2
    assert len(server.received) == 2
    with chat.metered():
        assert count().tokens == 6000


@pytest.mark.parametrize(("name", "limit"), [("TOKENS", 12_500), ("COST", Decimal("0.045"))])
def test_a_day_stops_before_its_budget_whatever_is_rolled_back(server, settings, days, monkeypatch, name, limit):
    setattr(settings, f"KB_CHAT_DAY_{name}", limit)
    server.script(Count, (500, ""), DEAR)
    with pytest.raises(chat.Unavailable, match="500"):
        count()
    with pytest.raises(chat.Unavailable, match=f"KB_CHAT_DAY_{name}"), transaction.atomic():
        for _ in range(3):
            count()
    assert list(days.values_list("tokens", "cost")) == [(12_000, Decimal("0.04"))]
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert count().value.n == 3


def test_callers_at_once_cannot_share_the_last_of_the_day(days, settings):
    settings.KB_CHAT_DAY_TOKENS = 5500
    with ThreadPoolExecutor(12) as threads:
        tries = [threads.submit(budgets.reserve, "test-model", 100) for _ in range(12)]
    assert sum(each.exception() is None for each in tries) == 5
    assert days.get().tokens == 5500


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0, "completion_tokens": 0}, {"prompt_tokens": -9}, "many"])
def test_what_a_server_does_not_count_is_estimated(server, days, usage):
    server.replies.append(said({"n": 3}, usage=usage))
    with chat.metered() as meter:
        count()
    [call] = meter.calls
    assert (call.estimated, call.tokens_out) == (True, 3)
    assert call.tokens_in >= len(call.sent[0]["content"]) / 3
    assert list(days.values_list("tokens", "cost")) == [(call.tokens_in + 3, call.cost)]


def test_the_fallback_has_its_own_prices(server, settings):
    settings.KB_CHAT_FALLBACK_MODEL, settings.KB_CHAT_FALLBACK_PRICES = "spare", (Decimal(1), Decimal(1))
    server.replies += [(500, ""), DEAR]
    with chat.metered() as meter:
        count()
    assert [(call.model, call.cost) for call in meter.calls] == [("test-model", 0), ("spare", Decimal("0.006"))]
