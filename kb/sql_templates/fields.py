"""What is known of each column and expression in a query, once its names are resolved."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace

from sqlglot import exp

from kb.sql_templates.grammar import AGGREGATES, is_aggregate

# Finest first: a format's grain is that of its finest part.
STRFTIME = {"hour": "%H", "day": "%[djF]", "weekday": "%[wu]", "week": "%[WVU]", "month": "%m", "year": "%[YG]"}
TO_CHAR = {"hour": "HH", "day": "DD", "weekday": "DAY|DY", "week": "IW|WW", "month": "MM|MON", "quarter": "Q"}
TO_CHAR["year"] = "YY"
DATE_FORMAT = {"hour": "%[HhIkl]", "day": "%[dejD]", "weekday": "%[Waw]", "week": "%[UuVv]", "month": "%[mcMb]"}
DATE_FORMAT["year"] = "%[YyXx]"
FUNCTIONS = {"yearweek": "week", "weekofyear": "week", "monthname": "month", "dayofmonth": "day"}
FUNCTIONS |= {"dayname": "weekday", "dayofweek": "weekday"} | {grain: grain for grain in TO_CHAR}
UNITS = {"dow": "weekday", "isodow": "weekday", "isoyear": "year"} | {grain: grain for grain in TO_CHAR}


@dataclass(frozen=True)
class Field:
    name: str = ""
    key: str = ""
    # Equal for two expressions that say the same, however their names are spelt or qualified.
    meaning: Hashable = None
    columns: tuple[str, ...] = ()
    aggregates: tuple[str, ...] = ()
    grain: str | None = None
    grouping: bool = False
    grouped_within: bool = False  # it is a grouping of a CTE or a subquery, passed through
    relation: int | None = None  # for a plain column, which entry of a FROM clause it belongs to
    starred: bool = False  # it came from a table's *, so its position means nothing


@dataclass
class Resolution:
    """Nodes are looked up by identity, so this holds for one tree, as it was when it was resolved."""

    outputs: list[Field] = field(default_factory=list)
    tables: list[tuple[exp.Table, str]] = field(default_factory=list)  # each reference, with its name in the layer
    ctes: list[tuple[exp.CTE, list[exp.Table]]] = field(default_factory=list)  # each with its references
    # An output that is referred to by its alias or its position: the node, and the output's index.
    mentions: list[tuple[exp.Expr, exp.Query, int]] = field(default_factory=list)
    _known: dict[int, tuple[exp.Expr, Field]] = field(default_factory=dict)

    def note(self, node: exp.Expr, found: Field) -> None:
        self._known[id(node)] = node, found

    def describe(self, node: exp.Expr) -> Field:
        if id(node) in self._known:
            return self._known[id(node)][1]
        if isinstance(node, exp.Alias | exp.Paren | exp.Subquery):
            return self.describe(node.this)
        parts = [self.describe(child) for child in node.iter_expressions()]
        called = node.name.lower() if isinstance(node, exp.Anonymous) else ""
        own = [called] if called in AGGREGATES and (is_aggregate(node) or len(node.expressions) == 1) else []
        aggregates = distinct([*own, *(name for part in parts for name in part.aggregates)])
        plain = sorted((key, str(value)) for key, value in node.args.items() if value and isinstance(value, str | bool))
        grains = [part.grain for part in parts if part.grain]
        return Field(
            meaning=(node.key, called or tuple(plain), _type_of(node), tuple(part.meaning for part in parts)),
            columns=distinct(column for part in parts for column in part.columns),
            aggregates=aggregates,
            grain=None if aggregates else _grain(node, called, grains),
        )


def merged(first: Field, second: Field) -> Field:
    """One column that takes its values from two."""
    columns, aggregates = distinct(first.columns + second.columns), distinct(first.aggregates + second.aggregates)
    return replace(first, columns=columns, aggregates=aggregates)


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


def within(node: exp.Expr) -> list[exp.Expr]:
    """The node and all below it, down to but not into any inner query."""
    return list(node.walk(prune=lambda each: isinstance(each, exp.Select | exp.SetOperation)))


def gathers(node: exp.Expr) -> bool:
    return any(map(is_aggregate, within(node)))


def _type_of(node: exp.Expr) -> str:
    return str(node.this) if isinstance(node, exp.DataType) else ""


def _grain(node: exp.Expr, called: str, inner: list[str]) -> str | None:
    arguments = [each.name for each in node.expressions if isinstance(each, exp.Literal)] if called else []
    first = arguments[0] if arguments else ""
    if isinstance(node, exp.Extract):
        return UNITS.get(node.this.name.lower())
    if called in ("date_trunc", "date_part"):
        return UNITS.get(first.lower())
    if called in FUNCTIONS:
        return FUNCTIONS[called]
    if marked := {"strftime": STRFTIME, "date_format": DATE_FORMAT}.get(called):
        return next((grain for grain, mark in marked.items() if re.search(mark, first)), None)
    if called == "to_char":
        marks = re.sub(r'"[^"]*"', "", first.upper())
        found = next((grain for grain, mark in TO_CHAR.items() if re.search(mark, marks)), None)
        return inner[0] if inner and found == "day" else found
    if called == "date" or (isinstance(node, exp.Cast) and node.to.is_type("date")):
        starts = (re.match(r"start of (\w+)|(week)day", modifier.lower()) for modifier in arguments)
        return next((start[1] or start[2] for start in starts if start), inner[0] if inner else "day")
    if isinstance(node, exp.Div) and inner == ["month"] and node.expression.name == "3":
        return "quarter"
    if isinstance(node, exp.Predicate | exp.Sub) and len(inner) != 1:
        return None
    return next((grain for grain in TO_CHAR if grain in inner), None)
