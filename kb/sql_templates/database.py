"""A source's database, ready to be connected to."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from kb.review.models import Revision
from kb.sql_templates import credentials
from kb.sql_templates.engines import mysql, postgresql, sqlite
from kb.sql_templates.engines.admission import admitted
from kb.sql_templates.engines.exchange import Catalog, Request, Rows, Zoned
from kb.sql_templates.failures import SourceDown, SourceStopped
from kb.sql_templates.layer import Engine, SourceContent
from kb.sql_templates.locations import Account
from kb.switches.state import source_is_stopped


@dataclass(frozen=True)
class Database:
    layer: SourceContent
    account: Account | None = None
    key: str = ""  # the source's, unless this is a location or an account that an analyst is trying

    def inspect(self) -> Catalog:
        """Every table and column that the account can read, listed in the layer or not. It is for analysts alone."""
        with self._reached() as location:
            if self.layer.engine == Engine.SQLITE:
                return sqlite.inspect(location)
            inspect = mysql.inspect if self.layer.engine == Engine.MYSQL else postgresql.inspect
            return inspect(location, self._account())

    def fetch(self, request: Request) -> Rows:
        """For the gate alone."""
        with self._reached() as location:
            if self.layer.engine == Engine.SQLITE:
                return sqlite.fetch(location, request)
            fetch = mysql.fetch if self.layer.engine == Engine.MYSQL else postgresql.fetch
            return fetch(location, self._account(), request)

    def zoned(self, readable: Mapping[str, frozenset[str]], zone: str) -> Zoned:
        """For the gate alone."""
        if self.layer.engine == Engine.POSTGRESQL:
            return Zoned()
        with self._reached() as location:
            if self.layer.engine == Engine.SQLITE:
                return sqlite.zoned(location, readable)
            return mysql.zoned(location, self._account(), readable, zone)

    @contextmanager
    def _reached(self) -> Iterator[str]:
        """What comes back from a source that was stopped meanwhile is not used."""
        self._require_running()
        with admitted(self.layer.location):
            yield self.layer.location
        self._require_running()

    def _require_running(self) -> None:
        if self.key and source_is_stopped(self.key):
            raise SourceStopped

    def _account(self) -> Account:
        if self.account is None:
            raise SourceDown("No user and password are stored for this location. Enter them in the source's form.")
        return self.account


def database_for(key: str, layer: SourceContent) -> Database:
    account = None if layer.engine == Engine.SQLITE else credentials.account_for(key, layer.location)
    return Database(layer, account, key)


def database_of(source: Revision) -> Database:
    return database_for(source.item.key, source.read(SourceContent))
