"""The one way to run SQL on a source. Each layer assumes that the one before it failed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from sqlglot import exp

from kb.sql_templates import conditions, dialects, grammar, totals, zones
from kb.sql_templates.database import Database
from kb.sql_templates.dialects import quoted
from kb.sql_templates.engines.exchange import Bound, Request, Rows, Zoned
from kb.sql_templates.failures import Refused
from kb.sql_templates.fields import Resolution
from kb.sql_templates.layer import Engine, SourceContent
from kb.sql_templates.resolution import output_units, resolve


class Unfiltered(Enum):
    """Stands for an asker's attributes in a value scan, which reads every row."""

    EVERY_ROW = "every row"


Attributes = Mapping[str, Sequence[str]] | Unfiltered
Bindings = Mapping[str, Sequence[Bound]]  # placeholder -> its value, or its values inside IN
Columns = Mapping[str, frozenset[str]]  # by table


@dataclass(frozen=True)
class Outcome:
    sql: str
    rows: Rows
    truncated: bool
    units: tuple[str, ...] = ()


def execute(
    database: Database,
    tree: exp.Expr,
    bindings: Bindings,
    *,
    attributes: Attributes,
    most_rows: int,
    zone: str = "UTC",
    plan_only: bool = False,
) -> Outcome:
    """Raises a Failure. With `plan_only`, the database checks the query and reads no row."""
    layer, engine = database.layer, database.layer.engine
    query = grammar.check(tree.copy(), engine)
    found = resolve(query, layer)
    units, readable = output_units(query, layer), _readable(found, layer)
    used = _used(query, readable)
    zoned = Zoned() if plan_only and engine == Engine.SQLITE else database.zoned(used, zone)
    if zoned.lacks_zone_tables:
        zones.refuse_conversions(query)
    _rename_ctes(found)
    bindings = {**bindings, **_confine(found, layer, used, attributes, zoned, zone)}
    totals.require_rows(query)
    _force_limit(query, bindings, most_rows + 1)
    values = _bind(query, bindings, engine)
    sql = dialects.write(query, engine, pretty=True)
    fetched = database.fetch(Request(sql, values, readable, most_rows + 1, zone, plan_only))
    return Outcome(sql, Rows(fetched.columns, fetched.rows[:most_rows]), len(fetched.rows) > most_rows, units)


def _rename_ctes(found: Resolution) -> None:
    """Then no name can mean a CTE here and a table to the database, or the other way round."""
    for number, (cte, references) in enumerate(found.ctes, 1):
        name = f"cte {number}"
        cte.args["alias"].set("this", quoted(name))
        for reference in references:
            reference.set("alias", _alias_of(reference))
            reference.set("this", quoted(name))


def _confine(
    found: Resolution, layer: SourceContent, used: Columns, attributes: Attributes, zoned: Zoned, zone: str
) -> Bindings:
    """Replaces each table with a subquery of its listed columns and permitted rows, so nothing else is in sight."""
    bindings = {}
    for node, name in found.tables:
        table, real = layer.tables[name], dialects.table_node(name, layer.engine)
        # Qualified, since SQLite takes an unknown "name" on its own for text.
        real.set("alias", exp.TableAlias(this=exp.to_identifier("t")))
        # Only those that the query names, so that it outlives the loss of any other.
        wanted = sorted(used[name] & table.columns.keys()) or sorted(table.columns)[:1]
        columns = [exp.column(quoted(column), "t") for column in wanted]
        shown = [zones.local(c, zone, layer.engine) if (name, c.name) in zoned.columns else c for c in columns]
        select = exp.Select(expressions=shown, from_=exp.From(this=real))
        if table.row_filter and not isinstance(attributes, Unfiltered):
            permitted: exp.Expr = exp.EQ(this=exp.Literal.number(1), expression=exp.Literal.number(0))
            if held := attributes.get(table.row_filter.attribute):
                # A template's own placeholders start with a letter.
                placeholder = f"_rows{list(layer.tables).index(name) + 1}"
                bindings[placeholder] = [held] if isinstance(held, str) else held
                text = _exact_text(exp.column(quoted(table.row_filter.column), "t"), layer.engine)
                permitted = exp.In(this=text, expressions=[exp.Placeholder(this=placeholder)])
            select.set("where", exp.Where(this=permitted))
        node.replace(exp.Subquery(this=select, alias=_alias_of(node)))
    return bindings


def _exact_text(column: exp.Column, engine: Engine) -> exp.Expr:
    """A column's own collation may ignore case, accents or padding, and would then admit another's rows."""
    text = exp.cast(column, exp.DType.TEXT)
    if engine == Engine.MYSQL:
        return exp.Cast(this=text, to=exp.DataType(this=exp.DType.BINARY))
    return exp.Collate(this=text, expression=quoted("BINARY" if engine == Engine.SQLITE else "default"))


def _alias_of(table: exp.Table) -> exp.Expr:
    return table.args.get("alias") or exp.TableAlias(this=table.this.copy())


def _force_limit(query: exp.Query, bindings: Bindings, most: int) -> None:
    own = conditions.row_count(query)
    count: object = most
    if isinstance(own, exp.Placeholder):
        count = next(iter(bindings.get(own.name, ())), None)
    elif own is not None:
        count = own.to_py() if own.is_int else None
    if not isinstance(count, int) or count < 0:
        raise Refused("The outermost LIMIT takes a whole number, or a parameter that holds one.")
    if count >= most:
        query.set("limit", exp.Limit(expression=exp.Literal.number(most)))


def _bind(query: exp.Query, bindings: Bindings, engine: Engine) -> dict[str, Bound]:
    """Gives each value a placeholder of its own, in the engine's form."""
    values: dict[str, Bound] = {}
    for place in list(query.find_all(exp.Placeholder, bfs=False)):
        given = bindings.get(place.name, ())
        if not given or (len(given) > 1 and not conditions.takes_several(place)):
            raise Refused(f":{place.name} needs exactly one value here.")
        # No other placeholder starts with two underscores, so the names of several values are free.
        names = [place.name] if len(given) == 1 else [f"__{place.name}_{n}" for n in range(1, len(given) + 1)]
        values.update(zip(names, given, strict=True))
        if engine == Engine.POSTGRESQL:
            numbers = {name: str(number) for number, name in enumerate(values, 1)}
            names = [numbers[name] for name in names]
        placeholders = [exp.Placeholder(this=name) for name in names]
        place.replace(placeholders if len(placeholders) > 1 else placeholders[0])
    return values


def _used(query: exp.Query, readable: Columns) -> Columns:
    """The columns that the query may name or show. It is enough that none is missed."""
    starred = any(not isinstance(star.parent, exp.Func) for star in query.find_all(exp.Star))
    if starred or any(join.method == "NATURAL" for join in query.find_all(exp.Join)):
        return readable
    named = {node.name.lower() for node in query.find_all(exp.Identifier)}
    return {table: frozenset(c for c in columns if c.lower() in named) for table, columns in readable.items()}


def _readable(found: Resolution, layer: SourceContent) -> dict[str, frozenset[str]]:
    tables = {name: layer.tables[name] for _, name in found.tables}
    return {
        name: frozenset([*table.columns, *([table.row_filter.column] if table.row_filter else [])])
        for name, table in tables.items()
    }
