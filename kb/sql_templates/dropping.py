"""Leaving output columns out of a query. A grouping leaves GROUP BY too, so that its rows merge."""

from collections.abc import Collection, Hashable

from sqlglot import exp

from kb.sql_templates.failures import Refused
from kb.sql_templates.fields import Field, Resolution, gathers, within
from kb.sql_templates.grammar import is_aggregate
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.resolution import resolve


def drop(tree: exp.Query, names: Collection[str], source: SourceContent) -> None:
    """Changes the tree. Raises Refused where the query would no longer mean what its remaining columns say."""
    if not names:
        return
    found = resolve(tree, source)
    gone = {_position(name, found.outputs) for name in names}
    if len(gone) == len(found.outputs):
        raise Refused("At least one column has to stay.")
    selects = _branches(tree)
    if isinstance(tree, exp.SetOperation):
        _drop_from_order(tree, gone, set(), found)
    for select in selects:
        _drop_from_select(select, gone, found)
    for node, query, position in found.mentions:
        if isinstance(node, exp.Literal) and any(query is each for each in [tree, *selects]):
            node.set("this", str(position + 1 - sum(other < position for other in gone)))


def _position(name: str, outputs: list[Field]) -> int:
    matches = [i for i, output in enumerate(outputs) if output.name.lower() == name.lower()]
    if len(matches) != 1:
        raise Refused(f"{name} is not the name of exactly one output column.")
    return matches[0]


def _branches(query: exp.Expr) -> list[exp.Select]:
    if isinstance(query, exp.Subquery):
        return _branches(query.this)
    if isinstance(query, exp.Union) and not query.args.get("distinct"):
        return _branches(query.this) + _branches(query.expression)
    if not isinstance(query, exp.Select):
        raise Refused("Without a column, UNION, INTERSECT and EXCEPT compare other rows. Only UNION ALL can drop one.")
    if any(item.is_star for item in query.expressions if isinstance(item, exp.Star | exp.Column)):
        raise Refused("Name the output columns instead of *, to make one droppable.")
    if query.args.get("distinct") and query.args["distinct"].args.get("on"):
        raise Refused("A query with DISTINCT ON cannot drop a column.")
    return [query]


def _drop_from_select(select: exp.Select, gone: set[int], found: Resolution) -> None:
    items = list(select.expressions)
    group = select.args.get("group")
    keys = list(group.iter_expressions()) if group else []
    groupings = {i: item for i, item in enumerate(items) if group and _loose(item, set(), found)}
    groupings = {i: item for i, item in groupings.items() if not gathers(item) and not item.find(exp.Window)}
    leaving = _leaving_keys(select, keys, groupings, gone, found) if gone & groupings.keys() else []
    staying = {found.describe(key).meaning for key in keys if not any(key is other for other in leaving)}
    # What no longer has one value in each row of the result.
    vanished = {
        found.describe(column).meaning
        for node in [*leaving, *(groupings[i] for i in gone & groupings.keys() if leaving)]
        for column in _loose(_spelt_out(node, select, found), staying, found)
    }
    kept = [item for i, item in enumerate(items) if i not in gone]
    for node in filter(None, [*kept, select.args.get("having"), *(select.args.get("windows") or [])]):
        if column := _needs(node, vanished, staying, select, found):
            raise Refused(f"{column.name} is still used once its grouping is dropped.")
    summed = bool(group) or any(map(gathers, items))
    if summed and not staying and not any(map(gathers, kept)):
        raise Refused("Nothing that is left sums up the rows.")

    order = select.args.get("order")
    stale = [t for t in (order.expressions if order else []) if _needs(t.this, vanished, staying, select, found)]
    _drop_from_order(select, gone, {id(term) for term in stale}, found, groupings.keys())
    for key in leaving:
        key.pop()
    if group and not staying:
        group.pop()
    for node, query, position in found.mentions:
        if query is select and position in gone:
            node.replace(exp.Paren(this=items[position].unalias().copy()))
    select.set("expressions", kept)


