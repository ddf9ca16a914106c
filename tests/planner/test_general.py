"""The chat model answering alone, and all that reads such a reply."""

# ruff: noqa: F811

import pytest

from kb.accounts.models import SENSITIVITIES
from kb.chat.copying import copy_of
from kb.cli.printing import print_reply
from kb.documents.answering import Finding
from kb.language import chat
from kb.planner.general import answer_alone
from kb.planner.models import Receipt
from kb.planner.plan import Candidate, Found, Standing, Step
from kb.planner.reply import GeneralPart, Outcome, Reason, Reply, refusal
from kb.planner.trace import Trace
from kb.planner.understanding import Ask
from kb.quality.cases import Case
from kb.quality.gaps import closing, gathering
from kb.quality.gaps.models import Miss
from kb.quality.judging import Mark, judge
from kb.records.pages.receipts import words_shown
from tests.chat_server import provider, said  # noqa: F401
from tests.content import publish, submitted
from tests.quality.impact.conftest import measured

CAPITAL, PARIS = "What is the capital of France?", "Paris, <b>of course</b>."
NOTHING = Found(Ask(CAPITAL, (CAPITAL,)), CAPITAL, ())


@pytest.fixture
def desk(agent, provider):
    provider.script("GeneralAnswer", said({"answer": PARIS}))
    return publish("agent", "desk", name="Desk", mode="open")


def alone(scope, *everything, reason=Reason.NO_VERIFIED_ANSWER):
    trace = Trace()
    with trace.stage("plan"):
        return answer_alone(scope, CAPITAL, list(everything), refusal(reason, ""), trace)


@pytest.mark.parametrize("mode", ["verified_only", "grounded", "open"])
def test_only_an_open_agent_answers_alone(desk, ask, provider, mode):
    publish("agent", "desk", name="The desk", mode=mode)
    general = {"kind": "general", "verified": False, "text": PARIS, "written_by_model": True}
    assert ask(CAPITAL)["parts"] == [general] * (mode == "open")
    assert len(provider.asked("GeneralAnswer")) == (mode == "open")


def test_any_claim_on_any_part_keeps_the_model_quiet(desk, scope, provider):
    asking = scope()
    for standing in (each for each in Standing if each.blocks):
        claimed = Found(NOTHING.ask, CAPITAL, (Candidate(Step("qa", 1), standing, "key", CAPITAL, ""),))
        assert alone(asking, NOTHING, claimed) is None
    held_back = Finding(None, (), "Another document has more authority.", results=("a near passage",))
    assert alone(asking, Found(NOTHING.ask, CAPITAL, (), held_back)) is None
    for reason in set(Reason) - {Reason.NO_VERIFIED_ANSWER}:
        assert alone(asking, NOTHING, reason=reason) is None
    with chat.metered(allowed=False):
        assert alone(asking, NOTHING) is None
    assert provider.received == []
    assert alone(asking, NOTHING) == Reply(Outcome.ANSWERED, parts=[GeneralPart(text=PARIS)])


def test_refusal_stands_when_the_model_has_nothing_usable(desk, scope, provider):
    for reply in (said({"answer": " "}), said({"answer": "x" * 4001}), said("{"), said(None, refusal="No"), (500, "")):
        provider.script("GeneralAnswer", reply)
        assert alone(scope(), NOTHING) is None
    assert len(provider.received) == 5


def test_hidden_item_changes_neither_reply_nor_request(desk, ask, outsider, provider):
    def seen():
        provider.received.clear()
        reply = ask(CAPITAL, user=outsider)
        return reply | {"id": "", "conversation": ""}, [each["body"] for each in provider.received]

    before = seen()
    publish("qa", "capital", questions=[CAPITAL], answer="Secret.", groups=["sales"])
    assert seen() == before
    assert before[0]["parts"][0]["kind"] == "general"


def test_general_answer_is_labelled_and_stays_a_gap(desk, ask, scope, client, asker, capsys):
    reply = ask(CAPITAL)
    client.force_login(asker)
    page = client.get(f"/agents/desk/conversations/{reply['conversation']}/").text
    print_reply(reply)
    for shown in (page, capsys.readouterr().out, copy_of(reply["parts"][0], scope().agent)):
        assert "Unverified general answer" in shown
    assert "<b>of course" not in page
    assert (Receipt.objects.get().layers, Receipt.objects.get().revisions) == (["general"], [])
    assert words_shown(reply) == f"Written by a model alone, not verified: {PARIS}"
    assert judge(Case(question=CAPITAL, user="asker", expect=[]), reply) == Mark.DECLINED

    gathering.gather(gathering.waiting(), seconds=60)
    closing.close_answered(seconds=60)
    assert (Miss.objects.get().unanswered, Miss.objects.get().state) == (True, Miss.State.OPEN)
    publish("qa", "capital", questions=[CAPITAL], answer="Paris.")
    closing.close_answered(seconds=60)
    assert Miss.objects.get().state == Miss.State.ANSWERED


def test_preview_counts_a_general_answer_as_no_answer(desk, ask):
    ask(CAPITAL)
    revision = submitted("qa", "capital", questions=[CAPITAL], answer="Paris.", joins=["desk"])
    (change,) = measured(revision).changes
    assert (change.before.reason, change.before.given) == ("no_verified_answer", [])
    assert [each.revision for each in change.after.given] == [revision.pk]


def test_follow_up_carries_no_approved_words_past_the_ceiling(desk, ask, provider, settings):
    settings.KB_CHAT_SENSITIVITY = SENSITIVITIES.index("public")
    approved = "What is the staff discount on the TR-10?"
    publish("qa", "discount", questions=[approved], answer="Half.")
    assert ask(approved, "What about for contractors in Peru?")["reason"] == "no_verified_answer"
    assert provider.received == []
    assert ask(approved, CAPITAL)["parts"][0]["text"] == PARIS


def test_receipt_of_a_general_answer_is_as_restricted_as_its_prompt(desk, ask, provider):
    provider.script("Rewriting", said({"questions": []}))
    approved = "What is the staff discount on the TR-10?"
    discount = publish("qa", "discount", questions=[approved], answer="Half.", groups=["sales"])
    assert ask(approved, CAPITAL)["parts"][0]["kind"] == "general"
    assert discount.pk in Receipt.objects.get(layers=["general"]).mentions
