"""Parameters for the literals of an ordinary query, and groupings that it could do without.

Only a condition that is joined to the others by AND is offered. Exclusions, and whatever stands under OR or CASE,
are part of what the query means.
"""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlglot import exp

from kb.sql_templates import conditions, dialects, dropping, typed_text
from kb.sql_templates.editing.clauses import NotFound, Text, compared, conjuncts
from kb.sql_templates.editing.date_ranges import Range, is_about_dates, ranges_in
from kb.sql_templates.failures import Refused
from kb.sql_templates.fields import Resolution
from kb.sql_templates.filling import Period
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.reading.periods import DAWN, DUSK, spell
from kb.sql_templates.resolution import resolve
from kb.sql_templates.template import LARGEST_NUMBER, Parameter, ParameterType

MOST_PROPOSALS = 30
# Stands for the parameter's name until it has one. No form lets this character through.
NAME = "\0"


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Proposal:
    name: str
    parameter: Parameter
    edits: tuple[Edit, ...]
    was: str  # the conditions as they were typed
    trial: str  # words for the value that the literals had
    caution: str = ""

    @property
    def key(self) -> str:
        """Changes with the SQL, so that a tick on an older page cannot accept something else."""
        return hashlib.sha256(repr((self.name, self.edits, self.was)).encode()).hexdigest()[:16]


def propose(sql: str, layer: SourceContent, taken: Collection[str] = ()) -> list[Proposal]:
    """Raises Refused for SQL that the gate would not pass. `taken` are the names of the parameters so far."""
    tree = dialects.parse(sql, layer.engine)
    alike: dict[object, Proposal] = {}
    for each in _candidates(tree, resolve(tree, layer), Text(sql, layer.engine)):
        # The same filter in two branches or subqueries has to move as one.
        same = (each.name, each.parameter.column, each.trial)
        alike[same] = replace(each, edits=alike[same].edits + each.edits) if same in alike else each
        if len(alike) == MOST_PROPOSALS:
            break
    used = {re.sub("_(start|end)$", "", name).lower() for name in (*taken, *_placeholders(tree))}
    proposals = []
    for each in alike.values():
        name = next(n for n in (each.name, *(f"{each.name}_{i}" for i in range(2, len(used) + 3))) if n not in used)
        named = replace(each, name=name, edits=tuple(replace(e, text=e.text.replace(NAME, name)) for e in each.edits))
        with suppress(Refused):
            proposals.append(_optional_if_it_can_be(named, dialects.parse(rewrite(sql, [named]), layer.engine)))
            used.add(name)
    return proposals


def rewrite(sql: str, accepted: Iterable[Proposal]) -> str:
    for edit in sorted((edit for each in accepted for edit in each.edits), key=lambda edit: -edit.start):
        sql = sql[: edit.start] + edit.text + sql[edit.end :]
    return sql


def droppable_groupings(sql: str, layer: SourceContent) -> list[str]:
    tree = dialects.parse(sql, layer.engine)
    names = []
    for output in [output for output in resolve(tree, layer).outputs if output.grouping][:MOST_PROPOSALS]:
        with suppress(Refused):
            without = tree.copy()
            dropping.drop(without, [output.name], layer)
            resolve(without, layer)
            names.append(output.name)
    return names


def _placeholders(tree: exp.Query) -> list[str]:
    return [place.name for place in tree.find_all(exp.Placeholder)]


def _optional_if_it_can_be(proposal: Proposal, tree: exp.Query) -> Proposal:
    """A value or a period gets no default: that would narrow every question that does not mention it."""
    if not proposal.parameter.numeric:
        with suppress(Refused):
            conditions.leave_out(tree, proposal.parameter.placeholders(proposal.name))
            return replace(proposal, parameter=proposal.parameter.model_copy(update={"optional": True}))
    return proposal


def _candidates(tree: exp.Query, found: Resolution, text: Text) -> Iterator[Proposal]:
    for select in tree.find_all(exp.Select, bfs=False):
        joins = [join.args.get("on") for join in select.args.get("joins") or []]
        for tests in map(conjuncts, (*joins, select.args.get("where"), select.args.get("having"))):
            periods = {id(each.tests[0]): each for each in ranges_in(tests, found)}
            for test in tests:
                with suppress(NotFound):
                    if id(test) in periods:
                        yield _period(periods[id(test)], text)
                    elif proposal := _value(test, found, text):
                        yield proposal
                    else:
                        yield from _thresholds(test, found, text)
    count = conditions.row_count(tree)
    if isinstance(count, exp.Literal) and count.is_int and 0 < int(count.name) <= LARGEST_NUMBER:
        parameter = Parameter(type=ParameterType.INTEGER, default=int(count.name), min=1)
        with suppress(NotFound):
            yield Proposal("top", parameter, (Edit(*text.span(count), f":{NAME}"),), f"LIMIT {count.name}", count.name)


