"""The rows of the form's table of parameters, and first guesses at them from the SQL."""

import re
from contextlib import suppress
from typing import Any

from django import forms
from sqlglot import exp

from kb.errors import Invalid
from kb.sql_templates import conditions, dialects
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.resolution import resolve
from kb.sql_templates.template import ParameterType

PARTS = ("name", "type", "column", "optional", "default", "min", "max")

Row = dict[str, Any]


def read_sql(sql: str, layer: SourceContent) -> tuple[list[str], dict[str, Row], list[str]]:
    """The names of the outputs, a row for each placeholder, and the tables that are read. Raises Refused."""
    tree = dialects.parse(sql, layer.engine)
    found = resolve(tree, layer)
    used: dict[str, Row] = {}
    for place in tree.find_all(exp.Placeholder, bfs=False):
        test = place.find_ancestor(exp.Predicate)
        columns = found.describe(test).columns if test else ()
        if period := re.fullmatch(r"(.+)_(start|end)", place.name):
            guess = {"name": period[1], "type": "period"}
        elif isinstance(test, exp.EQ | exp.In) and len(columns) == 1:
            guess = {"name": place.name, "type": "value", "column": columns[0]}
        else:
            guess = {"name": place.name, "type": "integer" if conditions.counts_rows(place) else "number"}
        used.setdefault(place.name, guess)
    return [output.name for output in found.outputs], used, [name for _, name in found.tables]


def in_step(rows: list[Row], used: dict[str, Row], guessed: set[str]) -> list[Row]:
    """Adds a row for each new placeholder. An untouched guess goes with its placeholder: it was half typed."""

    def placeholders(row: Row) -> set[str]:
        return {row["name"].strip() + end for end in ("", "_start", "_end")}

    def added_to(row: Row) -> bool:
        return any(row.get(part) for part in ("optional", "default", "min", "max"))

    kept = [row for row in rows if row["name"] not in guessed or added_to(row) or placeholders(row) & used.keys()]
    bound = {placeholder for row in kept for placeholder in placeholders(row)}
    return [*kept, *{row["name"]: row for placeholder, row in used.items() if placeholder not in bound}.values()]


def boxes(columns: set[str]) -> dict[str, forms.Field]:
    return {
        "name": forms.CharField(),
        "type": forms.ChoiceField(choices=[(each.value, each.label) for each in ParameterType]),
        "column": forms.ChoiceField(choices=[(column, column or "None") for column in sorted(columns | {""})]),
        "optional": forms.BooleanField(),
        **{part: forms.CharField() for part in ("default", "min", "max")},
    }


def parameters_in(rows: list[dict[str, forms.BoundField]]) -> dict[str, Row]:
    """Raises Invalid, with a box's name as the field."""
    parameters: dict[str, Row] = {}
    for row in rows:
        typed = {part: box.field.to_python(box.value()) for part, box in row.items()}
        body = {part: value for part, value in typed.items() if value not in ("", None)}
        if (name := body.pop("name", "")) in parameters:
            raise Invalid(row["name"].name, "Another parameter has this name.")
        if name:
            parameters[name] = body | {part: _number(row[part], body[part]) for part in body.keys() & {"min", "max"}}
    return parameters


def _number(box: forms.BoundField, text: str) -> int | float:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    raise Invalid(box.name, "A parameter's limit should be a number.")
