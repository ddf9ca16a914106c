"""Finds a SUM, AVG or COUNT whose rows a join repeats.

A row is counted once if it settles which row of every other table it is joined to. Starting from the tables that the
aggregate reads, each equality settles a column, and each settled key settles its table.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from sqlglot import exp

from kb.sql_templates import dialects
from kb.sql_templates.editing.clauses import called, conjuncts
from kb.sql_templates.editing.keys import Keys
from kb.sql_templates.fields import Resolution, gathers, within
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.resolution import resolve

ADDING = ("sum", "total", "avg", "count")


@dataclass(frozen=True)
class Repetition:
    certain: bool
    rows_of: str
    joined: str


@dataclass(frozen=True)
class Finding:
    aggregate: str
    repetition: Repetition

    @property
    def message(self) -> str:
        rows, joined = self.repetition.rows_of, self.repetition.joined
        if self.repetition.certain:
            return (
                f"{self.aggregate} crosses a one-to-many join: one row of {rows} can match several rows of {joined}, "
                f"and is then counted once for each. Sum up {joined} in a subquery before the join, or use EXISTS."
            )
        return (
            f"Cannot tell whether {self.aggregate} counts a row of {rows} twice: no key of {joined} is known. "
            "Declare the join in the data source, or check that each row has at most one match."
        )


@dataclass(frozen=True, eq=False)
class _Relation:
    name: str
    columns: list[str]
    one_row: Callable[[frozenset[str]], bool | None]  # whether these columns pick out one row
    # Whether these columns' values are already repeated by a join inside it.
    repeats: Callable[[frozenset[str]], Repetition | None] = lambda columns: None


_Place = tuple[str, str]  # an alias in FROM, and one of its columns


@dataclass
class _Joined:
    """The FROM clause of one SELECT."""

    relations: dict[str, _Relation] = field(default_factory=dict)
    rules: list[tuple[set[_Place], _Place]] = field(default_factory=list)  # settled columns, and one that follows

    def places(self, node: exp.Expr) -> set[_Place]:
        """A column of an outer query is in none of the relations, and is fixed as far as this one goes."""
        columns = [each for each in within(node) if isinstance(each, exp.Column)]
        return {
            (alias, column.name.lower())
            for column in columns
            for alias, relation in self.relations.items()
            if column.table.lower() in ("", alias) and column.name.lower() in relation.columns
        }

    def settle(self, places: Iterable[_Place], rows: Iterable[str], *, hopeful: bool) -> tuple[set[_Place], list[str]]:
        """The columns that follow, and the relations that do not. To be hopeful is to take unknown keys as unique."""
        known, settled, size = set(places), set(rows), -1
        while size < len(known) + len(settled):
            size = len(known) + len(settled)
            known |= {(alias, column) for alias in settled for column in self.relations[alias].columns}
            known |= {place for needs, place in self.rules if needs <= known}
            for alias in self.relations.keys() - settled:
                one = self.relations[alias].one_row(frozenset(column for owner, column in known if owner == alias))
                if one or (one is None and hopeful):
                    settled.add(alias)
        touched = {alias for alias, _ in known}
        return known, sorted((each for each in self.relations if each not in settled), key=lambda a: a not in touched)

    def repeats(self, places: Collection[_Place]) -> Repetition | None:
        if not places:
            # COUNT(*) counts the rows of whichever table settles the others.
            each = [self._repeats_rows([alias]) for alias in self.relations]
            each = [
                found or self.relations[alias].repeats(frozenset())
                for alias, found in zip(self.relations, each, strict=True)
            ]
            return min(filter(None, each), key=lambda found: found.certain) if each and all(each) else None
        aliases = sorted({alias for alias, _ in places})
        # In price * quantity, only the table that settles the other has to be free of repeats.
        finest = [alias for alias in aliases if set(aliases).isdisjoint(self.settle((), [alias], hopeful=True)[1])]
        inner = (
            self.relations[alias].repeats(frozenset(column for owner, column in places if owner == alias))
            for alias in finest[:1] or aliases
        )
        return _worst([self._repeats_rows(aliases), *inner])

    def _repeats_rows(self, aliases: list[str]) -> Repetition | None:
        for hopeful in (True, False):
            if loose := self.settle((), aliases, hopeful=hopeful)[1]:
                names = " and ".join(self.relations[alias].name for alias in aliases)
                return Repetition(hopeful, names, self.relations[loose[0]].name)
        return None


def double_counting(sql: str, layer: SourceContent, keys: Keys, optional: Collection[str] = ()) -> list[Finding]:
    """Raises Refused. A condition on an `optional` placeholder may be left out, so it settles nothing."""
    tree = dialects.parse(sql, layer.engine)
    survey = _Survey(resolve(tree, layer), layer, keys, optional)
    findings = []
    for call in tree.find_all(exp.Anonymous, bfs=False):
        if called(call) not in ADDING or not (select := call.parent_select):
            continue
        if any(isinstance(argument, exp.Distinct) or gathers(argument) for argument in call.expressions):
            continue
        if isinstance(call.parent, exp.Window) and select.args.get("group"):
            continue
        try:
            joined = survey.joined(select)
            repetition = joined.repeats(joined.places(call))
        except RecursionError:
            repetition = Repetition(certain=False, rows_of="a table", joined="its deeply nested subqueries")
        if repetition:
            findings.append(Finding(dialects.write(call, layer.engine), repetition))
    return list(dict.fromkeys(findings))


def _worst(found: Iterable[Repetition | None]) -> Repetition | None:
    return max(filter(None, found), key=lambda each: each.certain, default=None)


class _Survey:
    def __init__(self, found: Resolution, layer: SourceContent, keys: Keys, optional: Collection[str]) -> None:
        self.found, self.layer, self.keys, self.optional = found, layer, keys, optional
        self.tables = {id(node): name for node, name in found.tables}
        self.ctes = {id(node): cte for cte, references in found.ctes for node in references}
        self.outputs = {id(node): query.selects[i] for node, query, i in found.mentions if not query.is_star}
        self.selects: dict[int, _Joined] = {}
        self.queries: dict[int, _Relation] = {}

    def joined(self, select: exp.Select) -> _Joined:
        if id(select) in self.selects:
            return self.selects[id(select)]
        joined = self.selects[id(select)] = _Joined()
        entries = list(filter(None, [select.args.get("from_"), *(select.args.get("joins") or [])]))
        for number, entry in enumerate(entries):
            alias = entry.this.alias_or_name.lower() or f"({number})"
            for name in (each.name.lower() for each in entry.args.get("using") or []):
                other = next((each for each, relation in joined.relations.items() if name in relation.columns), "")
                joined.rules += [({(other, name)}, (alias, name)), ({(alias, name)}, (other, name))]
            joined.relations[alias] = self.relation(entry.this)
            for needs, place in self.equalities(entry.args.get("on"), joined):
                # An outer join keeps the rows that fail its condition.
                if needs or not entry.args.get("side") or (entry.side == "LEFT" and place[0] == alias):
                    joined.rules.append((needs, place))
        joined.rules += self.equalities(select.args.get("where"), joined)
        return joined

    def equalities(self, condition: exp.Expr | None, joined: _Joined) -> Iterator[tuple[set[_Place], _Place]]:
        for test in conjuncts(condition):
            if not isinstance(test, exp.EQ) or any(id(node) in self.outputs for node in test.walk()):
                continue
            if test.find(exp.Any) or any(place.name in self.optional for place in test.find_all(exp.Placeholder)):
                continue
            for one, other in ((test.this, test.expression), (test.expression, test.this)):
                if isinstance(one.unnest(), exp.Column):
                    # A subquery's value may depend on columns out here.
                    needs = {place for column in other.find_all(exp.Column) for place in joined.places(column)}
                    yield from ((needs, place) for place in joined.places(one))

    def relation(self, node: exp.Expr) -> _Relation:
        if table := self.tables.get(id(node)):
            columns = [column.lower() for column in self.layer.tables[table].columns]
            return _Relation(table, columns, lambda given: self.keys.one_row(table, given))
        holder = self.ctes.get(id(node), node)
        inner = self.query(holder.this)
        names = [name.lower() for name in holder.alias_column_names]
        names += inner.columns[len(names) :]

        def inside(given: frozenset[str]) -> frozenset[str]:
            return frozenset(own for name, own in zip(names, inner.columns, strict=False) if name in given)

        return _Relation(
            holder.alias or "a subquery",
            names or [node.alias_or_name.lower()],
            cache(lambda given: inner.one_row(inside(given))),
            cache(lambda given: inner.repeats(inside(given))),
        )

    def query(self, node: exp.Expr) -> _Relation:
        if isinstance(node, exp.Subquery):
            return self.query(node.this)
        if id(node) not in self.queries:
            # This is also what a recursive CTE finds of itself.
            self.queries[id(node)] = _Relation("", [], lambda given: None)
            if isinstance(node, exp.Select):
                self.queries[id(node)] = self.select(node)
            elif isinstance(node, exp.SetOperation):
                self.queries[id(node)] = self.set_operation(node)
        return self.queries[id(node)]

    def set_operation(self, node: exp.SetOperation) -> _Relation:
        left, right = self.query(node.this), self.query(node.expression)
        if node.args.get("distinct"):
            return _Relation("", left.columns, lambda given: given.issuperset(left.columns) or None)

        def repeats(given: frozenset[str]) -> Repetition | None:
            theirs = frozenset(own for name, own in zip(left.columns, right.columns, strict=False) if name in given)
            return _worst([left.repeats(given), right.repeats(theirs)])

        return _Relation("", left.columns, lambda given: None, repeats)

    def select(self, node: exp.Select) -> _Relation:
        joined = self.joined(node)
        outputs: dict[str, exp.Expr] = {}
        for number, item in enumerate(node.selects):
            if isinstance(item, exp.Star | exp.Column) and item.is_star:
                for alias, relation in joined.relations.items():
                    if item.text("table").lower() in ("", alias):
                        outputs |= {name: exp.column(name, alias) for name in relation.columns if name not in outputs}
            else:
                outputs[item.output_name.lower() or f"({number})"] = item.unalias()
        grain = self.grain(node, list(outputs.values()))
        limit = node.args.get("limit")
        single = isinstance(limit, exp.Limit) and limit.expression == exp.Literal.number(1)

        def one_row(given: frozenset[str]) -> bool | None:
            plain = [p for name in given if isinstance(outputs[name], exp.Column) for p in joined.places(outputs[name])]
            meanings = {self.meaning(outputs[name]) for name in given}
            for hopeful in (False, True):
                known, loose = joined.settle(plain, (), hopeful=hopeful)
                grouped = grain is not None and all(
                    self.meaning(key) in meanings or (not gathers(key) and joined.places(key) <= known) for key in grain
                )
                if single or grouped or not loose:
                    return None if hopeful else True
            return False

        def repeats(given: frozenset[str]) -> Repetition | None:
            if grain is not None or single:
                return None
            return joined.repeats({place for name in given for place in joined.places(outputs[name])})

        return _Relation("", list(outputs), one_row, repeats)

    def grain(self, select: exp.Select, outputs: list[exp.Expr]) -> list[exp.Expr] | None:
        """What there is one row for, if the SELECT merges rows."""
        unique, group = select.args.get("distinct"), select.args.get("group")
        if unique and (on := unique.args.get("on")):
            keys = on.expressions or [on]
        elif group:
            keys = list(group.iter_expressions())
        elif any(map(gathers, outputs)):
            return []
        else:
            return outputs if unique else None
        return [self.outputs.get(id(key), key).unalias() for key in keys]

    def meaning(self, node: exp.Expr) -> Hashable:
        return self.found.describe(node).meaning
