import pytest

from kb.planner.models import Turn
from kb.review.models import Item
from tests.api.calling import Api, fault, named
from tests.content import publish

DESK = "agents/desk"


@pytest.fixture
def margin(agent):
    return publish("qa", "margin", questions=["What is our margin on helmets?"], answer="41 percent.", groups=["sales"])


def test_conversation_is_read_rated_recalled_and_deleted_by_its_asker_alone(margin, asker, outsider, reviewer):
    api, other = Api(asker), Api(outsider)
    assert named(api.get("agents"), "slug") == ["desk"]
    reply = api.post(f"{DESK}/ask", {"question": "What is our margin on helmets?"})
    assert reply == Turn.objects.get().as_json()
    talk, turn = f"{DESK}/conversations/{reply['conversation']}", f"{DESK}/turns/{reply['id']}"
    assert [named(api.get(f"{DESK}/conversations?q={q}"), "id") for q in ("HELMET", "tyre")] == [
        [reply["conversation"]],
        [],
    ]
    said = api.put(f"{turn}/feedback", {"helpful": False, "comment": " Too high. "})
    assert said == {"helpful": False, "wants_person": False, "comment": "Too high."}
    assert fault(api.put(f"{turn}/feedback", {"comment": "x" * 2001}, 400)) == ("invalid", "comment")
    assert [(each["reply"], each["feedback"]) for each in api.get(talk)["results"]] == [(reply, said)]
    assert api.get(turn)["trace"][0]["stage"] == "screen"
    assert fault(api.put(f"{turn}/workflow", {"name": "Tour"}, 409))[0] == "conflict"

    assert other.get(f"{DESK}/conversations")["count"] == 0
    for method, path, body in (
        ("get", talk, None),
        ("delete", talk, None),
        ("get", turn, None),
        ("put", f"{turn}/feedback", {}),
    ):
        other.send(method, path, body, 404)

    Api(reviewer).post("items/qa/margin/revisions/1/recall", {"message": "It is lower."})
    now = api.get(turn)
    assert (now["reply"], now["trace"], [each["message"] for each in now["recalls"]]) == (None, [], ["It is lower."])
    assert api.send("delete", talk) == {"deleted": 1, "kept": 0}
    api.get(talk, 404)


def test_plan_that_is_too_long_is_saved_as_a_workflow(agent, asker, reviewer):
    questions = ["When is the workshop open?", "Where can I park?", "Do you sell helmets?", "Who services brakes?"]
    for number, question in enumerate(questions):
        publish("qa", f"q{number}", questions=[question], answer=f"Answer {number}.")
    api = Api(asker, scopes=["ask"])
    reply = api.post(f"{DESK}/ask", {"question": " ".join(questions)})
    assert len(reply["proposal"]) == 4
    save, name = f"{DESK}/turns/{reply['id']}/workflow", {"name": "Run the visitor briefing"}
    assert fault(api.put(save, {"name": " "}, 400))[0] == "invalid"
    assert api.put(save, name) == {"state": "waiting", "question": None}
    saved = Item.objects.get(kind="workflow").latest()
    Api(reviewer).post(f"items/workflow/{saved.item.key}/revisions/1/approve", {"seen_hash": saved.content_hash})
    assert api.put(save, name) == {"state": "published", "question": name["name"]}


def test_audit_shows_only_what_the_auditor_may_read(margin, asker, auditor, person):
    reply = Api(asker).post(f"{DESK}/ask", {"question": "What is our margin on helmets?"})
    outside, inside = Api(auditor), Api(person("insider", roles=["auditor"], groups=["sales"]))
    receipt = inside.get(f"audit/receipts/{reply['id']}")
    assert (receipt["reply"], receipt["sound"], receipt["asker"]) == (reply, True, "asker")
    assert outside.get(f"audit/receipts/{reply['id']}") == receipt | {"hidden": True, "question": None, "reply": None}
    assert [api.get("audit/receipts?q=percent")["count"] for api in (inside, outside)] == [1, 0]
    assert inside.get("audit/events?happening=exported")["count"] == 2
    assert "helmets" in str(inside.get("audit/events?happening=published"))
    assert "helmets" not in str([outside.get("audit/events?page_size=200"), outside.get("audit/receipts")])
    assert named(outside.get("audit/events?happening=answered"), "sentence") == ["asker put a question to Desk"]
    for path in ("events?since=yesterday", "events?since=", "receipts?since="):
        assert fault(outside.get(f"audit/{path}", 400)) == ("invalid", "since")
