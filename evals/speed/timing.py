"""The parts that time whole answers. The sides take turns on each question, so a busy machine slows them alike."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from statistics import median
from typing import Any

from evals.speed.homes import LABELS, ROOT, Home, Row, questions
from evals.speed.probe import Timing
from kb.cli.startup import start
from kb.errors import Problem

WARM_UP = 4  # questions of each layer that load its models and are not counted

Asker = Callable[[dict[str, Any]], Timing]


def beside_plain(home: Home, count: int) -> Iterator[Row]:
    yield "Layer", "Countersign", "Every stage", "Ratio", "Same calls", "Ratio", "Outside the models", "Queries"
    environment = home.environment
    os.environ.clear()
    os.environ.update(environment)
    with _asker(home) as ask:
        start()
        from evals.speed import plain

        for layer, label in LABELS.items():
            rounds = [
                (ours := ask(case), plain.every_stage(layer, case["question"], ours), plain.same_calls(ours))
                for case in questions(layer)[: WARM_UP + count]
            ]
            mine, every, same = zip(*rounds[WARM_UP:], strict=True)
            against = (_times(every), _ratio(mine, every), _times(same), _ratio(mine, same))
            yield label, _times(mine), *against, _times(mine, "outside_"), f"{median(t.queries for t in mine):.0f}"


def growth(small: Home, large: Home, count: int) -> Iterator[Row]:
    yield "Layer", "Content", "Small", "Large", "Ratio", "Outside, small", "Outside, large", "First question, large"
    with _asker(small) as ask_small, _asker(large) as ask_large:
        for layer, label in LABELS.items():
            rounds = [(ask_small(case), ask_large(case)) for case in questions(layer)[: WARM_UP + count]]
            few, many = zip(*rounds[WARM_UP:], strict=True)
            unit = "passages" if layer == "documents" else "items"
            sizes = f"{getattr(small, unit):,} → {getattr(large, unit):,} {unit}"
            outside = (_times(few, "outside_"), _times(many, "outside_"))
            yield label, sizes, _times(few), _times(many), _ratio(many, few), *outside, _times(rounds[0][1:])


@contextmanager
def _asker(home: Home) -> Iterator[Asker]:
    words, pipe = [sys.executable, "-m", "evals.speed.probe"], subprocess.PIPE
    with (
        home.in_use(),
        subprocess.Popen(words, stdin=pipe, stdout=pipe, text=True, env=home.environment, cwd=ROOT) as probe,
    ):

        def ask(case: dict[str, Any]) -> Timing:
            assert probe.stdout is not None
            print(json.dumps(case), file=probe.stdin, flush=True)
            line = probe.stdout.readline()
            # A failure is quick, and would flatter the figures.
            if not line or (timing := Timing(**json.loads(line))).said in ("internal_error", "source_failed"):
                raise Problem(f"“{case['question']}” failed in {home.path}.")
            return timing

        yield ask


def _medians(timings: Sequence[Timing], part: str = "") -> list[float]:
    return [median(getattr(each, part + clock) for each in timings) for clock in ("cpu", "wall")]


def _times(timings: Sequence[Timing], part: str = "") -> str:
    return "{:,.0f} ({:,.0f})".format(*_medians(timings, part))


def _ratio(ours: Sequence[Timing], theirs: Sequence[Timing]) -> str:
    return "{:.2f} ({:.2f})".format(*(a / b for a, b in zip(_medians(ours), _medians(theirs), strict=True)))
