"""A source: where a database is, and the semantic layer that says which of it exists for the system."""

from collections.abc import Mapping
from datetime import date
from enum import StrEnum
from typing import Annotated, Self

from pydantic import BeforeValidator, StringConstraints, ValidationInfo, field_validator, model_validator

from kb.review.content import Content, Groups, Line, Listing, Strict
from kb.sql_templates.locations import check_sqlite_location, server_at


class Engine(StrEnum):
    SQLITE = "sqlite"
    POSTGRESQL = "postgresql"
    MYSQL = "mysql"

    @property
    def label(self) -> str:
        return {Engine.SQLITE: "SQLite", Engine.POSTGRESQL: "PostgreSQL", Engine.MYSQL: "MySQL"}[self]


def as_text(value: object) -> object:
    """YAML reads 7, true and 2026-01-01 as other things than text. Values are always named by their text."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float | date) else value


def _as_texts(names: object) -> object:
    if names is None:
        return []
    return [as_text(name) for name in (names if isinstance(names, list) else [names])]


def _by_text(entries: object) -> object:
    if not isinstance(entries, Mapping):
        return {} if entries is None else entries
    by_text = {as_text(name): body for name, body in entries.items()}
    if len(by_text) < len(entries):
        raise ValueError("A name is listed twice.")
    return by_text


Name = Annotated[str, StringConstraints(min_length=1, max_length=300)]
Names = Annotated[list[Line], BeforeValidator(_as_texts)]
Description = Annotated[
    str, StringConstraints(strip_whitespace=True), BeforeValidator(lambda text: "" if text is None else text)
]


class Column(Strict):
    description: Description = ""
    synonyms: Names = []
    # A join that the database does not declare: the "table.column" that this column points to, one row for each value.
    references: Name | None = None
    unit: Description = ""  # such as USD, kg or days
    values: Annotated[dict[str, Names], BeforeValidator(_by_text)] = {}  # as the column holds it -> other names

    @model_validator(mode="before")
    @classmethod
    def _body_is_optional(cls, body: object) -> object:
        return {} if body is None else body


class RowFilter(Strict):
    column: Name
    attribute: Line


class Table(Strict):
    description: Description = ""
    # It need not be a listed column: rows can be filtered by something that no template may read.
    row_filter: RowFilter | None = None
    columns: Annotated[dict[Name, Column], BeforeValidator(_by_text)]

    @model_validator(mode="after")
    def _has_a_column(self) -> Self:
        if not self.columns:
            raise ValueError("List at least one column of this table.")
        return self


class SourceContent(Content):
    engine: Engine
    location: Line
    description: Description = ""
    groups: Groups = []
    tables: Annotated[dict[Name, Table], BeforeValidator(_by_text)] = {}

    @field_validator("location")
    @classmethod
    def _suits_the_engine(cls, location: str, info: ValidationInfo) -> str:
        if (engine := info.data.get("engine")) in (None, Engine.SQLITE):
            return check_sqlite_location(location) if engine else location
        if (server := server_at(location)).scheme != engine:
            raise ValueError(f"The location of a {engine.label} database starts with {engine}://.")
        return server.location

    @field_validator("tables")
    @classmethod
    def _can_be_told_apart(cls, tables: dict[str, Table], info: ValidationInfo) -> dict[str, Table]:
        if info.data.get("engine") == Engine.MYSQL and len({name.lower() for name in tables}) < len(tables):
            raise ValueError("Two tables have names that differ only in capitals. List one of them.")
        return tables

    def listing(self) -> Listing:
        title = self.description.partition("\n")[0] or f"{self.engine.label} database {self.location}"
        return Listing(title, tuple(self.groups))

    def place(self, path: str) -> tuple[str, str] | None:
        """The table and the column that "table.column" names, if both are listed. Either may hold a dot."""
        for name, table in self.tables.items():
            if path.startswith(f"{name}.") and path[len(name) + 1 :] in table.columns:
                return name, path[len(name) + 1 :]
        return None

    def column(self, path: str) -> Column | None:
        place = self.place(path)
        return self.tables[place[0]].columns[place[1]] if place else None
