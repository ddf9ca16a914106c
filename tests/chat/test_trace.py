"""Calls to the chat model in the trace and the receipt, and progress while a question waits."""

# ruff: noqa: F811

import re
from decimal import Decimal

import pytest

from kb.accounts.models import User
from kb.audit.models import AnswerEvent
from kb.chat import progress, views
from kb.chat.waterfall import waterfall
from kb.language import chat
from kb.planner import conversations, kept_calls, receipts
from kb.planner.general import PROMPT, GeneralAnswer
from kb.planner.models import Receipt, Turn
from kb.planner.plan import Memory
from kb.planner.reply import Reason, refusal
from kb.planner.trace import Trace
from tests.chat_server import provider, said  # noqa: F401
from tests.content import publish
from tests.review.console.pages import as_user

HOURS = {"questions": ["When is the workshop open?"], "answer": "Nine to five."}
TICKET = "0123456789abcdef" * 2


def turn_with_calls(scope, provider, held):
    provider.replies += [(500, "down"), said({"answer": "<b>zebra</b>"})]
    trace = Trace()
    with trace.metering(scope):
        with trace.stage("plan"), pytest.raises(chat.Unavailable):
            chat.ask(PROMPT, "first", GeneralAnswer)
        with trace.stage("check"):
            trace.note("Weighed.", held.pk)
            chat.ask(PROMPT, "okapi, for ann@example.com", GeneralAnswer)
    return conversations.store(scope, None, "Well?", refusal(Reason.PLAN_REJECTED, "No."), trace, Memory())


def test_each_call_is_shown_under_its_stage_and_its_cost_is_in_the_receipt(scope, asker, provider, settings):
    settings.KB_CHAT_PRICES = (Decimal("2.55"), Decimal(10))
    held = publish("qa", "hours", **HOURS)
    turn = turn_with_calls(scope(), provider, held)
    assert [[bool(call["error"]) for call in span["calls"]] for span in turn.trace] == [[True], [False]]
    assert turn.trace[1]["calls"][0]["sent"] == provider.received[-1]["body"]["messages"]
    page = as_user(asker).get(f"/agents/desk/traces/{turn.pk}/").text
    for words in ("okapi", "&lt;b&gt;zebra", "30 tokens in, 12 out · cost 0.0001965", "Failed", "2 calls"):
        assert words in page
    assert "ann@example.com" not in page
    assert len(re.findall(r'<rect x="[\d.]+%" width="[\d.]+%"', page)) == 4
    receipt = Receipt.objects.get(cost=Decimal("0.000196"))
    assert AnswerEvent.objects.get().details["receipt_hash"] == receipts.digest(receipt)


@pytest.mark.parametrize("change", ["item", "attributes"])
def test_an_old_trace_hides_a_call_that_held_what_the_asker_may_no_longer_see(scope, asker, person, provider, change):
    held = publish("qa", "hours", **HOURS)
    turn = turn_with_calls(scope(), provider, held)
    if change == "item":
        person("director", groups=["board"])
        publish("qa", "hours", **HOURS, groups=["board"])
    else:
        User.objects.filter(pk=asker.pk).update(attributes={"states": ["NSW"]})
    response = as_user(asker).get(f"/agents/desk/traces/{turn.pk}/")
    assert "30 tokens in" in response.text
    assert not re.search("okapi|zebra", response.text + str(response.context["shown"].trace))


def test_an_agent_that_forbids_outside_models_sends_nothing(agent, ask, provider):
    provider.script("GeneralAnswer", said({"answer": "Paris."}))
    publish("agent", "desk", name="Desk", mode="open", outside_models=False)
    assert ask("What is the capital of France?")["reason"] == "no_verified_answer"
    assert provider.received == []
    publish("agent", "desk", name="Desk", mode="open")
    assert [part["text"] for part in ask("What is the capital of France?")["parts"]] == ["Paris."]
    assert sum(len(span["calls"]) for span in Turn.objects.last().trace) == len(provider.received)


def test_bars_share_one_axis_and_stay_inside_it():
    spans = [{"stage": "a", "milliseconds": time, "notes": []} for time in (25, 75, 0)]
    bars = [(stage["bar"].x, stage["bar"].width) for stage in waterfall(spans).stages]
    assert bars == [("0.00%", "25.00%"), ("25.00%", "75.00%"), ("99.40%", "0.60%")]
    assert waterfall(spans[2:]).milliseconds == waterfall([]).milliseconds == 0


def test_only_the_asker_is_told_each_stage_and_only_while_it_lasts(agent, asker, outsider, monkeypatch, settings):
    publish("qa", "hours", **HOURS)
    mine, theirs, told, answer = as_user(asker), as_user(outsider), [], views.answer

    def poll(client):
        return client.get("/agents/desk/progress/", {"ticket": TICKET}).json()["stage"]

    def watched(*given, on_stage, **options):
        def reached(stage):
            on_stage(stage)
            told.append((poll(mine), poll(theirs)))

        return answer(*given, on_stage=reached, **options)

    def asked():
        headers = {"HX-Request": "true", "X-Ticket": TICKET}
        return mine.post("/agents/desk/", {"question": HOURS["questions"][0]}, headers=headers).text

    monkeypatch.setattr(views, "answer", watched)
    assert "Nine to five." in asked()
    assert told == [(words, "") for words in progress.STAGES.values()]
    assert poll(mine) == ""

    settings.CELERY_BROKER_URL = f"redis+socket://{settings.KB_HOME}/none.sock"
    assert "Nine to five." in asked()
    assert told[-1] == ("", "")


def test_a_call_holds_what_its_items_rest_on(scope, asker, provider):
    step = publish("qa", "hours", **HOURS)
    tour = publish("workflow", "tour", questions=["Run the tour"], steps=[{"kind": "qa", "key": "hours"}])
    assert turn_with_calls(scope(), provider, tour).trace[1]["calls"][0]["holds"] == [step.pk, tour.pk]


def test_erasing_takes_the_words_of_the_calls_that_held_a_revision(scope, provider):
    held = publish("qa", "hours", **HOURS)
    trace = turn_with_calls(scope(), provider, held).trace
    assert kept_calls.erased(trace, {held.pk + 1}) == trace
    assert not re.search("okapi|zebra", str(kept_calls.erased(trace, {held.pk})))