def _period(dates: Range, text: Text) -> Proposal:
    subject = text.of(dates.subject)
    bounds = [f"{subject} >= :{NAME}_start", f"{subject} < :{NAME}_end"]
    if len(dates.tests) == 1:
        bounds = [" AND ".join(bounds)]
    return Proposal(
        "period",
        Parameter(type=ParameterType.PERIOD),
        tuple(Edit(*text.span(test), bound) for test, bound in zip(dates.tests, bounds, strict=True)),
        " AND ".join(map(text.of, dates.tests)),
        spell(Period(start=dates.start or DAWN, end=dates.end or DUSK)),
        "A period is whole days, so the result can change if the column has a time of day." if dates.whole_days else "",
    )


def _value(test: exp.Expr, found: Resolution, text: Text) -> Proposal | None:
    if isinstance(test, exp.In) and test.expressions:
        subject, literals = test.this, test.expressions
    elif (sides := compared(test)) and sides[1] is exp.EQ:
        subject, literals = sides[0], [sides[2]]
    else:
        return None
    field = found.describe(subject)
    # A column of a CTE that was worked out from a table's has other values than that.
    plain = isinstance(subject, exp.Column) and len(field.columns) == 1 and not field.aggregates
    if not plain or _is_worked_out(subject, test.root()):
        return None
    if not all(isinstance(each, exp.Literal) and each.name.strip() for each in literals):
        return None
    if any(is_about_dates(subject, each) for each in literals):
        return None
    table, _, column = field.columns[0].rpartition(".")
    name = _name(table.rpartition(".")[2] if column.lower() in ("name", "title", "label") else column, "value")
    edit = Edit(*text.span(test), f"{text.of(subject)} IN (:{NAME})")
    trial = typed_text.write_names(each.name for each in literals)
    return Proposal(name, Parameter(type=ParameterType.VALUE, column=field.columns[0]), (edit,), text.of(test), trial)


def _is_worked_out(column: exp.Expr, tree: exp.Expr) -> bool:
    inner = (select for select in tree.find_all(exp.Select) if select is not column.parent_select)
    named = (item for select in inner for item in select.selects if item.alias.lower() == column.name.lower())
    own = (item for item in (column.parent_select or exp.Select()).selects if item.alias.lower() == column.name.lower())
    return any(not isinstance(item.this, exp.Column) for item in (*named, *(() if column.args.get("table") else own)))


def _thresholds(test: exp.Expr, found: Resolution, text: Text) -> Iterator[Proposal]:
    comparisons = [sides] if (sides := compared(test)) else []
    if isinstance(test, exp.Between):
        comparisons = [(test.this, exp.GTE, test.args["low"]), (test.this, exp.LTE, test.args["high"])]
    for subject, operator, fixed in comparisons:
        field = found.describe(subject)
        if not fixed.is_number or is_about_dates(subject, fixed) or abs(fixed.to_py()) > LARGEST_NUMBER:
            continue
        if operator is exp.EQ and not field.aggregates:
            continue
        shown = next((output.name for output in found.outputs if output.meaning == field.meaning and output.key), "")
        about = shown or (field.columns[0].rpartition(".")[2] if field.columns else "".join(field.aggregates))
        lead = "" if operator is exp.EQ else "min_" if operator in (exp.GT, exp.GTE) else "max_"
        kind = ParameterType.INTEGER if field.aggregates == ("count",) and fixed.is_int else ParameterType.NUMBER
        default = str(fixed.to_py())
        parameter = Parameter.model_validate({"type": kind, "default": default})
        edit = Edit(*text.span(fixed), f":{NAME}")
        yield Proposal(lead + _name(about, "number"), parameter, (edit,), text.of(test), default)


def _name(words: str, otherwise: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", words).lower()).strip("_")[:45]
    # Those two endings are a period's.
    return re.sub("_(start|end)$", r"\1", name) if name[:1].isalpha() else otherwise
