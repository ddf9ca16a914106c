"""The values that a parameter's column holds. They are scanned from the database, and are not revisioned."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone
from sqlglot import exp

from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates import dialects, gate
from kb.sql_templates.database import database_of
from kb.sql_templates.failures import Refused
from kb.sql_templates.layer import Engine, SourceContent
from kb.sql_templates.models import ValueScan

MOST_VALUES = 200_000
_SCAN = """
    SELECT id, changed_at FROM sql_templates_valuescan
    WHERE source_id = %s AND location = %s AND "column" = %s AND audience = %s
"""

Held = str | int | float
_Loaded = tuple[tuple[str, ...], dict[str, tuple[Held, ...]]]


def known_values(source_revision: Revision, column: str) -> tuple[str, ...]:
    """Every value of "table.column", whoever may see its rows: match against these, but never offer them.

    The same tuple comes back until a scan finds other values. Raises a Failure if it could never be scanned.
    """
    return _stored(source_revision, column)[0]


def visible_values(scope: Scope, source_revision: Revision, column: str) -> tuple[str, ...]:
    """The values in rows that the asker's row filter admits. May raise a Failure.

    The gate applies the filter. Askers with the same attribute values share the list until the column's next scan.
    """
    layer = _layer(source_revision, source_revision.content_hash)
    rule = layer.tables[_place(layer, column)[0]].row_filter
    if rule is None:
        return known_values(source_revision, column)
    if not (admitted := scope.asker.attributes.get(rule.attribute)):
        return ()
    audience = hashlib.sha256(json.dumps([rule.column, admitted]).encode()).hexdigest()
    return _stored(source_revision, column, audience, scope.asker.attributes)[0]


def held_values(source_revision: Revision, column: str) -> Mapping[str, tuple[Held, ...]]:
    """For each known value, what to bind for it. A SQLite column can hold both 7 and '7'."""
    return _stored(source_revision, column)[1]


def scan(source_revision: Revision, column: str) -> ValueScan:
    """Raises a Failure, and then the stored lists stay."""
    row = _store(source_revision, column, "", gate.Unfiltered.EVERY_ROW)
    # Rows can move between audiences while the column's values stay the same.
    _scans(source_revision, column).exclude(audience="").delete()
    return row


def _stored(
    source: Revision, column: str, audience: str = "", attributes: gate.Attributes = gate.Unfiltered.EVERY_ROW
) -> _Loaded:
    _place(_layer(source, source.content_hash), column)
    with connection.cursor() as cursor:
        # A question asks this of many columns, and the ORM takes longer to build it than the database to answer.
        cursor.execute(_SCAN, [source.item_id, source.content["location"], column, audience])
        found = cursor.fetchone()
    if found is None:
        row = _store(source, column, audience, attributes)
        found = row.pk, row.changed_at
    try:
        return (_loaded_for_audience if audience else _loaded_for_all)(*found)
    except ValueScan.DoesNotExist:
        # A sync removed it between the two reads.
        return _stored(source, column, audience, attributes)


def _store(source: Revision, column: str, audience: str, attributes: gate.Attributes) -> ValueScan:
    held = sorted(_read(source, column, attributes), key=repr)
    row, _ = ValueScan.objects.get_or_create(
        source_id=source.item_id,
        location=source.content["location"],
        column=column,
        audience=audience,
        defaults={"held": held, "changed_at": timezone.now()},
    )
    if row.held != held:
        row.held, row.changed_at = held, timezone.now()
        row.save()
    return row


def _scans(source: Revision, column: str) -> QuerySet[ValueScan]:
    return ValueScan.objects.filter(source=source.item_id, location=source.content["location"], column=column)


@lru_cache(maxsize=64)
def _layer(source: Revision, content_hash: str) -> SourceContent:
    return source.read(SourceContent)


def _load(scan_id: int, changed_at: datetime) -> _Loaded:
    by_text = _by_text(ValueScan.objects.get(pk=scan_id).held)
    return tuple(by_text), by_text


# Apart, so that many audiences cannot push out the lists that every question needs.
_loaded_for_all = lru_cache(maxsize=256)(_load)
_loaded_for_audience = lru_cache(maxsize=64)(_load)


def _by_text(held: list[Held]) -> dict[str, tuple[Held, ...]]:
    by_text: dict[str, tuple[Held, ...]] = {}
    for value in held:
        text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
        by_text[text] = (*by_text.get(text, ()), value)
    return dict(sorted(by_text.items()))


def _read(source: Revision, column: str, attributes: gate.Attributes) -> list[Held]:
    database = database_of(source)
    engine = database.layer.engine
    table, name = _place(database.layer, column)
    value: exp.Expr = exp.column(dialects.quoted(name))
    if engine != Engine.SQLITE:
        # A server reads its own text back as whatever type the column has.
        value = exp.cast(value, exp.DType.TEXT)
    query = exp.Select(expressions=[value]).distinct().from_(dialects.table_node(table, engine))
    # With no other column in its layer, the scan reads none, and outlives the loss of one.
    listed = database.layer.tables[table]
    alone = {table: listed.model_copy(update={"columns": {name: listed.columns[name]}})}
    database = replace(database, layer=database.layer.model_copy(update={"tables": alone}))
    outcome = gate.execute(database, query, {}, attributes=attributes, most_rows=MOST_VALUES)
    if outcome.truncated:
        raise Refused(f"{column} has more than {MOST_VALUES:,} different values, too many to choose among.")
    return [value for (value,) in outcome.rows.rows if _nameable(value)]


def _nameable(value: object) -> bool:
    if isinstance(value, str):
        return bool(value.strip()) and "\0" not in value
    return isinstance(value, int | float) and math.isfinite(value)


def _place(layer: SourceContent, column: str) -> tuple[str, str]:
    if (place := layer.place(column)) is None:
        raise Refused(f"The column {column} is not in the semantic layer.")
    return place
