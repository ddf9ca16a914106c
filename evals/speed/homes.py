"""The benchmark's data folders: three of the project's sets, alone and with synthetic content beside them."""

import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kb.errors import Problem

KB = Path(sys.executable).with_name("kb")
ROOT = Path(__file__).parents[2]
SETS = ROOT / "evals" / "sets"
# For each layer, the set that is asked. Its agent has the same name.
AGENTS = {"qa": "bank", "sql": "hotels", "documents": "housing"}
LABELS = {"qa": "Q&A", "sql": "SQL", "documents": "Documents"}
# Each user with the share of the synthetic documents that they may read. The timed questions are asked by the first.
READERS = {"user": 1.0, "some": 0.3, "few": 0.01}

Row = tuple[str, ...]  # of a table of results


@dataclass(frozen=True)
class Home:
    folder: Path
    items: int = 0  # synthetic, as are the passages
    passages: int = 0

    @property
    def path(self) -> Path:
        return self.folder / f"home-{self.items}-{self.passages}"

    @property
    def environment(self) -> dict[str, str]:
        # Nothing here may reach the services, the bucket or the chat model of a real installation.
        outside = ("DATABASE_URL", "REDIS_URL", "KB_CHAT_MODEL", "KB_S3_")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(outside)}
        return kept | {"KB_HOME": str(self.path)}

    def build(self) -> None:
        """Does nothing if an earlier run in this folder has."""
        built = self.path.with_suffix(".built")
        if built.exists():
            return
        if self.path.exists():
            raise Problem(f"{self.path} was left half built. Remove it.")
        if self.items or self.passages:
            Home(self.folder).build()
            # cp keeps the owner, which under root is PostgreSQL's own account.
            subprocess.run(["cp", "-a", Home(self.folder).path, self.path], check=True)
        print(f"Loading {self.path.name}", file=sys.stderr)
        with self.in_use():
            words = [sys.executable, "-m", "evals.speed.loading", str(self.items), str(self.passages)]
            if subprocess.run(words, env=self.environment, cwd=ROOT, stdout=sys.stderr, check=False).returncode:
                raise Problem(f"{self.path} could not be loaded.")
        built.touch()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        try:
            yield
        finally:
            subprocess.run([KB, "down"], env=self.environment, capture_output=True, check=False)


def questions(layer: str) -> list[dict[str, Any]]:
    """In a seeded order: the cases that stand alone, that one step of this layer answers, and that are no phrasing."""
    lines = (SETS / AGENTS[layer] / "cases.jsonl").read_text().splitlines()
    cases = [
        {"agent": AGENTS[layer], "question": case["question"], "now": case.get("now")}
        for case in map(json.loads, lines)
        if [step["kind"] for step in case["expect"]] == [layer]
        and not case.get("history")
        and case.get("user", "user") == "user"
        and case.get("tag") != "exact"
    ]
    random.Random(1).shuffle(cases)
    return cases
