"""The gate's second layer: every table and every column that a query names is in the semantic layer."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from itertools import count

from sqlglot import exp

from kb.sql_templates import dialects
from kb.sql_templates.failures import Refused
from kb.sql_templates.fields import Field, Resolution, gathers, merged, within
from kb.sql_templates.grammar import is_aggregate
from kb.sql_templates.layer import Engine, SourceContent
from kb.sql_templates.locations import server_at
from kb.sql_templates.units import Unit, agreed, unit_of


@dataclass
class _Relation:
    key: str | None
    fields: list[Field]
    joined: set[str] = field(default_factory=set)  # columns that USING merged into an earlier relation's


@dataclass
class _Cte:
    node: exp.CTE
    fields: list[Field] | None = None
    references: list[exp.Table] = field(default_factory=list)


_Frames = tuple[list[_Relation], ...]  # the FROM clauses in sight, innermost first
_Ctes = dict[str, _Cte]


def resolve(tree: exp.Query, source: SourceContent) -> Resolution:
    """Takes a tree that is in the allowed grammar. Raises Refused for a name that the layer does not have."""
    resolver = _Resolver(source)
    found = resolver.found
    found.outputs = resolver.query(tree, (), {})
    if {id(node) for node in tree.find_all(exp.Table, exp.Column)} - resolver.seen:
        raise Refused("A table or a column stands where it cannot be checked.")
    return found


def output_units(tree: exp.Query, source: SourceContent) -> tuple[str, ...]:
    """The unit of each output column, or "". Takes a tree that resolves."""
    resolver = _Resolver(source)
    return tuple(resolver.unit(output) or "" for output in resolver.query(tree, (), {}))


class _Resolver:
    def __init__(self, source: SourceContent) -> None:
        self.source, self.engine = source, source.engine
        self.found = Resolution()
        self.seen: set[int] = set()
        self.numbers = count()
        self.tables: dict[tuple[str | None, str], str] = {}
        for name in source.tables:
            schema, table = dialects.table_parts(name, self.engine)
            self.tables[schema and dialects.layer_key(schema, self.engine), dialects.layer_key(table, self.engine)] = (
                name
            )
        self.units: dict[Hashable, Unit] = {}  # by a field's meaning

    def unit(self, of: Field) -> Unit:
        if of.meaning is None and of.columns and (column := self.source.column(of.columns[0])):
            return column.unit
        return self.units.get(of.meaning)

    def key(self, identifier: exp.Expr) -> str:
        return dialects.key(identifier, self.engine)

    def query(self, node: exp.Expr, outer: _Frames, ctes: _Ctes, defining: _Cte | None = None) -> list[Field]:
        if isinstance(node, exp.Subquery):
            return self.query(node.this, outer, ctes, defining)
        if clause := node.args.get("with_"):
            ctes = self.define(clause, outer, ctes)
        if isinstance(node, exp.Select):
            outputs = self.select(node, outer, ctes)
        elif isinstance(node, exp.SetOperation):
            outputs = self.set_operation(node, outer, ctes, defining)
        elif isinstance(node, exp.Values):
            for row in node.expressions:
                self.expression(row, outer, ctes)
            width = len(node.expressions[0].expressions)
            outputs = [Field(f"column{n}", f"column{n}") for n in range(1, width + 1)]
        else:
            raise Refused("Only a SELECT can stand in these parentheses.")
        for part in filter(None, (node.args.get("limit"), node.args.get("offset"))):
            self.expression(part, (), ctes)
        return outputs

    def define(self, clause: exp.With, outer: _Frames, ctes: _Ctes) -> _Ctes:
        keys = [self.key(node.args["alias"].this) for node in clause.expressions]
        if len(set(keys)) < len(keys):
            raise Refused("Two CTEs have the same name.")
        for key, node in zip(keys, clause.expressions, strict=True):
            cte = _Cte(node)
            # SQLite does not need the word RECURSIVE.
            recursive = clause.recursive or (self.engine == Engine.SQLITE and ("main", key) not in self.tables)
            fields = self.query(node.this, outer, ctes | {key: cte} if recursive else ctes, cte)
            cte.fields = self.renamed(fields, node)
            self.found.ctes.append((node, cte.references))
            ctes = ctes | {key: cte}
        return ctes

    def set_operation(self, node: exp.SetOperation, outer: _Frames, ctes: _Ctes, defining: _Cte | None) -> list[Field]:
        left = self.query(node.this, outer, ctes, defining)
        if defining:
            defining.fields = self.renamed(left, defining.node)
        right = self.query(node.expression, outer, ctes)
        if len(left) != len(right):
            raise Refused(f"The two sides of {node.key.upper()} have different numbers of columns.")
        if any((a.starred or b.starred) and a.key != b.key for a, b in zip(left, right, strict=True)):
            raise Refused(f"Name the columns on both sides of {node.key.upper()}: those of * have no fixed order.")
        number = next(self.numbers)
        pairs = enumerate(zip(left, right, strict=True))
        outputs = [replace(merged(a, b), meaning=(number, i)) for i, (a, b) in pairs]
        for output, *sides in zip(outputs, left, right, strict=True):
            self.units[output.meaning] = agreed(map(self.unit, sides))
        for term in node.args["order"].expressions if node.args.get("order") else ():
            if not self.mention(term.this.this if isinstance(term.this, exp.Collate) else term.this, node, outputs):
                raise Refused(f"After {node.key.upper()}, ORDER BY takes an output column's name or position.")
        return outputs

    def select(self, node: exp.Select, outer: _Frames, ctes: _Ctes) -> list[Field]:
        frame: list[_Relation] = []
        frames = (frame, *outer)
        joins = node.args.get("joins") or []
        for entry in filter(None, (node.args.get("from_"), *joins)):
            relation = self.relation(entry.this, frames, ctes)
            if relation.key and any(relation.key == earlier.key for earlier in frame):
                raise Refused(f"Two tables here are both called {relation.key}. Give each its own alias.")
            for name in entry.args.get("using") or []:
                self.using(name, frame, relation)
            frame.append(relation)
        outputs = [output for item in node.expressions for output in self.outputs(item, node, frames, ctes)]
        # SQLite and MySQL let a clause use an output's alias. PostgreSQL takes one only as a whole key.
        aliases = (node, outputs) if self.engine != Engine.POSTGRESQL else None
        if self.engine == Engine.MYSQL and node.args.get("having"):
            self.prefer_aliases(node, outputs)
        clauses = [join.args.get("on") for join in joins] + [node.args.get("where"), node.args.get("having")]
        for clause in filter(None, [*clauses, *(node.args.get("windows") or [])]):
            self.expression(clause, frames, ctes, aliases)
        for key in node.args["group"].iter_expressions() if node.args.get("group") else ():
            is_input = isinstance(key, exp.Column) and self.candidates(key, frame)
            if is_input or not self.mention(key, node, outputs):
                self.expression(key, frames, ctes, aliases)
        terms = [term.this for term in node.args["order"].expressions] if node.args.get("order") else []
        if (unique := node.args.get("distinct")) and unique.args.get("on"):
            terms += unique.args["on"].expressions or [unique.args["on"]]
        for term in terms:
            term = term.this if isinstance(term, exp.Collate) else term
            if not self.mention(term.unnest() if isinstance(term, exp.Paren) else term, node, outputs):
                self.expression(term, frames, ctes, aliases)
        return outputs

    def prefer_aliases(self, select: exp.Select, outputs: list[Field]) -> None:
        """Outside an aggregate, a name in MySQL's HAVING is an output, unless it is a column of GROUP BY."""
        keys = select.args["group"].expressions if select.args.get("group") else []
        grouped = {self.key(key.this) for key in keys if isinstance(key, exp.Column)}
        for node in select.args["having"].walk(prune=lambda each: is_aggregate(each) or isinstance(each, exp.Query)):
            if isinstance(node, exp.Column) and self.key(node.this) not in grouped:
                self.mention(node, select, outputs)

    def relation(self, node: exp.Expr, frames: _Frames, ctes: _Ctes) -> _Relation:
        name = None
        if isinstance(node, exp.Table) and isinstance(node.this, exp.Anonymous):
            if node.this.name.lower() != "generate_series" or node.db:
                raise Refused("The only function that may stand in FROM is generate_series.")
            self.seen.add(id(node))
            self.expression(node.this, frames, ctes)
            name = self.key(node.args["alias"].this) if node.alias else "generate_series"
            fields = [Field(name, name)]
        elif isinstance(node, exp.Table):
            name, fields = self.key(node.this), self.table(node, ctes)
        elif isinstance(node, exp.Lateral):
            fields = self.query(node.this, frames, ctes)
        else:
            fields = self.query(node, frames[1:], ctes)
        holder = node.this if isinstance(node, exp.Lateral) and not node.alias else node
        if holder.args.get("alias") and holder.args["alias"].this:
            name = self.key(holder.args["alias"].this)
        number = next(self.numbers)
        self.units |= {(number, i): self.unit(each) for i, each in enumerate(fields)}
        fields = [
            replace(f, meaning=(number, i), relation=number, grouped_within=f.grouping or f.grouped_within)
            for i, f in enumerate(self.renamed(fields, holder))
        ]
        return _Relation(name, [replace(each, grouping=False) for each in fields])

    def table(self, node: exp.Table, ctes: _Ctes) -> list[Field]:
        self.seen.add(id(node))
        key, schema = self.key(node.this), self.key(node.args["db"]) if node.args.get("db") else None
        if schema is None and (cte := ctes.get(key)):
            if cte.fields is None:
                raise Refused(f"{node.name} is used before it is defined.")
            cte.references.append(node)
            return cte.fields
        usual = {Engine.SQLITE: "main", Engine.POSTGRESQL: "public"}.get(self.engine)
        name = self.tables.get((schema, key)) or (schema is None and self.tables.get((usual, key)))
        if not name and self.engine == Engine.MYSQL:
            home = dialects.layer_key(server_at(self.source.location).database, self.engine)
            name = schema in (None, home) and (self.tables.get((None, key)) or self.tables.get((home, key)))
        if not name:
            written = ".".join(filter(None, (node.db, node.name)))
            raise Refused(f"The table {written} is not in the semantic layer.{_hint(written, [*self.source.tables])}")
        self.found.tables.append((node, name))
        return [
            Field(column, dialects.layer_key(column, self.engine), columns=(f"{name}.{column}",), starred=True)
            for column in sorted(self.source.tables[name].columns)
        ]

    def renamed(self, fields: list[Field], holder: exp.Expr) -> list[Field]:
        names = holder.args["alias"].columns if holder.args.get("alias") else []
        if names and (len(names) > len(fields) or any(each.starred for each in fields)):
            raise Refused(f"The list of names after {holder.alias} needs a SELECT that names as many columns.")
        named = [replace(f, name=name.name, key=self.key(name)) for f, name in zip(fields, names, strict=False)]
        return named + fields[len(named) :]

    def using(self, name: exp.Expr, frame: list[_Relation], joined: _Relation) -> None:
        self.seen.add(id(name))
        key = self.key(name.this if isinstance(name, exp.Column) else name)
        if not all(any(f.key == key for each in side for f in each.fields) for side in (frame, [joined])):
            raise Refused(f"USING ({name.name}) needs that column in the semantic layer on both sides of the join.")
        joined.joined.add(key)

    def outputs(self, item: exp.Expr, select: exp.Select, frames: _Frames, ctes: _Ctes) -> list[Field]:
        if isinstance(item, exp.Star):
            return [f for relation in frames[0] for f in relation.fields if f.key not in relation.joined]
        if isinstance(item, exp.Column) and isinstance(item.this, exp.Star):
            self.seen.add(id(item))
            for relation in frames[0]:
                if relation.key == self.key(item.args["table"]):
                    return relation.fields
            raise Refused(f"There is no table {item.table} in this FROM clause.")
        self.expression(item, frames, ctes)
        found = self.found.describe(item)
        self.units[found.meaning] = unit_of(item, lambda node: self.unit(self.found.describe(node)))
        if isinstance(item, exp.Alias | exp.Column):
            identifier = item.args["alias"] if isinstance(item, exp.Alias) else item.this
            name, key = identifier.name, self.key(identifier)
        elif isinstance(item, exp.Anonymous) and self.engine == Engine.POSTGRESQL:
            name = key = item.name.lower()
        else:
            name, key = dialects.write(item, self.engine), ""
        parts = within(item)
        varies = any(isinstance(part, exp.Column) for part in parts)
        measures = gathers(item) or any(isinstance(part, exp.Window) for part in parts)
        grouping = bool(select.args.get("group")) and varies and not measures
        return [replace(found, name=name, key=key, grouping=grouping, starred=False)]

    def mention(self, node: exp.Expr, query: exp.Query, outputs: list[Field]) -> bool:
        """Whether the node is an output's position or name. If so, that is noted."""
        if isinstance(node, exp.Literal) and node.is_int:
            if not 1 <= int(node.name) <= len(outputs) or any(output.starred for output in outputs):
                raise Refused(f"Position {node.name} is not that of a named output column.")
            matches = [int(node.name) - 1]
        elif isinstance(node, exp.Column) and not node.table:
            matches = [i for i, output in enumerate(outputs) if output.key == self.key(node.this)]
        else:
            return False
        if len({outputs[i].meaning for i in matches}) > 1:
            raise Refused(f"More than one output column is called {node.name}.")
        if matches:
            self.seen.add(id(node))
            self.found.note(node, outputs[matches[0]])
            self.found.mentions.append((node, query, matches[0]))
        return bool(matches)

    def expression(
        self, root: exp.Expr, frames: _Frames, ctes: _Ctes, aliases: tuple[exp.Select, list[Field]] | None = None
    ) -> None:
        for node in within(root):
            if isinstance(node, exp.Select | exp.SetOperation):
                first = next(iter(self.query(node, frames, ctes)), Field())
                self.units[id(node)] = self.unit(first)
                self.found.note(node, Field(meaning=id(node), columns=first.columns, aggregates=first.aggregates))
            elif isinstance(node, exp.Column) and not isinstance(node.this, exp.Star) and id(node) not in self.seen:
                self.column(node, frames, aliases)

    def column(self, node: exp.Column, frames: _Frames, aliases: tuple[exp.Select, list[Field]] | None) -> None:
        if node.db:
            raise Refused(f"Write {node.table}.{node.name} without its schema, or give the table an alias.")
        for frame in frames:
            matches = self.candidates(node, frame)
            if len(matches) > 1:
                raise Refused(f"More than one table has a column {node.name}. Say which is meant.")
            if matches:
                self.seen.add(id(node))
                self.found.note(node, matches[0])
                return
            if aliases and self.mention(node, *aliases):
                return
            if node.table and any(relation.key == self.key(node.args["table"]) for relation in frame):
                break
        hint = _hint(node.name, [f.name for frame in frames for relation in frame for f in relation.fields])
        if not hint and node.this.quoted and not node.table:
            hint = " Text goes in single quotes."
        written = ".".join(filter(None, (node.table, node.name)))
        raise Refused(f"The column {written} is not in the semantic layer, among the tables read here.{hint}")

    def candidates(self, node: exp.Column, frame: list[_Relation]) -> list[Field]:
        key = self.key(node.this)
        if node.args.get("table"):
            relations = [relation for relation in frame if relation.key == self.key(node.args["table"])]
        else:
            relations = [relation for relation in frame if key not in relation.joined]
        return [each for relation in relations for each in relation.fields if each.key == key]


def _hint(written: str, names: list[str]) -> str:
    similar = next((name for name in names if name.lower() == written.lower() and name != name.lower()), None)
    return f' The layer has "{similar}": PostgreSQL needs the double quotes to keep capitals.' if similar else ""
