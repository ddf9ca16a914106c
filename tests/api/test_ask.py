import uuid

import pytest

from kb.accounts.actions import deactivate, issue_token
from tests.content import publish
from tests.shop import WARRANTY, keys

URL = "/api/v1/agents/desk/ask"


@pytest.fixture
def post(client, asker):
    def send(body, user=asker, url=URL, token=None):
        headers = {"Authorization": f"Bearer {token or issue_token(user, actor=user)}"}
        return client.post(url, body, content_type="application/json", headers=headers)

    return send


def test_answer_has_the_public_shape_and_continues_a_conversation(shop, post):
    first = post({"question": "What is the warranty on the TR-10?"}).json()
    assert set(first) == {
        "id",
        "conversation",
        "outcome",
        "reason",
        "message",
        "parts",
        "options",
        "search_results",
        "proposal",
    }
    assert (first["outcome"], first["reason"], first["parts"][0]["text"]) == ("answered", None, WARRANTY)
    second = post({"question": "and the TR-20?", "conversation": first["conversation"]}).json()
    assert (keys(second), second["conversation"]) == (["warranty-20"], first["conversation"])


@pytest.mark.parametrize(
    ("question", "reason"), [("", "empty_question"), ("x" * 5001, "question_too_long")], ids=["empty", "long"]
)
def test_refusal_is_a_200(agent, post, question, reason):
    response = post({"question": question})
    assert (response.status_code, response.json()["reason"]) == (200, reason)


@pytest.mark.parametrize(
    "body", ["{", "[]", {}, {"question": None}, {"question": []}, {"question": "a", "conversation": "x"}]
)
def test_malformed_body_is_a_400(agent, post, body):
    assert post(body).status_code == 400


def test_only_a_live_token_gets_in(agent, client, post, asker, admin):
    client.force_login(asker)
    assert client.post(URL, {"question": "a"}, content_type="application/json").status_code == 401
    assert post({"question": "a"}, token="kb_wrong").status_code == 401
    token = issue_token(asker, actor=asker)
    assert post({"question": "a"}, token=token).status_code == 200
    deactivate(asker, actor=admin)
    assert post({"question": "a"}, token=token).status_code == 401


def test_hidden_agent_looks_like_one_that_does_not_exist(operator, post, outsider):
    absent = post({"question": "a"}, outsider)
    publish("agent", "desk", name="Desk", groups=["sales"])
    hidden = post({"question": "a"}, outsider)
    assert (hidden.status_code, hidden.json()) == (404, absent.json())


def test_conversation_belongs_to_its_asker(agent, post, outsider):
    theirs = post({"question": "a"}).json()["conversation"]
    for conversation in (theirs, str(uuid.uuid4())):
        assert post({"question": "a", "conversation": conversation}, outsider).status_code == 404
