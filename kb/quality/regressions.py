"""Whether a run passes, and the file that remembers an accepted run."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from kb.errors import Problem
from kb.quality.cases import read_text
from kb.quality.figures import Result, figures_of
from kb.quality.judging import Mark
from kb.review.content import Strict


class Baseline(Strict):
    format: Literal[1]
    agent: str
    marks: dict[str, Mark]


def read_baseline(path: Path, slug: str) -> dict[str, Mark]:
    text = read_text(path)
    try:
        baseline = Baseline.parse(json.loads(text))
    except (ValueError, RecursionError, Problem) as error:
        raise Problem(f"{path}: This is not a file that --save-baseline wrote ({error}).") from None
    if baseline.agent != slug:
        raise Problem(f"{path}: This is the baseline of the agent {baseline.agent}, not of {slug}.")
    return baseline.marks


def save_baseline(path: Path, slug: str, results: Sequence[Result]) -> None:
    marks = dict(sorted((result.case.name, result.mark) for result in results))
    path.write_text(Baseline(format=1, agent=slug, marks=marks).model_dump_json(indent=2) + "\n", encoding="utf-8")


def failures(
    results: Sequence[Result],
    *,
    baseline: Mapping[str, Mark] | None = None,
    max_wrong: float | None = None,
    min_right: float | None = None,
) -> list[str]:
    """Why the run fails. A wrong answer does, unless the baseline has it or `max_wrong` allows for it."""
    reasons = []
    for result in results:
        name, before = result.case.name, (baseline or {}).get(result.case.name)
        if result.leak:
            reasons.append(f"{name} leaks. {result.leak}")
        if result.error:
            reasons.append(f"{name} could not be asked. {result.error}")
        elif before and result.mark.merit < before.merit:
            reasons.append(f"{name} was {before}, and is now {result.mark}.")
        elif not before and result.mark == Mark.WRONG and max_wrong is None:
            reasons.append(f"{name} is answered wrongly.")
    total = figures_of(results)
    if max_wrong is not None and (total.wrong.percent or 0) > max_wrong:
        reasons.append(f"{total.wrong.count} of {total.wrong.of} are wrong ({total.wrong}), above {max_wrong:g}%.")
    if min_right is not None and (total.right.percent or 0) < min_right:
        reasons.append(f"{total.right.count} of {total.right.of} are right ({total.right}), below {min_right:g}%.")
    return reasons
