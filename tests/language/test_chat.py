import os
import runpy

import pytest
from pydantic import BaseModel

from kb import settings as settings_module
from kb.errors import Problem
from kb.language.chat import ChatFailure, ask
from tests.chat_server import HANG, KEY, TRICKLE, provider, said  # noqa: F401

pytestmark = pytest.mark.usefixtures("provider")


class Count(BaseModel):
    n: int


@pytest.fixture
def server(request):
    return request.getfixturevalue("provider")


def count():
    return ask("templates.v1", "the material", Count)


def test_sends_the_prompt_the_material_and_the_schema(server):
    server.replies.append(said({"n": 3}))
    reply = count()
    assert (reply.value.n, reply.tokens) == (3, 42)
    [sent] = server.received
    assert (sent["path"], sent["key"], sent["body"]["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "test-model")
    system, user = (message["content"] for message in sent["body"]["messages"])
    assert system.startswith("You draft SQL templates") and '"required": ["n"]' in system
    assert user == "the material"
    assert sent["body"]["response_format"]["json_schema"]["schema"] == Count.model_json_schema()


@pytest.mark.parametrize("text", ['Here:\n```json\n{"n": 3}\n```', '<think>{"n": 1}?</think>{"n": 3}'])
def test_reads_a_server_that_ignores_the_response_format(server, text):
    server.replies.append(said(text))
    assert count().value.n == 3


def test_asks_again_without_a_response_format_that_is_refused(server):
    server.replies += [(400, "{}"), said({"n": 3})]
    assert count().value.n == 3
    assert ["response_format" in sent["body"] for sent in server.received] == [True, False]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (said('{"n": 3'), "not in the form"),
        (said('{"n": "many"}'), "not in the form"),
        (said(None), "not in the form"),
        (said('{"n":' * 5000 + "1" + "}" * 5000), "not in the form"),
        (said({"n": 3}, "length"), "cut off"),
        (said(None, refusal="No."), "declined"),
        (said(" " * 200_001), "too long"),
        ((200, "<html>"), "not a chat completion"),
        ((200, '{"choices": []}'), "not a chat completion"),
        ((401, f'{{"error": "Wrong key {KEY}"}}'), "Check OPENAI_API_KEY"),
        ((429, "{}"), "error 429"),
        ((500, "oops"), "error 500"),
        (HANG, "did not answer within"),
        (TRICKLE, "did not answer within"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_failure_names_its_cause_and_never_the_key(server, settings, reply, message):
    if reply in (HANG, TRICKLE):
        settings.KB_CHAT_TIMEOUT = 0.5
    server.replies.append(reply)
    with pytest.raises(ChatFailure, match=message) as failure:
        count()
    assert KEY not in str(failure.value)
    assert len(server.received) <= 1


def test_a_key_without_a_model_sends_nothing(server, settings, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", settings.OPENAI_BASE_URL)
    assert "KB_CHAT_MODEL" not in os.environ
    read = runpy.run_path(settings_module.__file__)
    assert (read["KB_CHAT_MODEL"], read["OPENAI_BASE_URL"], read["OPENAI_API_KEY"]) == ("", "", "")
    settings.KB_CHAT_MODEL = ""
    with pytest.raises(ChatFailure, match="No chat model"):
        count()
    assert server.received == []


@pytest.mark.parametrize(("name", "value"), [("OPENAI_BASE_URL", "localhost/v1"), ("OPENAI_API_KEY", "“sk-1”")])
def test_a_bad_setting_is_named_at_the_start(monkeypatch, name, value):
    monkeypatch.setenv("KB_CHAT_MODEL", "test-model")
    monkeypatch.setenv(name, value)
    with pytest.raises(Problem, match=name):
        runpy.run_path(settings_module.__file__)
