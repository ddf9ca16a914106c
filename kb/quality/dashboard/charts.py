"""Figures as shapes. Positions are percentages of the plot, so a chart fits any width without shrinking its text."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from kb.quality.dashboard.counting import Figures
from kb.quality.dashboard.period import Period

Writer = Callable[[float], str]
BAR_SHARE = 0.76  # of its step's width


@dataclass(frozen=True)
class Block:
    series: int
    x: float
    y: float
    width: float
    height: float
    title: str


@dataclass(frozen=True)
class Dot:
    series: int
    x: float
    y: float
    title: str


@dataclass(frozen=True)
class Chart:
    step: str
    series: list[str]
    ticks: list[str]  # from the top down
    ends: list[str]
    rows: list[tuple[str, list[str]]]
    whole: list[str]
    blocks: list[Block]
    dots: list[Dot]
    lines: list[tuple[Dot, Dot]]


def count(number: float) -> str:
    return f"{number:,.0f}"


def duration(milliseconds: float) -> str:
    return f"{milliseconds:,.0f} ms" if milliseconds < 1000 else f"{round(milliseconds / 1000, 2):,g} s"


def amount(number: float) -> str:
    """Two decimal places, and as many more as it takes to round nothing."""
    whole, _, places = f"{number:,.6f}".partition(".")
    return f"{whole}.{places.rstrip('0'):0<2}"


def columns(
    period: Period, series: Mapping[str, str], whole: Figures, steps: Sequence[Figures], write: Writer = count
) -> Chart:
    """The series stacked, the first at the bottom."""
    values = [[float(step.get(name) or 0) for name in series] for step in steps]
    top, width = _round_above(max(map(sum, values)), 2 if write is count else 0), 100 / len(steps)
    blocks = [
        Block(
            n,
            round(width * (i + (1 - BAR_SHARE) / 2), 2),
            round(100 - 100 * sum(stack[: n + 1]) / top, 2),
            round(width * BAR_SHARE, 2),
            round(100 * value / top, 2),
            f"{label}, {name}: {write(value)}",
        )
        for i, (stack, (_, label)) in enumerate(zip(values, period.labels(), strict=True))
        for n, (name, value) in enumerate(zip(series.values(), stack, strict=True))
        if value
    ]
    return _chart(period, series, whole, values, write, top, blocks, [], [])


def curves(period: Period, series: Mapping[str, str], whole: Figures, steps: Sequence[Figures], write: Writer) -> Chart:
    """A step with no figure is a break in the line, never a zero."""
    values = [[step.get(name) for name in series] for step in steps]
    top, width = _round_above(max(value or 0 for each in values for value in each), 2), 100 / len(steps)
    tracks = [
        [
            None
            if each[n] is None
            else Dot(
                n,
                round(width * (i + 0.5), 2),
                round(100 - 100 * (each[n] or 0) / top, 2),
                f"{label}, {name}: {write(each[n] or 0)}",
            )
            for i, (each, (_, label)) in enumerate(zip(values, period.labels(), strict=True))
        ]
        for n, name in enumerate(series.values())
    ]
    dots = [dot for track in tracks for dot in track if dot]
    lines = [(left, right) for track in tracks for left, right in pairwise(track) if left and right]
    return _chart(period, series, whole, values, write, top, [], dots, lines)


def bars(counts: Mapping[str, int]) -> list[tuple[str, int, float]]:
    """Each label with its count and the length of its bar. Empty if there is nothing to count."""
    most = max(counts.values())
    return [(label, n, round(100 * n / most, 2)) for label, n in counts.items()] if most else []


def _chart(
    period: Period,
    series: Mapping[str, str],
    whole: Figures,
    values: Sequence[Sequence[float | None]],
    write: Writer,
    top: float,
    blocks: list[Block],
    dots: list[Dot],
    lines: list[tuple[Dot, Dot]],
) -> Chart:
    def cells(figures: Sequence[float | None]) -> list[str]:
        return ["—" if figure is None else write(float(figure)) for figure in figures]

    labels = period.labels()
    return Chart(
        step=period.step,
        series=list(series.values()),
        ticks=[write(top), write(top / 2), "0"],
        ends=list(dict.fromkeys([labels[0][0], labels[-1][0]])),
        rows=[(label, cells(figures)) for (_, label), figures in zip(labels, values, strict=True)],
        whole=cells([whole[name] for name in series]),
        blocks=blocks,
        dots=dots,
        lines=lines,
    )


def _round_above(highest: float, least: float) -> float:
    """The top of an axis: a round number, whose half is round too."""
    highest = max(highest, least) or 1
    unit = 10.0 ** math.floor(math.log10(highest))
    leads = (2, 4, 6, 8, 10) if unit == 1 else (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10)
    return next(lead * unit for lead in leads if lead * unit >= highest * (1 - 1e-9))
