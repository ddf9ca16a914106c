"""Countersign in a process of its own. For each line of input it answers a question, and says where the time went."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import psutil

from kb.cli.startup import start


@dataclass
class Timing:
    """In milliseconds. CPU times count this process, and the PostgreSQL backend that serves it."""

    wall: float = 0
    cpu: float = 0
    models_wall: float = 0
    models_cpu: float = 0
    source_wall: float = 0
    source_cpu: float = 0
    queries: int = 0
    calls: list[tuple[str, list[list[str]]]] = field(default_factory=list)  # each model's setting, and its input
    said: str = ""

    @property
    def outside_wall(self) -> float:
        return self.wall - self.models_wall - self.source_wall

    @property
    def outside_cpu(self) -> float:
        return self.cpu - self.models_cpu - self.source_cpu


class Probe:
    def __init__(self) -> None:
        from django.db import connection

        from kb.language import inference
        from kb.sql_templates.database import Database

        self.timing = Timing()
        self._watch(inference, "run", "models", lambda task, texts: self.timing.calls.append((task.value, texts)))
        self._watch(Database, "fetch", "source", lambda *_: None)
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            self.backend = cursor.fetchone()[0]
        connection.execute_wrappers.append(self._count)

    def ask(self, line: dict[str, Any]) -> Timing:
        """From the user's name to the stored turn with its receipt: all that the API does, but for HTTP."""
        from kb.cli.lines import Line
        from kb.planner.answering import answer

        asked = Line(question=line["question"], user="user", now=line["now"])
        timing = self.timing = Timing()
        wall, cpu = time.perf_counter(), self._cpu()
        reply = answer(asked.scope(line["agent"]), asked.question).reply
        timing.wall, timing.cpu = 1000 * (time.perf_counter() - wall), 1000 * (self._cpu() - cpu)
        timing.said = reply["reason"] or reply["outcome"]
        return timing

    def _cpu(self) -> float:
        try:
            # In nanoseconds, where psutil has only hundredths of a second.
            return time.process_time() + int(Path(f"/proc/{self.backend}/schedstat").read_text().split()[0]) / 1e9
        except FileNotFoundError:
            return time.process_time() + float(sum(psutil.Process(self.backend).cpu_times()[:2]))

    def _count(self, execute: Callable[..., Any], *query: Any) -> Any:
        self.timing.queries += 1
        return execute(*query)

    def _watch(self, owner: object, name: str, heading: str, note: Callable[..., None]) -> None:
        real = getattr(owner, name)

        def watched(*arguments: Any) -> Any:
            note(*arguments)
            wall, cpu = time.perf_counter(), time.process_time()
            try:
                return real(*arguments)
            finally:
                vars(self.timing)[f"{heading}_wall"] += 1000 * (time.perf_counter() - wall)
                vars(self.timing)[f"{heading}_cpu"] += 1000 * (time.process_time() - cpu)

        setattr(owner, name, watched)


def main() -> None:
    start()
    probe = Probe()
    for line in sys.stdin:
        print(json.dumps(asdict(probe.ask(json.loads(line)))), flush=True)


if __name__ == "__main__":
    main()
