"""Sources' connections. Their semantic layers and their review are those of any item."""

from datetime import datetime

from django.views.decorators.debug import sensitive_variables
from pydantic import Field

from kb.accounts.models import Role, TokenScope
from kb.api.rest.items import ItemPage, OfOneKind, newest_revision, page_of_items
from kb.api.rest.operations import Call, operation
from kb.api.rest.paging import Page, Paging
from kb.api.rest.revisions import JobProgress
from kb.api.rest.shapes import Given
from kb.errors import Invalid, Problem
from kb.review import kinds
from kb.review.console.finding import find_revision
from kb.review.content import KEY, Strict
from kb.review.models import Item
from kb.review.permissions import STAFF
from kb.sql_templates import credentials
from kb.sql_templates.database import Database, database_of
from kb.sql_templates.failures import Failure
from kb.sql_templates.layer import Engine, SourceContent
from kb.sql_templates.locations import Account
from kb.sql_templates.models import Sync
from kb.sql_templates.syncing.resync import sync_now
from kb.sql_templates.syncing.schema import RealTable, schema_of


class SyncStatus(Given):
    reached_at: datetime | None
    failed_at: datetime | None
    error: str
    job: JobProgress | None


class DatabaseAccount(Strict):
    engine: Engine
    location: str = Field(description="As in the source's content. An account is used only at its own location.")
    user: str = Field(min_length=1)
    password: str = Field("", repr=False, description="It is stored encrypted, and never given back.")


class DatabaseTable(Given):
    name: str
    is_view: bool
    columns: dict[str, str] = Field(description="Each column's type, by its name.")


class TablePage(Page[DatabaseTable]):
    pass


@operation(TokenScope.READ, *STAFF)
def list_sources(request: Call, query: OfOneKind) -> ItemPage:
    """List data sources, the last changed first."""
    return page_of_items(request, query, kinds.SOURCE)


@operation(TokenScope.READ, *STAFF)
def get_sync(request: Call, key: str) -> SyncStatus:
    """See how a source's last sync went."""
    return _status(newest_revision(request.user, kinds.SOURCE, key).item)


@operation(TokenScope.WRITE, Role.ANALYST, status=202)
def start_sync(request: Call, key: str) -> SyncStatus:
    """Compare a published source with its database now, and refresh its value lists."""
    source = newest_revision(request.user, kinds.SOURCE, key).item
    sync_now(source, actor=request.user)
    return _status(source)


@operation(TokenScope.WRITE, Role.ANALYST)
@sensitive_variables()
def set_source_account(request: Call, key: str, body: DatabaseAccount) -> None:
    """Set the user and password with which a source connects.

    They are stored only if they connect, and are in use at once. For a new source, do this before writing its draft.
    """
    if not KEY.fullmatch(key):
        raise Invalid("key", "A key has up to 100 letters, digits, dots, dashes and underscores.")
    credentials.require_access(key, request.user)
    if body.engine == Engine.SQLITE:
        raise Invalid("engine", "A SQLite file needs no account.")
    place = SourceContent.parse({"engine": body.engine, "location": body.location})
    account = Account(body.user, body.password)
    try:
        Database(place, account).inspect()
    except Failure as failure:
        raise Invalid("location", failure.detail) from None
    credentials.set_account(key, place.location, account, actor=request.user)


@operation(TokenScope.READ, Role.ANALYST)
def list_tables(request: Call, key: str, number: int, query: Paging) -> TablePage:
    """List the tables that a source's database has now, whether its layer lists them or not."""
    database = database_of(find_revision(request.user, kinds.SOURCE, key, number))
    credentials.require_access(key, request.user)
    try:
        tables = schema_of(database.layer, database.inspect())
    except Failure as failure:
        raise Problem(failure.detail) from None
    return TablePage.of(request, query, sorted(tables), lambda names: (_table(name, tables[name]) for name in names))


def _table(name: str, table: RealTable) -> DatabaseTable:
    columns = {column: real.type for column, real in table.columns.items()}
    return DatabaseTable(name=name, is_view=table.is_view, columns=columns)


def _status(source: Item) -> SyncStatus:
    sync = Sync.objects.filter(source=source).select_related("job").first() or Sync()
    return SyncStatus.model_validate(sync, from_attributes=True)
