"""From marked cases to shares, each with the counts behind it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kb.quality.cases import Case
from kb.quality.judging import Json, Mark

UNRELATED_TAGS = ("off-topic", "out-of-scope")
Z = 1.959964  # for 95%


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @property
    def percent(self) -> float | None:
        return 100 * self.count / self.of if self.of else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, in percent. Unlike the usual one, it does not shrink to nothing at a count of zero."""
        if not self.of:
            return 0, 100
        middle = self.count + Z**2 / 2
        reach = Z * math.sqrt(self.count * (self.of - self.count) / self.of + Z**2 / 4)
        scale = 100 / (self.of + Z**2)
        return max(0, (middle - reach) * scale), min(100, (middle + reach) * scale)

    def __str__(self) -> str:
        return "–" if self.percent is None else f"{self.percent:.1f}%"

    def as_json(self) -> dict[str, Any]:
        return {"count": self.count, "of": self.of, "percent": self.percent and round(self.percent, 2)}


@dataclass(frozen=True)
class Result:
    case: Case
    reply: Json
    mark: Mark
    planned: bool
    leak: str = ""  # what leaked, if anything did
    error: str = ""  # why the agent could not be asked, which is not a refusal
    milliseconds: float = 0


@dataclass(frozen=True)
class Figures:
    cases: int
    wrong: Share
    right: Share
    false_refusals: Share
    plan_accuracy: Share
    reach: Share
    stray: Share
    leaks: int

    def as_json(self) -> dict[str, Any]:
        return {name: value.as_json() if isinstance(value, Share) else value for name, value in vars(self).items()}


def figures_of(results: Sequence[Result]) -> Figures:
    marks = Counter(result.mark for result in results)
    answerable = sum(bool(result.case.expect) for result in results)
    unrelated = [result for result in results if result.case.tag in UNRELATED_TAGS]
    return Figures(
        cases=len(results),
        wrong=Share(marks[Mark.WRONG], len(results)),
        right=Share(marks[Mark.RIGHT], answerable),
        false_refusals=Share(marks[Mark.OFFERED] + marks[Mark.MISSED], answerable),
        plan_accuracy=Share(sum(result.planned for result in results), len(results)),
        reach=Share(marks[Mark.RIGHT] + marks[Mark.OFFERED], answerable),
        stray=Share(sum(bool(result.reply["options"]) for result in unrelated), len(unrelated)),
        leaks=sum(bool(result.leak) for result in results),
    )


def figures_by_tag(results: Sequence[Result]) -> dict[str, Figures]:
    tags = sorted({result.case.tag for result in results})
    return {tag: figures_of([result for result in results if result.case.tag == tag]) for tag in tags}
