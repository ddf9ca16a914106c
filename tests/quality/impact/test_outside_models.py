"""What a preview may send to the chat model."""

# ruff: noqa: F811

import io

from kb.documents.files import store_file
from kb.quality.impact.trying import try_revision
from tests.chat_server import provider  # noqa: F401
from tests.content import draft, publish
from tests.planner.chat_model import model  # noqa: F401
from tests.quality.impact.conftest import OIL, measured, qa
from tests.shop import GUIDE, keys, publish_document

REWORDED = "At what times is the workshop open?"
WITH_TABLE = f"{GUIDE}\n| Model | Weight |\n| --- | --- |\n| KT-40 | 11 kg |\n"


def settings_of(agent, **changes):
    return agent.item.live().content | changes


def guide(**about):
    return draft(
        "document", "guide", file=store_file("g.md", io.BytesIO(WITH_TABLE.encode())), filename="g.md", **about
    )


def test_the_impact_preview_calls_no_model(model, agent, ask, case):
    case(REWORDED, qa("hours"))
    assert keys(ask(REWORDED)) == ["hours"] and model.received
    model.received.clear()
    assert measured(draft("agent", "desk", **settings_of(agent, bundle={}))).changes
    measured(guide(title="Care"))
    assert model.received == []


def test_trying_asks_the_model_but_has_nothing_described(model, author):
    assert keys(try_revision(guide(title="Care"), "desk", OIL, actor=author).reply) == ["documents"]
    assert model.asked("Verdict") and not model.asked("Description")


def test_a_draft_lifts_no_ban_and_lowers_no_level(model, agent, author):
    author.attributes = {"clearance": ["restricted"]}
    author.save()
    publish_document("guide", GUIDE, title="Care", sensitivity="confidential")
    tries = [try_revision(guide(title="Care", sensitivity="internal"), "desk", OIL, actor=author)]

    publish("agent", "desk", **settings_of(agent, outside_models=False))
    publish("agent", "lobby", name="Lobby")
    hours = draft("qa", "hours", questions=["When is the workshop open?"], answer="Ten to four.")
    tries.append(try_revision(hours, "lobby", REWORDED, actor=author))
    lifted = draft("agent", "desk", **settings_of(agent, outside_models=True))
    tries.append(try_revision(lifted, "desk", REWORDED, actor=author))

    assert model.received == []
    assert [keys(each.reply) for each in tries] == [["documents"], ["hours"], ["hours"]]
    assert all("without the chat model" in each.caveats[-1] for each in tries)
