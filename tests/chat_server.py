"""A local OpenAI-compatible server that answers as a test tells it to, and keeps what it was sent.

A reply is `said(...)`, `(status, body)`, `(status, body, headers)`, HANG, TRICKLE, DROP, or a function from the
request's body to one of those.

    provider.replies.append(said({"n": 3}))        # the next request, whatever it is for
    provider.script("Plan", said(...), said(...))  # requests for the schema of that name; the last reply repeats
    provider.asked("Plan")                         # the material of each such request
"""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kb.language.breaker import breakers
from kb.language.chat_attempts import dialects

KEY = "sk-for-tests-only"
HANG, TRICKLE, DROP = object(), object(), object()
USAGE = {"prompt_tokens": 30, "completion_tokens": 12, "total_tokens": 42}


def said(content, finish_reason="stop", usage=USAGE, **message):
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice], "usage": usage})


def schema_name(body):
    """From the last line of the instructions, since a request may have no response_format."""
    return json.loads(body["messages"][0]["content"].rpartition("\n")[2]).get("title")


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.scripts, self.received, self.ended = [], {}, [], threading.Event()

    def script(self, schema, *replies):
        self.scripts[getattr(schema, "__name__", schema)] = list(replies)

    def asked(self, schema):
        name = getattr(schema, "__name__", schema)
        return [each["body"]["messages"][-1]["content"] for each in self.received if each["schema"] == name]

    def reply_to(self, body):
        if script := self.scripts.get(schema_name(body)):
            reply = script.pop(0) if len(script) > 1 else script[0]
        else:
            reply = self.replies.pop(0) if self.replies else (500, "The test has no reply for this request.")
        return reply(body) if callable(reply) else reply


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append(
            {"path": self.path, "key": self.headers["Authorization"], "schema": schema_name(body), "body": body}
        )
        reply = self.server.reply_to(body)
        if reply is HANG:
            self.server.ended.wait()
        if reply is HANG or reply is DROP:
            return
        status, text, *headers = (200, "") if reply is TRICKLE else reply
        try:
            self.send_response(status)
            for name, value in ({"Content-Type": "application/json"} | dict(*headers)).items():
                self.send_header(name, value)
            self.end_headers()
            while reply is TRICKLE and not self.server.ended.wait(0.05):
                self.wfile.write(b" ")
            self.wfile.write(text.encode())
        except ConnectionError:
            pass

    def log_message(self, *_):
        pass


@pytest.fixture
def provider(db, settings, monkeypatch):
    """Retries and the daily budget are off, so that one reply is one request."""
    for name in list(os.environ):
        if name.startswith("OPENAI_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    breakers.clear()
    dialects.clear()
    server = Server()
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    settings.KB_CHAT_MODEL, settings.OPENAI_API_KEY = "test-model", KEY
    settings.OPENAI_BASE_URL = f"http://127.0.0.1:{server.server_port}/v1"
    settings.KB_CHAT_RETRIES, settings.KB_CHAT_DAY_TOKENS = 0, None
    yield server
    server.ended.set()
    server.shutdown()
    server.server_close()