def _leaving_keys(
    select: exp.Select, keys: list[exp.Expr], groupings: dict[int, exp.Expr], gone: set[int], found: Resolution
) -> list[exp.Expr]:
    if any(isinstance(key, exp.Rollup | exp.Cube | exp.GroupingSets | exp.Tuple) for key in keys):
        raise Refused("A grouping cannot be dropped from ROLLUP, CUBE, GROUPING SETS or a list in parentheses.")
    meanings = {found.describe(key).meaning for key in keys}
    own_key = {i for i, item in groupings.items() if found.describe(item).meaning in meanings}
    leaving = []
    for key in keys:
        meaning, key_columns = found.describe(key).meaning, _fields(_spelt_out(key, select, found), found)
        owners = [
            i
            for i, item in groupings.items()
            if found.describe(item).meaning == meaning
            or (i not in own_key and any(found.describe(part).meaning == meaning for part in within(item)))
        ]
        read = {column.meaning for column in key_columns}
        owners = owners or [i for i, item in groupings.items() if read & {f.meaning for f in _fields(item, found)}]
        if not owners:
            # A key that is not shown, such as an id, goes with the columns of its own table.
            for tables in ({column.relation for column in key_columns}, _joined_to(key_columns, select, found)):
                sharing = (i for i, item in groupings.items() if tables & {f.relation for f in _fields(item, found)})
                owners = owners or list(sharing)
            if not owners or (owners[0] in gone and not gone.issuperset(owners)):
                raise Refused(f"GROUP BY also has {key.sql()}, which is not shown, so the rows would not merge.")
        if gone.issuperset(owners):
            leaving.append(key)
    return leaving


def _joined_to(columns: list[Field], select: exp.Select, found: Resolution) -> set[int | None]:
    tables: set[int | None] = set()
    for join in select.args.get("joins") or []:
        for test in join.args["on"].find_all(exp.EQ) if join.args.get("on") else ():
            sides = [found.describe(side) for side in (test.this, test.expression)]
            if any(side.meaning == column.meaning for side in sides for column in columns):
                tables |= {side.relation for side in sides}
    return tables - {None}


def _drop_from_order(
    query: exp.Query, gone: set[int], stale: set[int], found: Resolution, groupings: Collection[int] = ()
) -> None:
    if not (order := query.args.get("order")):
        return
    shown = found.outputs if isinstance(query, exp.SetOperation) else [found.describe(item) for item in query.selects]
    kept = {each.meaning for i, each in enumerate(shown) if i not in gone}
    terms = []
    for place, term in enumerate(order.expressions):
        meaning = found.describe(term.this.this if isinstance(term.this, exp.Collate) else term.this).meaning
        dropped = [i for i in gone if shown[i].meaning == meaning and meaning not in kept]
        # Under a LIMIT the first key chooses the rows, so it goes on choosing them when it is not shown.
        chooses = place == 0 and query.args.get("limit") and not any(i in groupings for i in dropped)
        if chooses and dropped and isinstance(query, exp.SetOperation):
            raise Refused("This column chooses the rows that LIMIT keeps.")
        if id(term) not in stale and (chooses or not dropped):
            terms.append(term)
    order.set("expressions", terms)
    if not terms:
        order.pop()


def _spelt_out(node: exp.Expr, select: exp.Select, found: Resolution) -> exp.Expr:
    """The output's expression, for a node that is its alias or position."""
    for mention, query, position in found.mentions:
        if mention is node and query is select:
            return select.selects[position]
    return node


def _fields(node: exp.Expr, found: Resolution) -> list[Field]:
    return [found.describe(column) for column in _loose(node, set(), found)]


def _loose(node: exp.Expr, keys: set[Hashable], found: Resolution) -> list[exp.Expr]:
    """The columns and positions in an expression that are in no aggregate, and in none of these keys."""
    call = node.this if isinstance(node, exp.Filter | exp.WithinGroup) else node
    if is_aggregate(call) or found.describe(node).meaning in keys:
        return []
    if isinstance(node, exp.Column) or any(node is mention for mention, _, _ in found.mentions):
        return [node]
    return [column for child in node.iter_expressions() for column in _loose(child, keys, found)]


def _needs(
    node: exp.Expr, vanished: set[Hashable], keys: set[Hashable], select: exp.Select, found: Resolution
) -> exp.Expr | None:
    columns = (c for each in _loose(node, keys, found) for c in _loose(_spelt_out(each, select, found), keys, found))
    return next((column for column in columns if found.describe(column).meaning in vanished), None)
