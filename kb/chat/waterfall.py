"""A stored trace as rows with bars on one time axis."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from kb.planner.kept_calls import Spans, calls_in, cost_of

# Of the axis, in percent, so that the quickest stage can still be seen.
THINNEST = 0.6


@dataclass(frozen=True)
class Bar:
    """SVG lengths."""

    x: str
    width: str


@dataclass(frozen=True)
class Waterfall:
    stages: Spans
    milliseconds: float
    calls: int
    tokens: int
    cost: str


def waterfall(trace: Spans) -> Waterfall:
    spans: Spans = []
    end = 0.0
    for span in trace:
        spans.append({"started": end, "calls": []} | span)
        end = max(end, spans[-1]["started"] + span["milliseconds"])
    stages = [
        span
        | {
            "bar": _bar(span, end),
            "calls": [
                call | {"bar": _bar(call, end), "cost": _amount(Decimal(call["cost"]))} for call in span["calls"]
            ],
        }
        for span in spans
    ]
    calls = calls_in(trace)
    tokens = sum(call["tokens_in"] + call["tokens_out"] for call in calls)
    return Waterfall(stages, end, len(calls), tokens, _amount(cost_of(trace)))


def _bar(timed: dict[str, Any], total: float) -> Bar:
    scale = 100 / total if total else 0
    width = min(max(timed["milliseconds"] * scale, THINNEST), 100)
    return Bar(f"{min(timed['started'] * scale, 100 - width):.2f}%", f"{width:.2f}%")


def _amount(cost: Decimal) -> str:
    return f"{cost.normalize():f}"
