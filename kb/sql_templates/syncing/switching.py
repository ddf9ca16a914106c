"""Changes to a layer. Each gives new content, which a draft then takes to review."""

from collections.abc import Iterable, Mapping

from kb.sql_templates.layer import Column, SourceContent, Table
from kb.sql_templates.syncing.schema import Schema, gone, real_column


def switch_on(
    layer: SourceContent, schema: Schema, names: Iterable[str], published: SourceContent | None
) -> SourceContent:
    """A table that is on already keeps its hidden columns hidden. One that is published comes back as published."""
    remembered = published.tables if published else {}
    added: dict[str, Table] = {}
    for name in names:
        if name in layer.tables or name not in schema or not schema[name].columns:
            continue
        columns = {column: Column(description=real.comment) for column, real in schema[name].columns.items()}
        added[name] = remembered.get(name) or Table(description=schema[name].comment, columns=columns)
    return with_tables(layer, schema, layer.tables | added)


def switch_off(layer: SourceContent, schema: Schema, names: Iterable[str]) -> SourceContent:
    off = set(names)
    return with_tables(layer, schema, {name: table for name, table in layer.tables.items() if name not in off})


def without_what_is_gone(layer: SourceContent, schema: Schema) -> SourceContent:
    """A table whose row filter lost its column goes too, since it would otherwise show every row."""
    tables = {}
    for name, table in layer.tables.items():
        columns = {column: body for column, body in table.columns.items() if real_column(layer, schema, name, column)}
        if columns and (table.row_filter is None or real_column(layer, schema, name, table.row_filter.column)):
            tables[name] = table.model_copy(update={"columns": columns})
    changed = with_tables(layer, schema, tables)
    assert not gone(changed, schema)
    return changed


def with_tables(layer: SourceContent, schema: Schema, tables: Mapping[str, Table]) -> SourceContent:
    """A foreign key becomes a join at the moment when both its ends are on, and a join ends with its target."""
    was_on, is_on = _paths(layer.tables), _paths(tables)

    def join(table: str, column: str, declared: str | None) -> str | None:
        if declared:
            return declared if declared in is_on else None
        real = real_column(layer, schema, table, column)
        target = ".".join(real.points_to) if real and real.points_to else None
        own = f"{table}.{column}"
        return target if target in is_on and target != own and not {own, target} <= was_on else None

    stored = {name: table.stored() for name, table in tables.items()}
    for name, table in tables.items():
        for column, body in table.columns.items():
            stored[name]["columns"][column]["references"] = join(name, column, body.references)
    return SourceContent.parse(layer.stored() | {"tables": stored})


def _paths(tables: Mapping[str, Table]) -> set[str]:
    return {f"{name}.{column}" for name, table in tables.items() for column in table.columns}
