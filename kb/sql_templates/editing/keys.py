"""Which columns pick out one row of a table, by the database's word and the layer's."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.core.cache import cache

from kb.review.models import Revision
from kb.sql_templates.database import database_of
from kb.sql_templates.dialects import layer_key
from kb.sql_templates.engines.exchange import Catalog
from kb.sql_templates.failures import Failure
from kb.sql_templates.layer import SourceContent

# The editor asks at every pause in typing.
KEPT_SECONDS = 60


@dataclass(frozen=True)
class Keys:
    """By the layer's names for tables. Columns are in lower case."""

    unique: Mapping[str, list[frozenset[str]]]
    pointing: Mapping[str, set[str]]  # columns on the many side of a join
    declared: frozenset[str]  # tables whose keys the database gave, so that there are no others

    def one_row(self, table: str, columns: Collection[str]) -> bool | None:
        """Whether at most one row has given values in these columns. None where nothing says."""
        if any(key.issubset(columns) for key in self.unique.get(table, ())):
            return True
        many = not columns or table in self.declared or self.pointing.get(table, set()).issuperset(columns)
        return False if many else None


def keys_of(source: Revision) -> Keys:
    name = f"source-keys:{source.pk}:{source.content_hash}"
    keys: Keys | None = cache.get(name)
    if keys is None:
        database = database_of(source)
        try:
            keys = keys_from(database.layer, database.inspect())
        except Failure:
            return keys_from(database.layer, Catalog({}, {}))
        cache.set(name, keys, KEPT_SECONDS)
    return keys


def keys_from(layer: SourceContent, catalog: Catalog) -> Keys:
    spellings = {name: name for name in catalog.tables} | dict(catalog.aliases)
    real = {layer_key(name, layer.engine): table for name, table in spellings.items()}
    listed = {real.get(layer_key(name, layer.engine)): name for name in layer.tables}
    unique: dict[str, list[frozenset[str]]] = defaultdict(list)
    pointing: dict[str, set[str]] = defaultdict(set)
    for table, keys in catalog.unique_keys.items():
        if keys and table in listed:
            unique[listed[table]] = [frozenset(column.lower() for column in key) for key in keys]
    declared = frozenset(unique)
    for (table, column), (target, key) in catalog.foreign_keys.items():
        if table in listed:
            pointing[listed[table]].add(column.lower())
        if target in listed and listed[target] not in declared:
            unique[listed[target]].append(frozenset([key.lower()]))
    for table, body in layer.tables.items():
        for column, about in body.columns.items():
            if about.references and (place := layer.place(about.references)):
                pointing[table].add(column.lower())
                unique[place[0]].append(frozenset([place[1].lower()]))
    return Keys(dict(unique), dict(pointing), declared)
