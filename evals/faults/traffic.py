"""People using the API, and a record of everything that they were told."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import Any

import requests

from evals.faults import shop
from evals.faults.cluster import Broken

Routine = Callable[[threading.Event], None]


@dataclass(frozen=True)
class Exchange:
    server: str
    path: str
    began: float
    seconds: float
    status: int  # 0 if no reply came
    body: bytes = field(repr=False)
    data: Any
    retry_after: int

    def must(self) -> Any:
        if not 200 <= self.status < 300:
            raise Broken(f"{self.path} gave {self.status}: {self.body[:500]!r}")
        return self.data


@dataclass
class People:
    tokens: dict[str, str]
    exchanges: list[Exchange] = field(default_factory=list)
    # What the server has acknowledged: files by their document's key, and answers by their published question.
    uploaded: dict[str, bytes] = field(default_factory=dict)
    published: dict[str, str] = field(default_factory=dict)

    def call(self, server: str, user: str, path: str, **body: Any) -> Exchange:
        began, status, content, data, wait = time.monotonic(), 0, b"", None, 0
        try:
            headers = {"Authorization": f"Bearer {self.tokens[user]}"}
            reply = _request("POST" if body else "GET", f"{server}/api/v1/{path}", headers=headers, **body)
            status, content, wait = reply.status_code, reply.content, int(reply.headers.get("Retry-After", 0))
            data = reply.json() if "json" in reply.headers.get("Content-Type", "") else None
        except requests.RequestException:
            status = 0
        self.exchanges.append(
            done := Exchange(server, path, began, time.monotonic() - began, status, content, data, wait)
        )
        return done

    def ask(self, server: str, question: str, user: str = "") -> Exchange:
        user = user or shop.ASKERS[len(self.exchanges) % len(shop.ASKERS)]
        return self.call(server, user, "agents/shop/ask", json={"question": question})

    def upload(self, server: str, key: str, content: bytes) -> Any:
        """The revision, or None if the file was not taken."""
        sent = self.call(server, "author", "documents", files={"files": (f"{key}.md", content)}, data={"joins": "shop"})
        if revision := sent.status in (200, 201) and sent.data["files"][0]["revision"]:
            self.uploaded[revision["key"]] = content
        return revision or None

    def publish(self, writing: str, approving: str, key: str, question: str, answer: str) -> bool:
        item = {"kind": "qa", "key": key, "joins": ["shop"], "content": {"questions": [question], "answer": answer}}
        made = self.call(writing, "author", "items", json=item | {"submit": True})
        if done := made.status in (200, 201) and self.approve(approving, made.data).status == 200:
            self.published[question] = answer
        return done

    def approve(self, server: str, revision: Any) -> Exchange:
        return self.call(
            server, "reviewer", f"{path_of(revision)}/approve", json={"seen_hash": revision["content_hash"]}
        )

    def answers(self) -> list[Exchange]:
        return [each for each in self.exchanges if each.path.endswith("/ask") and each.status == 200]

    def asking(self, servers: list[str], user: str, pause: float) -> Routine:
        def routine(stop: threading.Event) -> None:
            dice = Random(user)
            while not stop.wait(max(pause, self.ask(dice.choice(servers), shop.question(dice), user).retry_after)):
                pass

        return routine

    def writing(self, servers: list[str], pause: float) -> Routine:
        def routine(stop: threading.Event) -> None:
            for n in count(100):
                one, other = servers[n % len(servers)], servers[(n + 1) % len(servers)]
                self.upload(one, f"note-{n}", shop.long_file(n, 2))
                self.publish(other, one, f"depot-{n}", f"Who runs depot {n}?", f"Team {n} runs it.")
                if stop.wait(pause):
                    return

        return routine


def path_of(revision: Any) -> str:
    return f"items/{revision['kind']}/{revision['key']}/revisions/{revision['number']}"


def status_of(url: str) -> int:
    try:
        return _request("GET", url).status_code
    except requests.RequestException:
        return 0


@contextmanager
def going_on(routines: list[Routine]) -> Iterator[None]:
    stop, failures = threading.Event(), []

    def follow(routine: Routine) -> None:
        try:
            routine(stop)
        except Exception as error:
            failures.append(error)

    threads = [threading.Thread(target=follow, args=[routine]) for routine in routines]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    if failures:
        raise failures[0]


def _request(method: str, url: str, **options: Any) -> requests.Response:
    with requests.Session() as session:
        session.trust_env = False  # no proxy
        return session.request(method, url, timeout=120, **options)
