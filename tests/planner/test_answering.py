import json
from pathlib import Path

import pytest

from kb.planner.models import Turn
from kb.review import publishing
from tests.content import draft, publish, submitted
from tests.shop import GUIDE, WARRANTY, keys, offered, publish_document

pytestmark = pytest.mark.usefixtures("shop")
CHAIN = "How often should I oil the chain?"


def everything_shown(reply):
    return json.dumps([reply, Turn.objects.get(pk=reply["id"]).trace])


def test_approved_text_is_returned_byte_for_byte_and_beats_a_document(ask):
    (part,) = ask("what is the warranty on the tr-10")["parts"]
    assert (part["kind"], part["text"], part["verified"], part["revision"]) == ("qa", WARRANTY, True, 1)


def test_badge_names_the_approver_and_the_source(ask, author, reviewer):
    evidence = {"document": "guide", "quote": "every 200 kilometres"}
    revision = submitted("qa", "oil", by=author, joins=["desk"], questions=[CHAIN], answer="Often.", evidence=evidence)
    publishing.approve(revision, actor=reviewer, seen_hash=revision.content_hash)
    (part,) = ask(CHAIN)["parts"]
    assert (part["approved_by"], part["source"]["title"]) == (["reviewer"], "Care guide")


def test_source_that_the_asker_may_not_read_is_not_named(ask):
    publish_document("memo", "Spokes cost us 12 cents.", title="Secret memo", groups=["finance"])
    evidence = {"document": "memo", "quote": "12 cents"}
    publish("qa", "spokes", questions=["Are spokes cheap?"], answer="Yes.", evidence=evidence)
    reply = ask("Are spokes cheap?")
    assert keys(reply) == ["spokes"]
    assert "memo" not in everything_shown(reply).replace("memory", "")


def test_two_layers_answer_one_message_in_the_order_asked(ask):
    reply = ask("What is the warranty on the TR-10, and how many did we ship to NSW last month?")
    assert keys(reply) == ["warranty-10", "shipped"]
    assert reply["parts"][1]["rows"] == [[4]]


def test_three_layers_answer_one_message(ask):
    reply = ask(f"{CHAIN} How many units did we ship last month? When is the workshop open?")
    assert keys(reply) == ["documents", "shipped", "hours"]
    (citation,) = reply["parts"][0]["citations"]
    assert (citation["document"], citation["section"]) == ("guide", "Chains")
    assert "200 kilometres" in citation["quote"]
    assert reply["parts"][1]["rows"] == [[16]]  # the asker may not see Queensland


def test_more_than_three_steps_are_refused(ask):
    reply = ask(f"{CHAIN} When is the workshop open? How much does the TR-10 weigh? What is the warranty on the TR-20?")
    assert (reply["outcome"], reply["reason"], reply["parts"]) == ("refused", "too_many_steps", [])


def test_half_an_answer_is_offered_and_not_given(ask):
    reply = ask("When is the workshop open, and do you rent out kayaks?")
    assert (reply["outcome"], reply["reason"], reply["parts"]) == ("clarify", "partly_covered", [])
    assert offered(reply)[0] == "hours"
    assert "no verified answer to “do you rent out kayaks?”" in reply["message"]


@pytest.mark.parametrize("question", ["What is the warranty on the TR-30?", "How much do two TR-20 weigh?"])
def test_another_code_is_not_answered(ask, question):
    assert ask(question)["parts"] == []


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("", "empty_question"),
        (" \n\u200b", "empty_question"),
        ("x" * 5001, "question_too_long"),
        ("Who painted the Mona Lisa?", "no_verified_answer"),
        ("a\x00b \ud800", "no_verified_answer"),
        ("?!", "no_verified_answer"),
    ],
    ids=["empty", "blank", "long", "unrelated", "unstorable", "marks"],
)
def test_refusal_has_a_reason_and_a_message(ask, question, reason):
    reply = ask(question)
    assert (reply["outcome"], reply["reason"], reply["parts"], reply["options"]) == ("refused", reason, [], [])
    assert reply["message"]


