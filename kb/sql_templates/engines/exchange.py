"""What passes between the gate and an engine."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

LONGEST_CONNECT = 5

Bound = str | int | float | Decimal | date | None
Place = tuple[str, str]  # a table and one of its columns


@dataclass(frozen=True)
class Request:
    sql: str
    values: Mapping[str, Bound]  # in the order of their numbers, for an engine that numbers them
    readable: Mapping[str, frozenset[str]]  # table -> columns
    most_rows: int
    zone: str = "UTC"
    plan_only: bool = False  # the database checks the query, and reads no row


@dataclass(frozen=True)
class Zoned:
    """The columns of timestamps with a zone that the database's session cannot show in the agent's."""

    columns: frozenset[Place] = frozenset()
    lacks_zone_tables: bool = False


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
    comments: Mapping[str | Place, str] = field(default_factory=dict)  # by table, and by (table, column)
    views: frozenset[str] = frozenset()
    # Keys of one column only: a part of a longer key would join rows that do not belong together.
    foreign_keys: Mapping[Place, Place] = field(default_factory=dict)
    unique_keys: Mapping[str, tuple[tuple[str, ...], ...]] = field(default_factory=dict)  # the primary key first


def keys_by_table(keys: Iterable[tuple[str, Iterable[str]]]) -> dict[str, tuple[tuple[str, ...], ...]]:
    found: dict[str, tuple[tuple[str, ...], ...]] = {}
    for table, columns in keys:
        found[table] = tuple(dict.fromkeys([*found.get(table, ()), tuple(columns)]))
    return found
