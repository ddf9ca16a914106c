"""A local OpenAI-compatible server that answers as a test tells it to, and keeps what it was sent."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

KEY = "sk-for-tests-only"
HANG, TRICKLE = object(), object()


def said(content, finish_reason="stop", **message):
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice], "usage": {"total_tokens": 42}})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append({"path": self.path, "key": self.headers["Authorization"], "body": body})
        reply = self.server.replies.pop(0)
        if reply is HANG:
            self.server.ended.wait()
            return
        status, text = (200, "") if reply is TRICKLE else reply
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        try:
            while reply is TRICKLE and not self.server.ended.wait(0.05):
                self.wfile.write(b" ")
            self.wfile.write(text.encode())
        except ConnectionError:
            pass

    def log_message(self, *_):
        pass


@pytest.fixture
def provider(settings, monkeypatch):
    """Put (status, body) pairs in `replies`, and read `received`."""
    for name in list(os.environ):
        if name.startswith("OPENAI_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.replies, server.received, server.ended = [], [], threading.Event()
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    settings.KB_CHAT_MODEL, settings.OPENAI_API_KEY = "test-model", KEY
    settings.OPENAI_BASE_URL = f"http://127.0.0.1:{server.server_port}/v1"
    yield server
    server.ended.set()
    server.shutdown()
    server.server_close()