def test_missing_value_is_asked_for_and_the_next_message_completes_the_plan(ask):
    assert ask("How many units did we ship to Victoria?")["reason"] == "missing_value"
    assert ask("How many units did we ship to Victoria?", "February")["parts"][0]["rows"] == [[9]]


def test_follow_up_keeps_the_values_that_it_does_not_mention(ask):
    assert ask("How many units did we ship to Victoria last month?", "And NSW?")["parts"][0]["rows"] == [[7]]


def test_restricted_item_behaves_as_if_it_did_not_exist(ask, outsider):
    assert keys(ask("What is our margin on helmets?")) == ["margin"]
    for reply in (
        ask("What is the margin we make on a helmet?", user=outsider),
        ask("x", user=outsider, pick=("qa", "margin")),
    ):
        assert reply["parts"] == []
        assert not [secret for secret in ("41 percent", "our margin", '"margin"') if secret in everything_shown(reply)]


def test_unpublished_and_expired_revisions_are_never_hinted_at(ask, author, reviewer):
    about = {"questions": ["Do you sell zeppelins?"], "answer": "Airships galore."}
    draft("qa", "drafted", by=author, joins=["desk"], **about)
    submitted("qa", "waiting", by=author, joins=["desk"], **about)
    rejected = submitted("qa", "rejected", by=author, joins=["desk"], **about)
    publishing.reject(rejected, actor=reviewer, seen_hash=rejected.content_hash, reason="No.")
    publishing.retire(publish("qa", "retired", **about), actor=reviewer, reason="Gone.")
    publish("qa", "expired", **about, valid_until="2026-01-01")
    reply = ask("do you sell zeppelins")
    assert reply["outcome"] == "refused"
    assert not [word for word in ("Do you sell", "Airships") if word in everything_shown(reply)]


def test_verified_only_agent_does_not_quote_documents(ask, agent):
    assert keys(ask(CHAIN)) == ["documents"]
    publish("agent", "desk", **agent.item.live().content | {"mode": "verified_only"})
    assert ask(CHAIN)["parts"] == []


def test_suspended_item_keeps_documents_from_answering_until_it_is_retired(ask, reviewer):
    evidence = {"document": "guide", "quote": "every 200 kilometres"}
    item = publish("qa", "oil", questions=[CHAIN], answer="Every 200 km.", evidence=evidence)
    publish_document("guide", GUIDE + "\nRide safely.\n")
    assert keys(ask(CHAIN)) == ["oil"]
    publish_document("guide", GUIDE.replace("200", "300"))
    assert ask(CHAIN)["reason"] == "suspended"
    publishing.retire(item, actor=reviewer, reason="Outdated.")
    assert "300 kilometres" in ask(CHAIN)["parts"][0]["text"]


def test_source_that_is_down_refuses_the_whole_question(ask, settings):
    (Path(settings.KB_SQLITE_FOLDER) / "shop.sqlite").unlink()
    reply = ask("When is the workshop open? How many units did we ship last month?")
    assert (reply["reason"], reply["parts"]) == ("source_failed", [])


def test_unexpected_failure_refuses(ask, settings):
    settings.KB_MATCHER = "another/model"
    assert ask("When is the workshop open?")["reason"] == "internal_error"


def test_items_with_the_same_phrasing_are_offered_and_a_pick_settles_it(ask):
    publish("qa", "hours-summer", questions=["When is the workshop open?"], answer="Eight to six.")
    assert sorted(offered(ask("When is the workshop open?"))) == ["hours", "hours-summer"]
    assert keys(ask("When is the workshop open?", pick=("qa", "hours-summer"))) == ["hours-summer"]


def test_trace_has_every_stage_with_its_time(ask):
    trace = Turn.objects.get(pk=ask("When is the workshop open?")["id"]).trace
    assert [span["stage"] for span in trace] == ["screen", "understand", "candidates", "plan", "check", "run"]
    assert sum(span["milliseconds"] for span in trace) > 0
