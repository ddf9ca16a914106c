from datetime import date, datetime
from decimal import Decimal
from typing import Any

from django import template

from kb.review.agents import Agent

register = template.Library()


@register.filter
def day_for(moment: str, agent: Agent) -> date:
    """The day of an ISO date or time, in the agent's time zone."""
    parsed = datetime.fromisoformat(moment)
    return (parsed.astimezone(agent.zone) if parsed.tzinfo else parsed).date()


@register.inclusion_tag("chat/table.html")
def result_table(part: dict[str, Any]) -> dict[str, Any]:
    columns = [[row[i] for row in part["rows"]] for i in range(len(part["columns"]))]
    numeric = [any(map(_is_number, cells)) for cells in columns]
    shown = [_column(cells) for cells in columns]
    return {
        "headings": [(name.replace("_", " "), right) for name, right in zip(part["columns"], numeric, strict=True)],
        "rows": [list(zip(row, numeric, strict=True)) for row in zip(*shown, strict=True)],
    }


def _is_number(cell: object) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _column(cells: list[Any]) -> list[str]:
    """Numbers get the same decimal places all the way down, and none is rounded beyond a float's own noise."""
    numbers = {i: Decimal(f"{c:.15g}" if isinstance(c, float) else c) for i, c in enumerate(cells) if _is_number(c)}
    places = max((max(0, -int(number.as_tuple().exponent)) for number in numbers.values()), default=0)
    # A whole number below 10,000 may be a year.
    grouped = "," if places or any(abs(number) >= 10_000 for number in numbers.values()) else ""
    return [
        f"{numbers[i]:{grouped}.{places}f}" if i in numbers else "—" if cell is None else str(cell)
        for i, cell in enumerate(cells)
    ]
