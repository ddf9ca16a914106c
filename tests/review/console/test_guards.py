"""An agent's declined topics and its ban on outside models, in the console and in packs."""

import pytest
import yaml

from kb.errors import Invalid
from kb.packs.exporting import export_pack
from kb.packs.importing import Outcome, import_pack
from kb.review.agents import AgentSettings
from tests.content import publish
from tests.review.console.pages import address, as_user

TYPED = "Investment advice\n- Which shares should I buy?\nPolitics"
STORED = [{"name": "Investment advice", "examples": ["Which shares should I buy?"]}, {"name": "Politics"}]


def test_they_are_typed_reviewed_and_shown_again(agent, admin):
    client = as_user(admin)
    fields = {"name": "Desk", "mode": "open", "timezone": "UTC", "seen_hash": agent.content_hash, "local_only": "on"}
    wrong = client.post(address("edit", agent), fields | {"declined_topics": "- Who will win?"})
    assert "Name the topic first." in wrong.context["form"].errors["declined_topics"][0]
    client.post(address("edit", agent), fields | {"declined_topics": TYPED.replace("\n", " \r\n\r\n")})
    draft = agent.item.latest()
    assert (draft.content["declined_topics"], draft.content["outside_models"]) == (STORED, False)
    page = client.get(address("revision", draft)).text
    assert all(words in page for words in ("Topics to decline", "Which shares", "Allowed", "Forbidden"))
    form = client.get(address("edit", draft)).context["form"]
    assert (form["declined_topics"].value(), form["local_only"].value()) == (TYPED, True)


def test_they_travel_in_packs(operator, tmp_path):
    publish("agent", "desk", name="Desk", declined_topics=[STORED[0], "Politics"], outside_models=False)
    export_pack("desk", tmp_path / "out", actor=operator)
    written = yaml.safe_load((tmp_path / "out" / "pack.yaml").read_text())["agent"]
    assert (written["declined_topics"], written["outside_models"]) == (STORED, False)
    assert import_pack(tmp_path / "out", actor=operator, publish=True).outcomes == {Outcome.UNCHANGED: 1}


@pytest.mark.parametrize(
    "topics", ["Politics", ["?!"], ["Tax", "TAX"], [{"name": "Tax", "example": []}], [f"t{n}" for n in range(51)]]
)
def test_unusable_topics_are_refused(topics):
    with pytest.raises(Invalid, match="declined_topics"):
        AgentSettings.parse({"name": "Desk", "declined_topics": topics})
