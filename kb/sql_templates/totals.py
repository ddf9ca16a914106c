"""A total of no rows is no row. SQL would give one row of NULL or 0, which reads as a measured number."""

from collections.abc import Mapping

from sqlglot import exp

from kb.sql_templates.fields import gathers, within

_Ctes = Mapping[str, exp.Expr]


def require_rows(query: exp.Query) -> None:
    """Changes a tree whose CTEs have names of their own. Totals side by side stay while any of them has rows."""
    _require(query, {cte.alias: cte.this for cte in query.find_all(exp.CTE)})


def _require(query: exp.Expr, ctes: _Ctes) -> exp.Expr:
    if isinstance(query, exp.Subquery):
        _require(query.this, ctes)
    elif isinstance(query, exp.Union):
        _require(query.this, ctes)
        _require(query.expression, ctes)
    elif isinstance(query, exp.Select):
        if totals := _inner_totals(query, ctes):
            query.where(exp.or_(*(exp.Exists(this=_require(total.copy(), ctes)) for total in totals)), copy=False)
        if _sums_everything(query):
            count = exp.Anonymous(this="COUNT", expressions=[exp.Star()])
            query.having(exp.GT(this=count, expression=exp.Literal.number(0)), copy=False)
    return query


def _sums_everything(select: exp.Select) -> bool:
    if group := select.args.get("group"):
        return group.find(exp.Rollup, exp.Cube, exp.GroupingSets) is not None
    return bool(select.args.get("from_")) and any(map(gathers, select.expressions))


def _inner_totals(select: exp.Select, ctes: _Ctes) -> list[exp.Select]:
    """The queries that this one reads, if each gives a row even when it has found none."""
    if first := select.args.get("from_"):
        sources = [entry.this for entry in (first, *(select.args.get("joins") or []))]
        read = [ctes.get(each.name) if isinstance(each, exp.Table) else each.unnest() for each in sources]
    else:
        read = [node for item in select.expressions for node in within(item) if isinstance(node, exp.Select)]
    totals = [q for q in read if isinstance(q, exp.Select) and (_sums_everything(q) or _inner_totals(q, ctes))]
    return totals if len(totals) == len(read) else []
