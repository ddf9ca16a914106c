"""The unit of an expression. In doubt there is none, since a wrong unit makes a wrong number."""

from collections.abc import Callable, Iterable

from sqlglot import exp

# "" is a bare number, such as a quantity. None is anything else that has no unit to show, such as a ratio.
Unit = str | None

_OF_FIRST = {"sum", "total", "avg", "round", "abs", "nullif", "lag", "lead", "first_value", "last_value"}
_OF_ALL = {"min", "max", "coalesce", "ifnull", "greatest", "least"}


def unit_of(node: exp.Expr, known: Callable[[exp.Expr], Unit]) -> Unit:
    """`known` gives the unit of a column or an inner query."""

    def shared(parts: Iterable[exp.Expr | None]) -> Unit:
        return agreed(unit_of(part, known) for part in parts if part and not _is_constant(part))

    called = node.name.lower() if isinstance(node, exp.Anonymous) else ""
    if isinstance(node, exp.Column | exp.Select | exp.SetOperation):
        return known(node)
    if isinstance(node, exp.Alias | exp.Paren | exp.Subquery | exp.Neg | exp.Filter | exp.Window):
        return unit_of(node.this, known)
    if isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.NUMERIC_TYPES):
        return unit_of(node.this, known)
    if called in _OF_FIRST:
        return shared(node.expressions[:1])
    if called in _OF_ALL or isinstance(node, exp.Distinct):
        return shared(node.expressions)
    if called in ("if", "iif"):
        return shared(node.expressions[1:])
    if isinstance(node, exp.Case):
        return shared([*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")])
    if isinstance(node, exp.Add | exp.Sub):
        return shared([node.this, node.expression])
    if isinstance(node, exp.Mul):
        # A constant other than 1 may turn one unit into another, as from kilograms to grams.
        factors = [unit_of(side, known) for side in (node.this, node.expression) if not _is_one(side)]
        named = [unit for unit in factors if unit != ""]
        return None if len(named) > 1 else next(iter(named), "")
    return "" if called == "count" else None


def agreed(units: Iterable[Unit]) -> Unit:
    different = set(units)
    return different.pop() if len(different) == 1 else None


def _is_constant(node: exp.Expr) -> bool:
    return isinstance(node, exp.Null) or node.is_number


def _is_one(node: exp.Expr) -> bool:
    return node.is_number and abs(node.to_py()) == 1
