"""The gate at submission: a template must pass in every form that a question can give it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from itertools import combinations

from sqlglot import exp

from kb.errors import Invalid
from kb.sql_templates import conditions, dialects, dropping, gate
from kb.sql_templates.database import Database
from kb.sql_templates.engines.exchange import Bound
from kb.sql_templates.failures import Failure, SourceDown
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.resolution import resolve
from kb.sql_templates.template import ParameterType, TemplateContent

# Every combination is checked, and each column doubles their number.
MOST_DROPPABLE = 10
TRIAL: dict[ParameterType, Bound] = {
    ParameterType.VALUE: None,
    ParameterType.PERIOD: date(2000, 1, 1),
    ParameterType.INTEGER: 1,
    ParameterType.NUMBER: Decimal(1),
}


def check(template: TemplateContent, layer: SourceContent, database: Database | None = None) -> None:
    """Raises Invalid. Given a database, it also has that plan the query, which reads no row."""
    with explained("sql"):
        tree = dialects.parse(template.sql, layer.engine)
        width = len(resolve(tree, layer).outputs)
    _check_parameters(template, tree, layer)
    trials = _trial_values(template, tree)

    def plan(query: exp.Query) -> None:
        if database:
            gate.execute(database, query, trials, attributes={}, most_rows=1, plan_only=True)

    with explained("sql"):
        plan(tree)
    bare = tree.copy()
    for name, parameter in template.parameters.items():
        if parameter.optional and parameter.default is None:
            with explained(f"parameters.{name}"):
                conditions.leave_out(tree.copy(), parameter.placeholders(name))
                conditions.leave_out(bare, parameter.placeholders(name))
                plan(bare)
    for names in _drops(template.droppable, width):
        with explained("droppable", f"Without {' and '.join(names)}: "):
            query = tree.copy()
            dropping.drop(query, names, layer)
            resolve(query, layer)
            if len(names) <= 2 or len(names) >= len(template.droppable) - 1:
                plan(query)


@contextmanager
def explained(field: str, lead: str = "") -> Iterator[None]:
    """Shows an analyst the cause that an asker is spared."""
    try:
        yield
    except SourceDown as failure:
        raise Invalid("source", failure.detail) from failure
    except Failure as failure:
        raise Invalid(field, lead + failure.detail) from failure


def _check_parameters(template: TemplateContent, tree: exp.Query, layer: SourceContent) -> None:
    declared: set[str] = set()
    for name, parameter in template.parameters.items():
        field, placeholders = f"parameters.{name}", parameter.placeholders(name)
        if clash := declared.intersection(placeholders):
            raise Invalid(field, f"Two parameters both bind :{min(clash)}.")
        declared.update(placeholders)
        if not (places := conditions.places(tree, placeholders)):
            raise Invalid(field, f"The SQL does not use {' or '.join(f':{each}' for each in placeholders)}.")
        if parameter.column and layer.column(parameter.column) is None:
            raise Invalid(f"{field}.column", f"{parameter.column} is not a table.column of the semantic layer.")
        if not parameter.numeric and any(map(conditions.counts_rows, places)):
            raise Invalid(field, "Only an integer or a number can stand in LIMIT or OFFSET.")
    if unknown := {place.name for place in tree.find_all(exp.Placeholder)} - declared:
        raise Invalid("sql", f":{min(unknown)} is not among the parameters. A period binds :name_start and :name_end.")


def _trial_values(template: TemplateContent, tree: exp.Query) -> dict[str, Sequence[Bound]]:
    return {
        place.name: [1 if conditions.counts_rows(place) else TRIAL[parameter.type]]
        for name, parameter in template.parameters.items()
        for place in sorted(conditions.places(tree, parameter.placeholders(name)), key=conditions.counts_rows)
    }


def _drops(droppable: list[str], width: int) -> Iterator[tuple[str, ...]]:
    if len(droppable) > MOST_DROPPABLE:
        raise Invalid("droppable", f"At most {MOST_DROPPABLE} columns can be droppable.")
    if len({name.lower() for name in droppable}) < len(droppable):
        raise Invalid("droppable", "A column is listed twice.")
    # Dropping every column is never allowed, so it is tried only where there is nothing else to try.
    for size in range(1, max(width, 2)):
        yield from combinations(droppable, size)
