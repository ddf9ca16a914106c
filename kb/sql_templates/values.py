"""The values that a parameter's column holds. They are scanned from the database, and are not revisioned."""

import logging
import math
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import lru_cache

from django.utils import timezone
from sqlglot import exp

from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates import dialects, gate
from kb.sql_templates.database import database_of
from kb.sql_templates.failures import Failure, Refused
from kb.sql_templates.layer import Engine, SourceContent
from kb.sql_templates.models import ValueScan

FRESH_FOR = timedelta(minutes=15)
MOST_VALUES = 200_000

Held = str | int | float

log = logging.getLogger(__name__)


def known_values(source_revision: Revision, column: str) -> tuple[str, ...]:
    """Every value of "table.column", whoever may see its rows: match against these, but never offer them.

    The same tuple comes back until the column is scanned again. Raises a Failure if it could never be scanned.
    """
    return _loaded(*_current_scan(source_revision, column))[0]


def visible_values(scope: Scope, source_revision: Revision, column: str) -> tuple[str, ...]:
    """The values in rows that the asker's row filter admits. May raise a Failure."""
    layer = source_revision.read(SourceContent)
    if layer.tables[_place(layer, column)[0]].row_filter is None:
        return known_values(source_revision, column)
    return tuple(_by_text(_read(source_revision, column, scope.asker.attributes)))


def held_values(source_revision: Revision, column: str) -> Mapping[str, tuple[Held, ...]]:
    """For each known value, what to bind for it. A SQLite column can hold both 7 and '7'."""
    return _loaded(*_current_scan(source_revision, column))[1]


def scan(source_revision: Revision, column: str) -> ValueScan:
    held = _read(source_revision, column, gate.Unfiltered.EVERY_ROW)
    now = timezone.now()
    return ValueScan.objects.update_or_create(
        source_id=source_revision.item_id,
        location=source_revision.content["location"],
        column=column,
        defaults={"held": held, "scanned_at": now, "tried_at": now},
    )[0]


def _current_scan(source: Revision, column: str) -> tuple[int, datetime]:
    _place(source.read(SourceContent), column)
    rows = ValueScan.objects.filter(source=source.item_id, location=source.content["location"], column=column)
    last = rows.defer("held").first()
    now = timezone.now()
    if last is None:
        last = scan(source, column)
    # One asker claims the new scan. The others use the old one, as everyone does while the source is down.
    elif last.tried_at < now - FRESH_FOR and rows.filter(tried_at=last.tried_at).update(tried_at=now):
        try:
            last = scan(source, column)
        except Failure as failure:
            log.warning("The values of %s in %s were not refreshed. %s", column, source.item, failure.detail)
    return last.pk, last.scanned_at


@lru_cache(maxsize=256)
def _loaded(scan_id: int, scanned_at: datetime) -> tuple[tuple[str, ...], dict[str, tuple[Held, ...]]]:
    by_text = _by_text(ValueScan.objects.get(pk=scan_id).held)
    return tuple(by_text), by_text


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
    if engine == Engine.POSTGRESQL:
        # PostgreSQL reads its own text back as whatever type the column has.
        value = exp.cast(value, exp.DType.TEXT)
    query = exp.Select(expressions=[value]).distinct().from_(dialects.table_node(table, engine))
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
