"""A bar chart, for a result whose shape suits one: one label for each row, and something to measure."""

import re
from dataclasses import dataclass
from typing import Any

from kb.chat.tables import Column, columns_of, is_number

MOST_BARS, MOST_DATES, MOST_CHARTS = 25, 120, 2
_DATE = re.compile(r"\d{4}(?:-(?:\d\d|Q\d|W\d\d)(?:-\d\d)?)?")


@dataclass(frozen=True)
class Bar:
    label: str
    shown: str
    # As percentages of the axis, which always includes zero.
    start: float
    length: float

    @property
    def from_top(self) -> float:
        return round(100 - self.start - self.length, 2)


@dataclass(frozen=True)
class Chart:
    title: str
    bars: list[Bar]
    over_time: bool
    highest: str


def charts_for(part: dict[str, Any]) -> list[Chart]:
    """None for a result that was cut off: its shape would pass for the whole."""
    columns = columns_of(part)
    labels = [column for column in columns if not column.is_measure and len(set(column.shown)) > 1]
    if part["truncated"] or len(labels) != 1 or len(set(labels[0].shown)) < len(part["rows"]):
        return []
    names = labels[0].shown
    over_time = len(names) > 3 and all(map(_DATE.fullmatch, names)) and names == sorted(names)
    if len(names) > (MOST_DATES if over_time else MOST_BARS):
        return []
    measures = [c for c in columns if c.is_measure and all(map(is_number, c.cells)) and any(c.cells)]
    return [_chart(labels[0], measure, over_time) for measure in measures[:MOST_CHARTS]]


def _chart(label: Column, measure: Column, over_time: bool) -> Chart:
    values = [float(cell) for cell in measure.cells]
    low, high = min(0, *values), max(0, *values)
    bars = [
        Bar(
            name, shown, round(100 * (min(value, 0) - low) / (high - low), 2), round(100 * abs(value) / (high - low), 2)
        )
        for name, shown, value in zip(label.shown, measure.shown, values, strict=True)
    ]
    title = f"{measure.heading} by {label.heading.lower()}"
    return Chart(title, bars, over_time, measure.shown[values.index(max(values))])
