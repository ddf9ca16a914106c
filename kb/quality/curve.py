"""Wrong against answered as the cut-off moves, and where to draw it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from kb.quality.figures import Share

# The plot area, as templates/quality/_chart.html clips it.
LEFT, RIGHT, TOP, BOTTOM = 42, 382, 26, 244
CEILINGS = (2, 4, 8, 12, 20, 40, 60, 80, 100)  # each has four whole or half steps


class Origin(StrEnum):
    CASES = "cases"
    PHRASINGS = "phrasings"
    ITEMS = "items"


@dataclass(frozen=True)
class Trial:
    """One question, its first match, and what answering with that match would be. It can be neither right nor wrong."""

    origin: str
    question: str
    found: int | None  # a revision's id
    confidence: float
    answerable: bool
    right: bool
    wrong: bool
    case: int | None = None

    def answered_at(self, cut_off: float) -> bool:
        return self.found is not None and self.confidence >= cut_off


@dataclass(frozen=True)
class Point:
    answered: Share
    wrong: Share
    right: Share


@dataclass(frozen=True)
class Chart:
    """Coordinates are text, so that no locale writes a comma in them."""

    line: str
    band: str
    across: list[tuple[str, str]]  # the place and label of each tick
    up: list[tuple[str, str]]
    spots: list[tuple[str, str]]  # of the marked points


def point_at(trials: Sequence[Trial], cut_off: float) -> Point:
    answered = [trial for trial in trials if trial.answered_at(cut_off)]
    return Point(
        answered=Share(len(answered), len(trials)),
        wrong=Share(sum(trial.wrong for trial in answered), len(trials)),
        right=Share(sum(trial.right for trial in answered), sum(trial.answerable for trial in trials)),
    )


def curve_of(trials: Sequence[Trial]) -> list[Point]:
    """From answering nothing to answering whatever has a match."""
    cut_offs = sorted({trial.confidence for trial in trials}, reverse=True)
    return [point_at(trials, cut_off) for cut_off in (float("inf"), *cut_offs)]


def chart_of(trials: Sequence[Trial], marked: Sequence[Point]) -> Chart:
    """The scale is set by the marked points, so the far end of the curve may leave the picture."""
    highest = max(point.wrong.interval[1] for point in marked)
    ceiling = next((each for each in CEILINGS if each >= 1.5 * highest), 100)

    def x(percent: float | None) -> str:
        return f"{LEFT + (RIGHT - LEFT) * (percent or 0) / 100:.1f}"

    def y(percent: float | None) -> str:
        return f"{BOTTOM - (BOTTOM - TOP) * (percent or 0) / ceiling:.1f}"

    points = curve_of(trials)
    upper = [f"{x(point.answered.percent)},{y(point.wrong.interval[1])}" for point in points]
    lower = [f"{x(point.answered.percent)},{y(point.wrong.interval[0])}" for point in reversed(points)]
    return Chart(
        line=" ".join(f"{x(point.answered.percent)},{y(point.wrong.percent)}" for point in points),
        band=" ".join(upper + lower),
        across=[(x(percent), f"{percent}%") for percent in range(0, 101, 25)],
        up=[(y(ceiling * i / 4), f"{ceiling * i / 4:g}%") for i in range(5)],
        spots=[(x(point.answered.percent), y(point.wrong.percent)) for point in marked],
    )
