"""How a database's migrations stand to those of this version."""

from collections.abc import Iterable
from functools import cache

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from kb.errors import Problem

Migration = tuple[str, str]


def applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def is_behind(migrations: Iterable[Migration]) -> bool:
    return not set(_loader().graph.nodes) <= set(migrations)


def refuse_newer(migrations: Iterable[Migration], what: str) -> None:
    on_disk = _loader().disk_migrations
    known = {*on_disk, *(replaced for migration in on_disk.values() for replaced in migration.replaces)}
    if unknown := sorted(set(migrations) - known):
        raise Problem(
            f"{what} is from a newer Countersign: this one does not know its migration {'.'.join(unknown[0])}. "
            "Install the newer version, or restore a backup from before the upgrade into an empty KB_HOME."
        )


@cache
def _loader() -> MigrationLoader:
    return MigrationLoader(None)
