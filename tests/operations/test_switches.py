import pytest
from click.testing import CliRunner
from django.db import OperationalError, connection
from django.urls import reverse

from kb.audit.chain import verify
from kb.cli import kb
from kb.errors import Forbidden
from kb.language import chat
from kb.operations.switching import resume, stop
from kb.planner.answering import passages_for, rehearse
from kb.planner.model_checking import Verdict
from kb.sql_templates.database import database_of
from kb.sql_templates.failures import SourceStopped
from tests.chat_server import provider  # noqa: F401
from tests.content import publish
from tests.planner.chat_model import YES, first_of_each, model, notes  # noqa: F401
from tests.shop import keys, publish_document

# ruff: noqa: F811
HOURS = "When is the workshop open?"
SHIPPED = "How many units did we ship to Victoria last month?"


def test_a_stopped_agent_gives_nothing_by_any_way(shop, ask, scope, admin, asker, client):
    client.force_login(asker)
    citation = ask("How often should I oil the chain?")["parts"][0]["citations"][0]["url"]

    def given():
        return [
            bool(ask(HOURS)["parts"]),
            bool(ask(HOURS, pick=("qa", "hours"))["parts"]),
            bool(client.post(reverse("chat:suggest", args=["desk"]), {"typed": "workshop"}).json()["options"]),
            "Nine to five" in client.get(reverse("chat:answers", args=["desk"])).text,
            "For example" in client.get(reverse("chat:agent", args=["desk"])).text,
            client.get(citation).status_code == 200,
        ]

    for switch in (("agent", "desk"), ("all-agents",)):
        stop(*switch, actor=admin)
        assert given() == [False] * 6
        assert ask(HOURS)["reason"] == "stopped"
        with pytest.raises(Forbidden, match="stopped"):
            passages_for(scope(), "chain")
        assert rehearse(scope(), HOURS).parts
        resume(*switch, actor=admin)
    publish("agent", "other", name="Other")
    stop("agent", "other", actor=admin)
    assert given() == [True] * 6

    midway = ask(HOURS, on_stage=lambda stage: stage == "run" and stop("agent", "desk", actor=admin))
    assert (midway["reason"], midway["parts"]) == ("stopped", [])


def test_a_stopped_source_is_not_reached_and_nothing_answers_in_its_place(shop, ask, admin, monkeypatch):
    publish_document("report", "# Shipments\n\nLast month we shipped 70 units to Victoria.\n")
    stop("source", "shop", actor=admin)
    reply = ask(SHIPPED)
    assert (reply["reason"], reply["parts"]) == ("source_failed", [])
    assert keys(ask(HOURS)) == ["hours"]
    with pytest.raises(SourceStopped):
        database_of(shop["shipped"].dependencies.get().on.live()).inspect()
    resume("source", "shop", actor=admin)
    assert ask(SHIPPED)["parts"][0]["rows"] == [[9]]
    stop("source", "shop", actor=admin)
    assert "stopped by an admin" in ask(SHIPPED)["message"]


def test_stopping_the_chat_model_hands_a_question_under_way_to_the_local_planner(model, ask, admin):
    question = "At what times is the workshop open?"
    reply = ask(question, on_stage=lambda stage: stage == "check" and stop("models", actor=admin))
    assert (len(model.asked("Choices")), model.asked("Verdict")) == (1, [])
    assert "stopped by an admin. The local planner takes over." in notes(reply)

    sent = len(model.received)
    assert ask(question)["parts"] == reply["parts"]
    with pytest.raises(chat.Unavailable, match="stopped"):
        chat.ask("checking.v1", "{}", Verdict)
    assert len(model.received) == sent


def test_a_switch_that_cannot_be_read_lets_nothing_through(agent, provider, ask):
    def unreadable(execute, sql, *rest):
        if "switches_stop" in sql:
            raise OperationalError
        return execute(sql, *rest)

    for work in (lambda: ask(HOURS), lambda: chat.ask("checking.v1", "{}", Verdict)):
        with connection.execute_wrapper(unreadable), pytest.raises(OperationalError):
            work()
    assert provider.received == []


def test_page_and_command_are_audited_and_keep_to_what_the_admin_may_see(agent, admin, reviewer, client):
    publish("agent", "board", name="Board papers", groups=["board"])
    with pytest.raises(Forbidden):
        stop("models", actor=reviewer)
    client.force_login(admin)

    def post(**fields):
        return client.post(reverse("operations:switches"), fields, follow=True).text

    def command(*words):
        return CliRunner().invoke(kb, ["switch", *words])

    events = verify()
    for bad in (
        {"target": "agent", "key": "board"},
        {"target": "agent"},
        {"target": "x"},
        {"target": "source", "key": "\0"},
    ):
        assert "Nothing was changed" in post(**bad)
    assert "Nothing was changed" in post(target="models", reason="\0")
    page = post(target="agent", key="desk", reason="Wrong <prices>")
    assert "Wrong &lt;prices&gt;" in page
    assert "Board papers" not in page
    assert command("stop", "agent", "desk").output == "Agent desk: stopped already.\n"
    assert command("stop", "models").exit_code == 0
    assert [line.partition(",")[0] for line in command("list").output.splitlines()] == ["agent desk", "models"]
    assert "Agent desk: resumed." in post(target="agent", key="desk", action="resume")
    assert command("resume", "models").exit_code == 0
    assert command("list").output == "Nothing is stopped.\n"
    assert verify() == events + 4
    assert "all calls to the chat model" in client.get(reverse("console:audit"), {"happening": "resumed"}).text
