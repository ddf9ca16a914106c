"""What passes between the gate and an engine."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

Bound = str | int | float | Decimal | date | None


@dataclass(frozen=True)
class Request:
    sql: str
    values: Mapping[str, Bound]  # in the order of their numbers, for an engine that numbers them
    readable: Mapping[str, frozenset[str]]  # table -> columns
    most_rows: int
    zone: str = "UTC"


@dataclass(frozen=True)
class Rows:
    columns: tuple[str, ...]
    rows: list[tuple[Any, ...]]


@dataclass(frozen=True)
class Catalog:
    tables: Mapping[str, Mapping[str, str]]  # table -> column -> type
    # Other names for a table: with its schema, where it does not need one.
    aliases: Mapping[str, str]
    can_write: bool = False
