"""Finding the conditions of a query, and the place of each in the text that the analyst typed."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from sqlglot import exp

from kb.sql_templates import dialects
from kb.sql_templates.failures import Refused
from kb.sql_templates.layer import Engine

# How many words and marks may lie between an expression's first or last name or literal, and its edge.
REACH = 6
MIRRORED: dict[type[exp.Expr], type[exp.Expr]] = {
    exp.EQ: exp.EQ,
    exp.GT: exp.LT,
    exp.GTE: exp.LTE,
    exp.LT: exp.GT,
    exp.LTE: exp.GTE,
}


class NotFound(Exception):
    """An expression's place in the text could not be made certain."""


@dataclass(frozen=True)
class Text:
    sql: str
    engine: Engine

    def span(self, node: exp.Expr) -> tuple[int, int]:
        """The parser places only names and literals, so this widens from those until the text reads as the node."""
        placed = [each.meta for each in node.walk() if "start" in each.meta]
        if not placed:
            raise NotFound
        start, end = min(meta["start"] for meta in placed), max(meta["end"] for meta in placed) + 1
        starts = [start, *reversed([word.start() for word in re.finditer(r"\w+|\S", self.sql[:start])][-REACH:])]
        ends = [end, *[end + word.end() for word in re.finditer(r"\w+|\S", self.sql[end : end + 200])][:REACH]]
        for left, right in sorted(product(range(len(starts)), range(len(ends))), key=sum):
            with suppress(Refused):
                if dialects.parse(f"SELECT {self.sql[starts[left] : ends[right]]}", self.engine).selects == [node]:
                    return starts[left], ends[right]
        raise NotFound

    def of(self, node: exp.Expr) -> str:
        start, end = self.span(node)
        return self.sql[start:end]


def conjuncts(condition: exp.Expr | None) -> list[exp.Expr]:
    """The conditions that must all hold."""
    found, waiting = [], [condition] if condition else []
    while waiting:
        node = waiting.pop()
        if isinstance(node, exp.Where | exp.Having | exp.Paren | exp.And):
            waiting += reversed(list(node.iter_expressions()))
        else:
            found.append(node)
    return found


def compared(test: exp.Expr) -> tuple[exp.Expr, type[exp.Expr], exp.Expr] | None:
    """A comparison as what varies, the operator and what is fixed, whichever way round it is written."""
    if type(test) not in MIRRORED:
        return None
    if not _is_fixed(test.this):
        return (test.this, type(test), test.expression) if _is_fixed(test.expression) else None
    return None if _is_fixed(test.expression) else (test.expression, MIRRORED[type(test)], test.this)


def called(node: exp.Expr) -> str:
    return node.name.lower() if isinstance(node, exp.Anonymous) else ""


def _is_fixed(node: exp.Expr) -> bool:
    return node.find(exp.Column, exp.Star, exp.Placeholder, exp.Query) is None
