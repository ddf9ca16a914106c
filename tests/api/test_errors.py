import re
from unittest import mock

from django.db import OperationalError

from kb.api.rest.schema import openapi
from tests.api.calling import Api, fault, named
from tests.content import draft

ASK = "agents/desk/ask"
JSON = "application/json"
# The request, then the status, the code and the field.
CASES = [
    (("GET", "nothing"), 404, "not_found", None),
    (("POST", "items/"), 404, "not_found", None),
    (("GET", ""), 404, "not_found", None),
    (("GET", "items/qa/a%00b"), 404, "not_found", None),
    (("GET", "items/poem/x"), 404, "not_found", None),
    (("GET", f"items/qa/x/revisions/{10**30}"), 404, "not_found", None),
    (("GET", "agents/desk/turns/7"), 404, "not_found", None),
    (("GET", ASK), 405, "method_not_allowed", None),
    (("OPTIONS", "items"), 405, "method_not_allowed", None),
    (("POST", "openapi.json"), 405, "method_not_allowed", None),
    (("POST", "docs"), 405, "method_not_allowed", None),
    (("POST", ASK, "{", JSON), 400, "malformed", None),
    (("POST", ASK, b'{"question": "\xff"}', JSON), 400, "malformed", None),
    (("POST", ASK, '{"question": "\\ud800"}', JSON), 400, "malformed", None),
    (("POST", ASK, "[" * 100_000, JSON), 400, "malformed", None),
    (("POST", ASK, '{"question": "a", "filters": {"a": NaN}}', JSON), 400, "malformed", None),
    (("POST", ASK, '{"question": "a", "filters": {"a": 1e999}}', JSON), 400, "malformed", None),
    (("POST", ASK, '{"question": "\\u0000"}', JSON), 400, "invalid", "question"),
    (("POST", ASK, '{"question": "a", "pick": {"kind": "qa"}}', JSON), 400, "invalid", "pick.key"),
    (("POST", ASK, "[]", JSON), 400, "invalid", None),
    (("POST", ASK, "question=a", "application/x-www-form-urlencoded"), 415, "unsupported_media_type", None),
    (("POST", ASK, " " * 3_000_000, JSON), 413, "too_large", None),
    (("POST", "items", '{"kind": "qa", "content": {}, "submitt": true}', JSON), 400, "invalid", "submitt"),
    (("POST", "items", '{"kind": "qa", "content": {"questions": ["a"]}}', JSON), 400, "invalid", "content.answer"),
    (("POST", "documents", "{}", JSON), 415, "unsupported_media_type", None),
    (("POST", "documents", "x", "multipart/form-data"), 400, "malformed", None),
    (("GET", "items?page=0"), 400, "invalid", "page"),
    (("GET", "items?page_size=201"), 400, "invalid", "page_size"),
    (("GET", "items?knid=qa"), 400, "invalid", "knid"),
    (("GET", "items?kind=qa&kind=sql"), 400, "invalid", "kind"),
    (("GET", "items?kind=poem"), 400, "invalid", "kind"),
    (("GET", "items?kind="), 400, "invalid", "kind"),
    (("GET", "review/queue?assignee="), 400, "invalid", "assignee"),
    (("GET", "items?q=%00"), 400, "invalid", "q"),
]


def test_every_error_has_one_format(agent, author):
    api = Api(author)
    api.client.handler.enforce_csrf_checks = True
    for (method, path, *sent), status, *expected in CASES:
        response = api.client.generic(method, f"/api/v1/{path}", *sent, headers={"Accept": "text/html"})
        assert (response.status_code, *fault(response.json())) == (status, *expected), (method, path, str(sent)[:80])
        assert response.json()["error"]["message"]
    assert api.client.get(f"/api/v1/{ASK}").headers["Allow"] == "POST"


def test_failure_is_logged_and_not_shown(asker, caplog):
    api = Api(asker)
    for failure, status in ((RuntimeError("inner detail"), 500), (OperationalError("inner detail"), 503)):
        with mock.patch("kb.api.rest.asking.agents_for", side_effect=failure):
            assert "inner detail" not in str(api.get("agents", status))
    assert "inner detail" in caplog.text


def test_asking_too_often_is_a_429(agent, asker, settings):
    settings.KB_QUESTIONS_A_MINUTE = 1
    api = Api(asker)
    api.post(ASK, {"question": ""})
    response = api.client.post(f"/api/v1/{ASK}", {"question": ""}, content_type=JSON)
    assert (response.status_code, fault(response.json())[0]) == (429, "rate_limited")
    assert 0 < int(response.headers["Retry-After"]) <= 60


def test_pages_keep_their_filters_and_miss_nothing(agent, author, django_assert_num_queries):
    for number in range(5):
        draft("qa", f"q{number}", questions=["Why?"], answer="Because.")
    api, path, seen = Api(author), "items?kind=qa&page_size=2", []
    while path:
        page = api.get(path)
        seen += named(page)
        path = page["next"] and page["next"].partition("/api/v1/")[2]
    assert (seen, page["count"], "page=2" in page["previous"]) == (["q4", "q3", "q2", "q1", "q0"], 5, True)
    assert api.get("items?page=9")["results"] == []
    with django_assert_num_queries(30, exact=False) as few:
        api.get("items?page_size=1")
    with django_assert_num_queries(len(few)):
        api.get("items")


def test_reference_has_every_operation_and_needs_nothing_from_elsewhere(db, client, asker):
    assert client.get("/api/v1/openapi.json").json()["paths"].keys() == openapi()["paths"].keys()
    page = client.get("/api/v1/docs").text
    ids = set(re.findall(r' id="([^"]+)"', page))
    assert ids >= {each["operationId"] for path in openapi()["paths"].values() for each in path.values()}
    assert ids >= set(re.findall(r'href="#([^"]+)"', page))
    assert not re.search(r'(src|href)="(https?:)?//| style=|<style|<script(?![^>]* src=)', page)
    client.force_login(asker)
    assert "Sign out" in client.get("/api/v1/docs").text
