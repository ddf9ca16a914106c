import pytest

from kb.planner.answering import rehearse
from kb.planner.models import Turn
from tests.content import publish
from tests.shop import keys, offered

WARRANTY = "What is the warranty on the TR-10?"
CONVERSATIONS = [
    ([WARRANTY, "and the TR-20?"], ["warranty-20"]),
    ([WARRANTY, "ok, same for the tr20 please"], ["warranty-20"]),
    ([WARRANTY, "How much does it weigh?"], ["weight-10"]),
    ([WARRANTY, "Thanks. When is the workshop open?"], ["hours"]),
    (["How much is delivery to York?", "What about Leeds?"], ["leeds"]),
    (["How much is delivery to York?", "leeds?"], ["leeds"]),
    (["What is the warranty on the TR-10 and the TR-20?"], ["warranty-10", "warranty-20"]),
    (["What is the warranty on the TR-10, and how much does it weigh?"], ["warranty-10", "weight-10"]),
    (["How much is delivery to York and to Leeds?"], ["york", "leeds"]),
    ([WARRANTY, "and the TR-30?"], []),
    (["How much is delivery to York?", "And Hull?"], []),
    (["How much is delivery to York?", "And back the other way?"], []),
    (["What is the warranty on the TR-20?", "How much does it weigh?"], []),
    (["How much is delivery to York and Hull?"], []),
]


def test_follow_ups_and_double_questions(shop, ask):
    for town in ("York", "Leeds"):
        publish("qa", town.lower(), questions=[f"How much is delivery to {town}?"], answer="$20.")
    assert [(messages, keys(ask(*messages))) for messages, _ in CONVERSATIONS] == CONVERSATIONS


def test_covered_half_of_shared_words_is_named_and_offered(shop, ask):
    reply = ask("How much do the TR-10 and the TR-20 weigh?")
    assert (reply["reason"], offered(reply)[0]) == ("partly_covered", "weight-10")
    assert "no verified answer to “How much do the TR-20 weigh?”" in reply["message"]


@pytest.mark.usefixtures("shop")
def test_glossary_reaches_answers_and_templates(ask, agent):
    questions = ["How much does the Roadster weigh?", "How many Roadster did we ship to Victoria last month?"]
    assert [ask(question)["parts"] for question in questions] == [[], []]
    publish("agent", "desk", **agent.item.live().content | {"glossary": {"TR-10": ["Roadster"]}})
    assert [keys(ask(question)) for question in questions] == [["weight-10"], ["shipped"]]


def test_counter_example_of_a_template_holds_for_other_values(shop, ask):
    assert keys(ask("Units to NSW last month")) == ["shipped"]
    publish("sql", "shipped", **shop["shipped"].content | {"not_questions": ["Units to Victoria in January"]})
    assert keys(ask("Units to NSW last month")) == []
    assert keys(ask("How many units did we ship to NSW last month?")) == ["shipped"]


def test_rehearsal_stores_nothing(shop, scope):
    assert rehearse(scope(), "and the TR-20?", [WARRANTY]).parts[0].key == "warranty-20"
    assert not Turn.objects.exists()


def test_statement_with_a_bare_question_is_a_question_of_its_own(shop, ask):
    reply = ask("My saddle broke, what do I do? And when is the workshop open?")
    assert (reply["reason"], offered(reply)[0]) == ("partly_covered", "hours")
