"""Which columns a template reads, and whether the database still has them as they were."""

from dataclasses import replace

from sqlglot import exp

from kb.jobs.queue import Progress
from kb.review import kinds
from kb.review.kinds import Kind
from kb.review.models import Revision
from kb.sql_templates import dialects
from kb.sql_templates.checking import explained
from kb.sql_templates.database import database_of
from kb.sql_templates.engines.exchange import Place
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.models import ColumnTypes
from kb.sql_templates.resolution import resolve
from kb.sql_templates.syncing.column_types import means_the_same
from kb.sql_templates.syncing.schema import Schema, real_column, schema_of
from kb.sql_templates.template import TemplateContent


def with_types_recorded(kind: Kind[TemplateContent]) -> Kind[TemplateContent]:
    """The types are those that the reviewer's sample met, so a change before the first sync is noticed too."""

    def index(revision: Revision, progress: Progress) -> None:
        kind.index(revision, progress)
        template = revision.read(TemplateContent)
        source = Revision.objects.upcoming(kinds.SOURCE, template.source)
        assert source is not None
        database = database_of(source)
        with explained("source"):
            schema = schema_of(database.layer, database.inspect())
            _types_as_first_seen(revision, _columns_read(template, database.layer)[1], database.layer, schema)

    return replace(kind, index=index)


def drift(revision: Revision, layer: SourceContent, schema: Schema) -> str | None:
    """Why the template can no longer be trusted, or None. Raises a Failure if it does not fit the layer."""
    tables, places = _columns_read(revision.read(TemplateContent), layer)
    before = _types_as_first_seen(revision, places, layer, schema)
    causes = [f"The table {table} is no longer in the database, or cannot be read." for table in tables - schema.keys()]
    for table, column in places:
        if table not in schema:
            continue
        listed = column in layer.tables[table].columns
        subject = f"The column {table}.{column}" if listed else f"The column that filters the rows of {table}"
        now, was = real_column(layer, schema, table, column), before.get(table, {}).get(column)
        if now is None:
            causes.append(f"{subject} is no longer in the database, or cannot be read.")
        elif was is not None and not means_the_same(was, now.type):
            causes.append(f"{subject} changed from {_named(was)} to {_named(now.type)}.")
    return " ".join(sorted(causes)) or None


def _named(declared: str) -> str:
    # An enum's type spells out its values, which a row filter may hide.
    return declared.lower().partition("('")[0] or "no declared type"


def _types_as_first_seen(
    revision: Revision, places: set[Place], layer: SourceContent, schema: Schema
) -> dict[str, dict[str, str]]:
    """A later revision of the source can add a place, such as a new row filter's column."""
    row, _ = ColumnTypes.objects.get_or_create(revision=revision, defaults={"types": {}})
    types: dict[str, dict[str, str]] = {table: dict(columns) for table, columns in row.types.items()}
    for table, column in places:
        if real := real_column(layer, schema, table, column):
            types.setdefault(table, {}).setdefault(column, real.type)
    if types != row.types:
        row.types = types
        row.save()
    return types


def _columns_read(template: TemplateContent, layer: SourceContent) -> tuple[set[str], set[Place]]:
    tree = dialects.parse(template.sql, layer.engine)
    found = resolve(tree, layer)
    tables = {name for _, name in found.tables}
    fields = [*found.outputs, *map(found.describe, tree.find_all(exp.Column))]
    paths = {path for field in fields for path in field.columns}
    paths |= {parameter.column for parameter in template.parameters.values() if parameter.column}
    places = {place for path in paths if (place := layer.place(path))}
    shared = {name.name.lower() for join in tree.find_all(exp.Join) for name in join.args.get("using") or ()}
    # An inner SELECT DISTINCT * or UNION depends on columns that nothing names.
    starred = any(select.is_star for select in tree.find_all(exp.Select) if not isinstance(select.parent, exp.Exists))
    for name in tables:
        table = layer.tables[name]
        places |= {(name, column) for column in table.columns if starred or column.lower() in shared}
        if table.row_filter:
            places.add((name, table.row_filter.column))
    return tables | {table for table, _ in places}, places
