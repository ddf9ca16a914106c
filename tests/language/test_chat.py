import os
import runpy

import pytest
from pydantic import BaseModel

from kb import settings as settings_module
from kb.errors import Problem
from kb.language.chat import ChatFailure, Unavailable, Unreadable, ask, metered
from tests.chat_server import DROP, HANG, KEY, TRICKLE, provider, said  # noqa: F401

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
    assert sent["body"]["response_format"]["json_schema"]["schema"]["additionalProperties"] is False
    assert sent["body"]["max_tokens"] == 4096


class Nested(BaseModel):
    default: Count | None = None
    counts: list[Count] = []


class Free(BaseModel):
    values: dict[str, int]


def test_a_schema_is_closed_for_strict_mode_if_it_can_be(server):
    server.script(Free, said({"values": {"a": 1}}))
    server.script(Nested, said({}))
    assert ask("templates.v1", "", Nested).value == Nested()
    assert ask("templates.v1", "", Free).value.values == {"a": 1}
    nested, free = (each["body"]["response_format"]["json_schema"] for each in server.received)
    assert (nested["strict"], free["strict"]) == (True, False)
    assert nested["schema"]["required"] == ["default", "counts"]
    assert not any("default" in field for field in nested["schema"]["properties"].values())
    assert nested["schema"]["$defs"]["Count"]["additionalProperties"] is False


@pytest.mark.parametrize("text", ['Here:\n```json\n{"n": 3}\n```', '<think>{"n": 1}?</think>{"n": 3}'])
def test_reads_a_server_that_ignores_the_response_format(server, text):
    server.replies.append(said(text))
    assert count().value.n == 3


@pytest.mark.parametrize("refusal", [(400, "{}"), (500, '{"error": "response_format is not implemented"}')])
def test_learns_what_a_server_refuses(server, refusal):
    server.script(Count, (400, '{"error": "Use max_completion_tokens"}'), refusal, said({"n": 3}))
    assert count().value.n == count().value.n == 3
    assert [set(sent["body"]) - {"model", "messages"} for sent in server.received] == [
        {"response_format", "max_tokens"},
        {"response_format", "max_completion_tokens"},
        {"max_completion_tokens"},
        {"max_completion_tokens"},
    ]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (said('{"n": 3'), "not in the form"),
        (said('{"n": "many"}'), "not in the form"),
        (said('<think>{"n": 1}'), "not in the form"),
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
        ((307, "", {"Location": "/elsewhere"}), "error 307"),
        ((200, "{", {"Content-Length": "99"}), "broke off"),
        ((200, " " * 4_000_001), "not a chat completion"),
        (DROP, "cannot be reached"),
        (HANG, "did not answer within"),
        (TRICKLE, "did not answer within"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_failure_names_its_cause_and_never_the_key(server, settings, reply, message):
    if reply in (HANG, TRICKLE):
        settings.KB_CHAT_TIMEOUT = 0.5
    server.replies.append(reply)
    by_the_model = isinstance(reply, tuple) and '"message"' in reply[1]
    with metered() as meter, pytest.raises(Unreadable if by_the_model else Unavailable, match=message) as failure:
        count()
    assert [call.error for call in meter.calls] == [str(failure.value)]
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


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENAI_BASE_URL", "localhost/v1"),
        ("OPENAI_API_KEY", "“sk-1”"),
        ("KB_CHAT_SENSITIVITY", "secret"),
        ("KB_CHAT_RETRIES", "-1"),
        ("KB_CHAT_PRICES", "$0.40"),
        ("KB_CHAT_DAY_TOKENS", "0"),
        ("KB_CHAT_DAY_COST", "5"),
    ],
)
def test_a_bad_setting_is_named_at_the_start(monkeypatch, name, value):
    monkeypatch.setenv("KB_CHAT_MODEL", "test-model")
    monkeypatch.setenv(name, value)
    with pytest.raises(Problem, match=name):
        runpy.run_path(settings_module.__file__)
