"""The switched-on part of a database: each column's type, and the joins that cannot repeat a row."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from kb.sql_templates.dialects import layer_key
from kb.sql_templates.engines.exchange import Catalog
from kb.sql_templates.layer import SourceContent

Place = tuple[str, str]  # a table and a column, as the layer spells them

MOST_HOPS = 3

_NUMBER = re.compile(r"(?:tiny|small|medium|big)?int(?:eger|\d)?\b|numeric|decimal|real|double|float|money|number")
_NOT_TEXT = re.compile(r"json|blob|bytea|binary|uuid|xml|interval|time|bool|bit\b|point|geo|vector|range|inet|.*\[\]")


@dataclass(frozen=True)
class Join:
    many: Place
    one: Place


Path = tuple[Join, ...]


@dataclass(frozen=True)
class Schema:
    layer: SourceContent
    types: Mapping[Place, str]  # in lower case; a column that the database has lost is absent
    keys: Mapping[str, str]  # table -> its primary key, if that is one switched-on column
    identifiers: frozenset[Place]  # columns of a primary key, unique by themselves, or pointing at another table
    joins: Mapping[str, list[Join]]  # by the table that points

    def columns(self, table: str) -> list[str]:
        """In the database's order, which a stored layer does not keep."""
        return [column for owner, column in self.types if owner == table]

    def is_number(self, place: Place) -> bool:
        kind = self.types[place]
        return bool(_NUMBER.match(kind)) and kind != "tinyint(1)" and not kind.endswith("]")

    def is_date(self, place: Place) -> bool:
        return bool(re.match(r"date\b|datetime|timestamp", self.types[place]))

    def is_text(self, place: Place) -> bool:
        return not (self.is_number(place) or self.is_date(place) or _NOT_TEXT.match(self.types[place]))

    def paths(self, table: str) -> dict[str, list[Path]]:
        """The shortest ways from a table to each that it points at, nearest first."""
        found: dict[str, list[Path]] = {table: [()]}
        edge = dict(found)
        for _ in range(MOST_HOPS):
            reached: dict[str, list[Path]] = {}
            for name, ways in edge.items():
                for join in self.joins.get(name, []):
                    if join.one[0] not in found:
                        reached.setdefault(join.one[0], []).extend((*way, join) for way in ways)
            found |= reached
            edge = reached
        return found


def schema_of(layer: SourceContent, catalog: Catalog) -> Schema:
    engine = layer.engine
    real = {
        layer_key(name, engine): table for name, table in ({t: t for t in catalog.tables} | {**catalog.aliases}).items()
    }
    places: dict[Place, Place] = {}  # as the database spells it -> as the layer does
    for name, table in layer.tables.items():
        listed = {layer_key(column, engine): column for column in table.columns}
        found = real.get(layer_key(name, engine), "")
        for column in catalog.tables.get(found, ()):
            if spelled := listed.get(layer_key(column, engine)):
                places[found, column] = (name, spelled)

    unique = {
        places.get((table, key[0])) for table, keys in catalog.unique_keys.items() for key in keys if len(key) == 1
    }
    primary = {
        places[table, column]: len(keys[0]) == 1
        for table, keys in catalog.unique_keys.items()
        for column in (keys[0] if keys else ())
        if (table, column) in places
    }
    pointers = {places[many]: places.get(one) for many, one in catalog.foreign_keys.items() if many in places}
    keyed = {name for (table, _), (name, _) in places.items() if catalog.unique_keys.get(table)}
    present = set(places.values())
    for place in places.values():
        if declared := layer.tables[place[0]].columns[place[1]].references:
            pointers[place] = target = layer.place(declared)
            # A view or a table with no key cannot confirm the declaration, and its review has to do.
            if target in present and target and target[0] not in keyed:
                unique.add(target)
    joins: dict[str, list[Join]] = {}
    for many, one in sorted(pointers.items()):
        if one and one in unique:
            joins.setdefault(many[0], []).append(Join(many, one))
    return Schema(
        layer,
        {place: catalog.tables[table][column].lower() for (table, column), place in places.items()},
        {table: column for (table, column), alone in primary.items() if alone},
        frozenset(place for place in (*unique, *primary, *pointers) if place),
        joins,
    )
