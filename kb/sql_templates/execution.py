"""Running an approved template for an asker."""

import json
import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from functools import lru_cache

from django.conf import settings
from sqlglot import exp

from kb.review import kinds
from kb.review.editions import for_edition
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates import conditions, dialects, dropping, gate
from kb.sql_templates.database import database_of
from kb.sql_templates.engines.exchange import Bound
from kb.sql_templates.failures import Failure, Refused, SourceDown, TimedOut
from kb.sql_templates.filling import Filling, Value
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.template import Parameter, ParameterType, TemplateContent
from kb.sql_templates.values import held_values

__all__ = ["Cell", "Failure", "Refused", "Result", "SourceDown", "TimedOut", "fill", "run", "runnable", "source_for"]

MOST_VALUES = 500

Cell = str | int | float | Decimal | bool | None

log = logging.getLogger(__name__)

_parsed = lru_cache(maxsize=256)(dialects.parse)


@dataclass(frozen=True)
class Result:
    sql: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    truncated: bool
    units: tuple[str, ...] = ()  # one for each column, "" where it has none


def source_for(scope: Scope, template_revision: Revision) -> Revision | None:
    """None means that the template does not exist for this asker."""
    return _sources(scope).get(template_revision.content["source"])


@for_edition(size=len)
def _sources(scope: Scope) -> dict[str, Revision]:
    return {each.item.key: each for each in Revision.objects.servable(scope).of(kinds.SOURCE).select_related("item")}


def runnable(scope: Scope) -> list[tuple[Revision, Revision]]:
    """Each template that the asker may run, with its source."""
    return list(_runnable(scope))


@for_edition(size=len)
def _runnable(scope: Scope) -> list[tuple[Revision, Revision]]:
    servable = Revision.objects.servable(scope).filter(item__kind__in=(kinds.SOURCE, kinds.TEMPLATE))
    revisions = list(servable.select_related("item").order_by("item__key"))
    sources = {each.item.key: each for each in revisions if each.item.kind == kinds.SOURCE}
    templates = (each for each in revisions if each.item.kind == kinds.TEMPLATE)
    return [(each, sources[each.content["source"]]) for each in templates if each.content["source"] in sources]


def run(scope: Scope, template_revision: Revision, filling: Filling) -> Result:
    """Trusts nothing in the filling. Raises SourceDown, TimedOut, Refused, or Failure for any other cause."""
    try:
        return _run(scope, template_revision, filling)
    except Failure as failure:
        log.warning("%s did not run (%s). %s", template_revision, failure.code, failure.detail)
        raise


def _run(scope: Scope, revision: Revision, filling: Filling) -> Result:
    servable, source = next((pair for pair in _runnable(scope) if pair[0].pk == revision.pk), (None, None))
    if servable is None or source is None:
        raise Refused("The template or its source is not served to this asker.")
    template, database = servable.read(TemplateContent), database_of(source)
    tree, bindings = fill(template, source, filling)
    outcome = gate.execute(
        database,
        tree,
        bindings,
        attributes=scope.asker.attributes,
        most_rows=settings.KB_SQL_ROWS,
        zone=scope.agent.settings.timezone,
    )
    rows = tuple(tuple(map(_cell, row)) for row in outcome.rows.rows)
    return Result(outcome.sql, outcome.rows.columns, rows, outcome.truncated, outcome.units)


def fill(template: TemplateContent, source: Revision, filling: Filling) -> tuple[exp.Query, dict[str, Sequence[Bound]]]:
    """The template's tree with the filling applied, and the values to bind. It is not yet through the gate."""
    layer = source.read(SourceContent)
    given = {value.name: value for value in filling.values}
    if len(given) < len(filling.values) or given.keys() - template.parameters.keys():
        raise Refused("The filling names a parameter twice, or one that the template does not have.")
    if {name.lower() for name in filling.dropped} - {name.lower() for name in template.droppable}:
        raise Refused("The filling drops a column that is not droppable.")

    tree = _parsed(template.sql, layer.engine).copy()
    bindings: dict[str, Sequence[Bound]] = {}
    for name, parameter in template.parameters.items():
        if name in given:
            bindings |= _bindings(given[name], parameter, source, conditions.places(tree, [name]))
        elif parameter.optional and parameter.default is None:
            conditions.leave_out(tree, parameter.placeholders(name))
        else:
            raise Refused(f"The filling has no value for {name}.")
    dropping.drop(tree, filling.dropped, layer)
    return tree, bindings


def _bindings(
    value: Value, parameter: Parameter, source: Revision, places: list[exp.Placeholder]
) -> dict[str, Sequence[Bound]]:
    name = value.name
    if sum((bool(value.texts), value.period is not None, value.number is not None)) != 1:
        raise Refused(f"{name} needs exactly one kind of value.")
    if parameter.type == ParameterType.PERIOD and value.period and value.period.start < value.period.end:
        start, end = parameter.placeholders(name)
        return {start: [value.period.start], end: [value.period.end]}
    if parameter.numeric and value.number is not None and parameter.admits(value.number):
        counts_rows = any(map(conditions.counts_rows, places))
        # SQLite reads a negative limit as none.
        if counts_rows and (value.number < 0 or value.number != value.number.to_integral_value()):
            raise Refused(f"{name} counts rows, so it takes a whole number that is not negative.")
        return {name: [int(value.number) if counts_rows or parameter.type == ParameterType.INTEGER else value.number]}
    if parameter.type == ParameterType.VALUE and parameter.column and 0 < len(value.texts) <= MOST_VALUES:
        held = held_values(source, parameter.column)
        if all(text in held for text in value.texts):
            return {name: [each for text in dict.fromkeys(value.texts) for each in held[text]]}
    raise Refused(f"The value for {name} is of the wrong type, out of range, or not one that its column holds.")


def _cell(value: object) -> Cell:
    if isinstance(value, Decimal):
        return value if value.is_finite() else None
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=lambda each: str(_cell(each)))
    # PostgreSQL, which keeps the answer, cannot store this character.
    return str(value).replace("\0", "\ufffd")
