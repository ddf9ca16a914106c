from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from kb.language import breaker, chat, chat_attempts
from kb.language.chat_requests import retry_after
from tests.chat_server import DROP, HANG, provider, said  # noqa: F401
from tests.language.test_chat import Count, count, server  # noqa: F401

# ruff: noqa: F811

THREE = said({"n": 3})


@pytest.fixture
def pauses(monkeypatch, settings, server):
    settings.KB_CHAT_RETRIES = 2
    taken = []
    monkeypatch.setattr(chat_attempts, "sleep", taken.append)
    return taken


def models(server):
    return [each["body"]["model"] for each in server.received]


def test_retries_back_off_and_each_is_on_the_meter(server, pauses):
    server.replies += [(503, ""), DROP, THREE]
    with chat.metered() as meter:
        assert count().value.n == 3
    assert 0.375 <= pauses[0] <= 0.5 and 0.75 <= pauses[1] <= 1
    assert [(bool(call.error), call.tokens_in) for call in meter.calls] == [(True, 0), (True, 0), (False, 30)]
    assert meter.calls[-1].sent == server.received[-1]["body"]["messages"]


def test_retry_after_is_waited_for_in_seconds_or_until_a_date(server, pauses):
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    server.replies += [(429, "", {"Retry-After": "7"}), (503, "", {"Retry-After": date}), THREE]
    assert count().value.n == 3
    assert pauses[0] == 7 and 8 < pauses[1] <= 100
    headers = ["", "soon", "-1", "nan", "Sun, 06 Nov 99999 08:49:37 GMT", "Sun Nov  6 08:49:37 1994"]
    assert [retry_after(header) for header in headers] == [None, None, None, None, None, 0]


def test_a_wait_past_the_deadline_goes_to_the_fallback_and_is_kept_by_later_questions(server, pauses, settings):
    settings.KB_CHAT_FALLBACK_MODEL = "spare"
    server.script(Count, (429, "", {"Retry-After": "600"}), THREE)
    with chat.metered():
        assert count().model == count().model == "spare"
    assert (pauses, models(server)) == ([], ["test-model", "spare", "spare"])


def test_only_what_may_pass_is_tried_again(server, pauses, settings):
    settings.KB_CHAT_FALLBACK_MODEL = "spare"
    server.replies += [(404, ""), (500, ""), (500, ""), (500, ""), said("No.")]
    with pytest.raises(chat.Unavailable, match=r"404.*fallback model failed too.*500"):
        count()
    with pytest.raises(chat.Unreadable):
        count()
    assert models(server) == ["test-model", "spare", "spare", "spare", "test-model"]


def test_a_hang_leaves_time_for_the_fallback_and_uses_up_the_question(server, pauses, settings):
    settings.KB_CHAT_FALLBACK_MODEL, settings.KB_CHAT_QUESTION_SECONDS = "spare", 1
    server.script(Count, HANG)
    with chat.metered() as meter:
        with pytest.raises(chat.Unavailable, match="did not answer within"):
            count()
        tried = list(meter.calls)
        with pytest.raises(chat.Unavailable, match="KB_CHAT_QUESTION_SECONDS"):
            count()
    assert meter.calls == tried and pauses == []
    assert tried[0].model == "test-model" and "0.5 seconds" in tried[0].error


def test_the_breaker_opens_lets_one_try_through_and_closes(server, monkeypatch):
    now = [0]
    monkeypatch.setattr(breaker, "monotonic", lambda: now[0])

    def failure():
        with pytest.raises(chat.Unavailable) as raised:
            count()
        return "rests" if "has been failing" in str(raised.value) else "fails"

    server.script(Count, (400, ""))
    assert [failure() for _ in range(4)] == ["fails"] * 4
    server.script(Count, (500, ""))
    server.received.clear()
    assert [failure() for _ in range(4)] == ["fails", "fails", "fails", "rests"]
    now[0] += 31
    assert [failure(), failure()] == ["fails", "rests"]
    assert len(server.received) == 4
    now[0] += 31
    server.script(Count, THREE)
    assert count().value.n == count().value.n == 3


def test_a_ban_on_outside_models_cannot_be_lifted_from_inside(server):
    with chat.metered(allowed=False), chat.metered():
        assert not chat.enabled()
        with pytest.raises(chat.Unavailable, match="not allowed"):
            count()
    assert chat.enabled() and server.received == []
