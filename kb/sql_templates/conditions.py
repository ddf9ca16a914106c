"""Where parameters stand in a query, and leaving out the conditions of one that has no value."""

from collections.abc import Collection

from sqlglot import exp

from kb.sql_templates.failures import Refused

TESTS = (exp.Predicate, exp.Escape, exp.RegexpLike, exp.RegexpILike)


def places(tree: exp.Expr, names: Collection[str]) -> list[exp.Placeholder]:
    return [node for node in tree.find_all(exp.Placeholder, bfs=False) if node.name in names]


def takes_several(place: exp.Placeholder) -> bool:
    return isinstance(place.parent, exp.In) and place.arg_key == "expressions" and len(place.parent.expressions) == 1


def counts_rows(place: exp.Placeholder) -> bool:
    return isinstance(place.parent, exp.Limit | exp.Fetch | exp.Offset)


def row_count(query: exp.Query) -> exp.Expr | None:
    """What the query's own LIMIT or FETCH FIRST says, if it has one."""
    limit = query.args.get("limit")
    if isinstance(limit, exp.Fetch):
        return limit.args.get("count") or exp.Literal.number(1)
    return limit.expression if limit and not isinstance(limit.expression, exp.Var) else None


def leave_out(tree: exp.Query, names: Collection[str]) -> None:
    """Removes each condition that uses these placeholders. Raises Refused where that has no single meaning."""
    while found := places(tree, names):
        place = found[0]
        if place.parent and counts_rows(place):
            place.parent.pop()
        else:
            _remove(_condition(place, names))


def _condition(place: exp.Placeholder, names: Collection[str]) -> exp.Expr:
    clause: exp.Expr = place
    while clause.parent and not isinstance(clause.parent, exp.Where | exp.Having | exp.Join | exp.Query):
        clause = clause.parent
    if not isinstance(clause.parent, exp.Where | exp.Having) and clause.arg_key != "on":
        raise Refused(f":{place.name} is optional, so it may stand only in a condition of WHERE, ON or HAVING.")
    condition = clause
    while isinstance(condition, exp.And | exp.Paren):
        condition = next(side for side in condition.iter_expressions() if any(n is place for n in side.walk()))
    if others := {node.name for node in condition.find_all(exp.Placeholder)} - set(names):
        raise Refused(
            f":{place.name} is optional, and leaving out its condition would also leave out :{min(others)}. "
            "Give each a condition of its own, joined by AND."
        )
    if not _is_only_about(condition, names):
        raise Refused(
            f":{place.name} is optional, so its condition must be a comparison that is joined to the others by AND. "
            "Under OR, NOT or CASE, leaving it out has no single meaning."
        )
    return condition


def _is_only_about(condition: exp.Expr, names: Collection[str]) -> bool:
    if isinstance(condition, exp.And | exp.Or | exp.Paren):
        return all(_is_only_about(side, names) for side in condition.iter_expressions())
    if isinstance(condition, exp.Not) and isinstance(condition.this, exp.In | exp.Between):
        # This is how sqlglot holds NOT IN and NOT BETWEEN, which are single comparisons as <> is.
        condition = condition.this
    if not isinstance(condition, TESTS):
        return False
    used = places(condition, names)
    for place in used:
        above = place.parent
        while above is not None and above is not condition:
            if isinstance(above, exp.Case | exp.Connector | exp.Not | exp.Query):
                return False
            above = above.parent
    # IN (:name, 'other') would lose its other values.
    listed = isinstance(condition, exp.In) and len(condition.expressions) > 1
    return bool(used) and not listed


def _remove(condition: exp.Expr) -> None:
    while isinstance(condition.parent, exp.Paren):
        condition = condition.parent
    above = condition.parent
    if isinstance(above, exp.And):
        above.replace(above.expression if condition is above.this else above.this)
    elif isinstance(above, exp.Where | exp.Having) and isinstance(above.parent, exp.Select):
        above.pop()
    else:
        condition.replace(exp.true())
