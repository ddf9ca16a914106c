"""A source as a kind of item."""

from kb.accounts.models import Role
from kb.errors import Invalid
from kb.jobs.queue import Progress
from kb.review import kinds
from kb.review.kinds import Fact, Kind
from kb.review.models import Revision
from kb.sql_templates.database import Database, database_for, database_of
from kb.sql_templates.dialects import layer_key
from kb.sql_templates.failures import Failure
from kb.sql_templates.layer import Column, SourceContent, Table
from kb.sql_templates.source_form import SourceForm
from kb.sql_templates.syncing.column_types import can_be_joined
from kb.sql_templates.syncing.connection_pages import panel
from kb.sql_templates.syncing.schema import Schema, real_column, schema_of
from kb.sql_templates.typed_text import write_names


def validate(key: str, source: SourceContent) -> None:
    _check_against(database_for(key, source))


def _check_against(database: Database) -> None:
    engine = database.layer.engine
    try:
        catalog = database.inspect()
    except Failure as failure:
        raise Invalid("location", failure.detail) from failure
    names = {name: name for name in catalog.tables} | dict(catalog.aliases)
    real = {layer_key(name, engine): table for name, table in names.items()}
    listed: dict[str, str] = {}
    for name, table in database.layer.tables.items():
        if (found := real.get(layer_key(name, engine))) is None:
            raise Invalid(f"tables.{name}", "The database has no table or view of this name that can be read.")
        # A second name for a table would be a way round the row filter of the first.
        if listed.setdefault(found, name) != name:
            raise Invalid(f"tables.{name}", f"This is the same table as {listed[found]}.")
        columns = {layer_key(column, engine) for column in catalog.tables[found]}
        if len({layer_key(column, engine) for column in table.columns}) < len(table.columns):
            raise Invalid(f"tables.{name}.columns", "A column is listed twice.")
        for column in table.columns:
            if layer_key(column, engine) not in columns:
                raise Invalid(f"tables.{name}.columns.{column}", "The table has no such column that can be read.")
        if table.row_filter and layer_key(table.row_filter.column, engine) not in columns:
            raise Invalid(f"tables.{name}.row_filter.column", "The table has no such column that can be read.")
    _check_joins(database.layer, schema_of(database.layer, catalog))


def _check_joins(layer: SourceContent, schema: Schema) -> None:
    for name, table in layer.tables.items():
        for column, body in table.columns.items():
            if body.references is None:
                continue
            field, target = f"tables.{name}.columns.{column}.references", layer.place(body.references)
            if target is None:
                raise Invalid(field, "Name a column that is switched on, as table.column.")
            if target == (name, column):
                raise Invalid(field, "A column cannot join to itself.")
            own, other = real_column(layer, schema, name, column), real_column(layer, schema, *target)
            if own and other and own.points_to != target and not can_be_joined(own.type, other.type):
                raise Invalid(field, "One of these columns holds text and the other numbers, so they cannot be joined.")


def render(source: SourceContent) -> list[Fact]:
    tables = source.tables.values()
    columns, filtered = sum(len(table.columns) for table in tables), sum(bool(table.row_filter) for table in tables)
    extent = f"Tables: {len(tables):,}, of which {filtered:,} with a row filter. Columns: {columns:,}."
    return [
        Fact("Database", source.engine.label),
        Fact("Location", source.location),
        Fact("Description", source.description),
        Fact("Only for these groups", ", ".join(source.groups)),
        Fact("Switched on", extent if tables else "Nothing."),
        *(Fact(f"Table {name}", _table(table)) for name, table in sorted(source.tables.items())),
    ]


def _table(table: Table) -> str:
    rows = "Every asker sees every row."
    if rule := table.row_filter:
        rows = f"An asker sees only rows whose {rule.column} is among their “{rule.attribute}”."
    columns = sorted(table.columns.items())
    notes = [_column(name, column) for name, column in columns if column.stored()]
    return "\n".join(filter(None, [table.description, rows, f"Columns: {write_names(dict(columns))}", *notes]))


def _column(name: str, column: Column) -> str:
    parts = [
        column.description,
        f"Unit: {column.unit}" if column.unit else "",
        f"Joins to {column.references}" if column.references else "",
        f"Also called: {write_names(column.synonyms)}" if column.synonyms else "",
    ]
    values = (f"    The value {value}: {write_names(names)}" for value, names in sorted(column.values.items()))
    return "\n".join([f"• {name}: {' · '.join(filter(None, parts))}".rstrip(), *values])


def index(revision: Revision, progress: Progress) -> None:
    _check_against(database_of(revision))


KIND = Kind(
    name=kinds.SOURCE,
    label="Data source",
    plural="Data sources",
    writers=(Role.ANALYST,),
    schema=SourceContent,
    form=SourceForm,
    validate=validate,
    render=render,
    index=index,
    recheck=lambda revision: None,
    panel=panel,
)
