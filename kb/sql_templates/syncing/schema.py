"""The database's tables, under the names that the layer has for them."""

from collections.abc import Mapping
from dataclasses import dataclass

from kb.sql_templates.dialects import layer_key
from kb.sql_templates.engines.exchange import Catalog, Place
from kb.sql_templates.layer import SourceContent


@dataclass(frozen=True)
class RealColumn:
    type: str
    comment: str
    points_to: Place | None
    unique: bool


@dataclass(frozen=True)
class RealTable:
    comment: str
    is_view: bool
    columns: Mapping[str, RealColumn]


Schema = Mapping[str, RealTable]


def schema_of(layer: SourceContent, catalog: Catalog) -> Schema:
    """A pack may name a table with its schema, or in another case where the engine ignores that."""

    def key(name: str) -> str:
        return layer_key(name, layer.engine)

    real_names = {key(name): real for name, real in ({n: n for n in catalog.tables} | dict(catalog.aliases)).items()}
    table_names = {real_names[key(name)]: name for name in layer.tables if key(name) in real_names}
    column_names = {(name, key(each)): each for name in layer.tables for each in needed_columns(layer, name)}

    def spelt(table: str, column: str) -> Place:
        name = table_names.get(table, table)
        return name, column_names.get((name, key(column)), column)

    def described(table: str, column: str) -> RealColumn:
        target = catalog.foreign_keys.get((table, column))
        return RealColumn(
            type=catalog.tables[table][column],
            comment=catalog.comments.get((table, column), ""),
            points_to=spelt(*target) if target else None,
            unique=(column,) in catalog.unique_keys.get(table, ()),
        )

    return {
        table_names.get(table, table): RealTable(
            comment=catalog.comments.get(table, ""),
            is_view=table in catalog.views,
            columns={spelt(table, column)[1]: described(table, column) for column in columns},
        )
        for table, columns in catalog.tables.items()
    }


def needed_columns(layer: SourceContent, name: str) -> list[str]:
    """Those that are switched on, and the row filter's."""
    table = layer.tables[name]
    return [*([table.row_filter.column] if table.row_filter else []), *table.columns]


def real_column(layer: SourceContent, schema: Schema, table: str, column: str) -> RealColumn | None:
    columns = schema[table].columns if table in schema else {}
    if column in columns:
        return columns[column]
    wanted = layer_key(column, layer.engine)
    return next((real for name, real in columns.items() if layer_key(name, layer.engine) == wanted), None)


def gone(layer: SourceContent, schema: Schema) -> list[str]:
    """The tables and columns that the layer needs and the database lacks."""
    tables = [name for name in layer.tables if name not in schema]
    columns = {
        f"{name}.{column}"
        for name in layer.tables.keys() & schema.keys()
        for column in needed_columns(layer, name)
        if real_column(layer, schema, name, column) is None
    }
    return sorted([*tables, *columns])
