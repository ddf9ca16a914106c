import json

import pytest
from click.testing import CliRunner

from kb.accounts.actions import issue_token
from kb.cli import kb
from kb.documents.search import ambiguous_field, filters_for, search
from kb.errors import Invalid
from kb.review.scope import read_filters, scope_for
from tests.documents.samples import publish_document

QUESTION = "How many days of sick leave do employees get?"


@pytest.fixture
def policies(agent):
    for key, days, metadata in [("california", 5, {"state": "California"}), ("texas", 3, {"State": ["Texas"], "n": 2})]:
        text = f"Employees get {days} days of sick leave."
        publish_document(key, text, title=f"{key} leave", metadata=metadata)
    publish_document("general", "Tell your manager when you are sick.")
    publish_document("hidden", "Employees get 9 days.", metadata={"state": "Nevada"}, groups=["sales"])


def test_request_question_and_attributes_narrow_the_search(policies, person, outsider):
    local = person("local", attributes={"state": ["california"], "desk": ["4"]})
    remote = person("remote", attributes={"state": ["Ohio"]})
    for user, question, filters, expected in [
        (outsider, QUESTION, None, "california general texas"),
        (local, QUESTION, None, "california general"),
        (person("roving", attributes={"state": ["All"]}), QUESTION, None, "california general texas"),
        (remote, QUESTION, None, "general"),
        (local, "Sick leave in Texas?", None, "general texas"),
        (local, "Sick leave outside California?", None, "california general texas"),
        (outsider, "Sick leave in Nevada?", None, "california general texas"),
        (local, QUESTION, {"state": "TEXAS"}, "texas"),
        (local, QUESTION, {"state": ["Texas", "California"]}, "california texas"),
        (outsider, QUESTION, {"state": ["Texas", "California"], "n": "2"}, "texas"),
        (local, "Sick leave in Texas?", {"state": "California"}, ""),
        (local, QUESTION, {"state": "Nevada"}, ""),
        (local, QUESTION, {"colour": "red"}, ""),
    ]:
        passages = search(scope_for(user, "desk", filters=filters), question)
        assert sorted(each.document for each in passages) == expected.split(), (user, question, filters)

    unsettled, settled = scope_for(outsider, "desk"), scope_for(local, "desk")
    name, values = ambiguous_field(search(unsettled, QUESTION))
    assert (name.lower(), values) == ("state", ("California", "Texas"))
    assert ambiguous_field(search(settled, QUESTION)) is None
    assert not filters_for(unsettled, "Sick leave in Nevada?")
    assert filters_for(settled, QUESTION).description == (
        "Only documents where state is california or not set, from the asker's attributes."
    )


@pytest.mark.parametrize(
    "given",
    [
        [],
        "a=b",
        {"a": []},
        {"a": None},
        {"a": " "},
        {"": "b"},
        {"a": {"b": 1}},
        {"a": [["b"]]},
        {"a": "\x00"},
        {"a": "b" * 1001},
        {"a": list(range(201))},
    ],
)
def test_filter_that_cannot_be_understood_is_refused(given):
    with pytest.raises(Invalid, match="filters: "):
        read_filters(given)


def test_filters_come_through_the_api_and_the_commands(policies, client, outsider):
    def post(filters):
        headers = {"Authorization": f"Bearer {issue_token(outsider, actor=outsider)}"}
        body = {"question": QUESTION, "filters": filters}
        return client.post("/api/v1/agents/desk/ask", body, content_type="application/json", headers=headers)

    assert "3 days" in post({"state": "Texas"}).json()["parts"][0]["text"]
    assert post({"state": "Ohio"}).json()["outcome"] == "refused"
    assert post({"state": []}).status_code == 400

    def run(command, *words, lines=()):
        given = "\n".join(json.dumps({"question": QUESTION} | line) for line in lines)
        return CliRunner().invoke(kb, [command, "--agent=desk", "--user=outsider", *words], input=given)

    written = run("search", "--jsonl", "--filter=state=Texas", lines=[{}, {"filters": {"state": "California"}}]).stdout
    found = [[each["document"] for each in json.loads(line)["passages"]] for line in written.splitlines()]
    assert found == [["texas"], ["california"]]
    assert "5 days" in run("ask", "--filter", "state=California", QUESTION).stdout
    assert "NAME=VALUE" in run("ask", "--filter", "state", QUESTION).stderr
