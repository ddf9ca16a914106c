"""A query's result, or a row quoted from a document, as a person reads it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from kb.documents.blocks import cells as cells_of

_YEAR = re.compile(r"(?:^|[_ ])(?:year|yr|fy)$", re.IGNORECASE)
_IDENTIFIER = re.compile(r"(?i:(?:^|[_ ])(?:id|no|number|code|zip|postcode))$|[a-z]I[dD]$")


@dataclass(frozen=True)
class Column:
    heading: str  # with its unit
    cells: list[Any]
    shown: list[str]
    is_measure: bool  # numbers that say how much, as a year or an order number does not


def columns_of(part: dict[str, Any]) -> list[Column]:
    columns = []
    for i, name in enumerate(part["columns"]):
        cells = [row[i] for row in part["rows"]]
        numbers = {j: Decimal(str(cell)) for j, cell in enumerate(cells) if is_number(cell)}
        labels = all(isinstance(cells[j], int) for j in numbers) and (_YEAR.search(name) or _IDENTIFIER.search(name))
        # The same decimal places all the way down, and as many as it takes to round nothing.
        places = max((max(0, -int(number.as_tuple().exponent)) for number in numbers.values()), default=0)
        unit = part["units"][i]
        if places == 1 and re.fullmatch(r"[A-Z]{3}|[A-Z]{0,2}[$€£]", unit):
            places = 2
        shown = [
            f"{numbers[j]:{'' if labels else ','}.{places}f}" if j in numbers else "—" if cell is None else str(cell)
            for j, cell in enumerate(cells)
        ]
        words = name.replace("_", " ")
        heading = words[:1].upper() + words[1:] + (f" ({unit})" if unit else "")
        columns.append(Column(heading, cells, shown, bool(numbers) and not labels))
    return columns


def is_number(cell: object) -> bool:
    return isinstance(cell, int | float | Decimal) and not isinstance(cell, bool)


def quote_of(citation: dict[str, Any]) -> str:
    """The quoted words. A table's row is stored as Markdown, and says little without its headings."""
    quote: str = citation["quote"]
    lines = quote.split("\n")
    if not all(line.startswith("| ") and line.endswith(" |") for line in lines):
        return quote
    headings = cells_of(citation["table"].partition("\n")[0])
    rows = [row for row in map(cells_of, lines) if set(row) != {"---"}]
    return "\n".join(_in_words(row, headings) for row in [row for row in rows if row != headings] or rows)


def _in_words(row: list[str], headings: list[str]) -> str:
    names = headings if len(headings) == len(row) and headings != row else [""] * len(row)
    return " · ".join(f"{name}: {cell}" if name else cell for name, cell in zip(names, row, strict=True) if cell)
