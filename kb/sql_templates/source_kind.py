"""A source as a kind of item."""

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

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


def render(source: SourceContent) -> list[Fact]:
    return [
        Fact("Database", source.engine.label),
        Fact("Location", source.location),
        Fact("Description", source.description),
        Fact("Only for these groups", ", ".join(source.groups)),
        *(Fact(f"Table {name}", _table(table)) for name, table in sorted(source.tables.items())),
    ]


def _table(table: Table) -> str:
    rows = "Every asker sees every row."
    if rule := table.row_filter:
        rows = f"An asker sees only rows whose {rule.column} is among their “{rule.attribute}”."
    columns = (_column(name, column) for name, column in sorted(table.columns.items()))
    return "\n".join(filter(None, [table.description, rows, *columns]))


def _column(name: str, column: Column) -> str:
    lines = [f"• {name}: {column.description}" if column.description else f"• {name}"]
    if column.synonyms:
        lines.append(f"    Also called: {'; '.join(column.synonyms)}")
    lines += [f"    The value {value}: {'; '.join(names)}" for value, names in sorted(column.values.items())]
    return "\n".join(lines)


def index(revision: Revision, progress: Progress) -> None:
    _check_against(database_of(revision))


def panel(request: HttpRequest, revision: Revision) -> SafeString:
    try:
        context: dict[str, object] = {"catalog": database_of(revision).inspect()}
    except Failure as failure:
        context = {"trouble": failure.detail}
    return render_to_string("sql_templates/connection.html", context)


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
