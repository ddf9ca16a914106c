"""The files that a pack puts in the data folder or the bucket. A rollback does not remove those, so this does."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction

from kb.accounts.models import User
from kb.audit.chain import lock
from kb.documents.files import store_file
from kb.errors import Invalid
from kb.sql_templates import shared_copies
from kb.sql_templates.connections import adopt
from kb.sql_templates.layer import Engine

DOCUMENTS = "documents"


@dataclass(frozen=True)
class Copies:
    there_before: set[str]
    documents: set[str] = field(default_factory=set)
    databases: set[str] = field(default_factory=set)

    def document(self, file: Path) -> str:
        try:
            with file.open("rb") as opened:
                name = store_file(file.name, opened)
        except OSError as error:
            raise Invalid("file", f"{file.name!r} cannot be copied: {error.strerror}.") from error
        self.documents.add(name)
        return name

    def source(self, url: str, folder: Path, key: str) -> dict[str, str]:
        engine, location = adopt(url, folder, key=key, actor=User.objects.operator())
        if engine == Engine.SQLITE:
            self.databases.add(location)
        return {"engine": engine, "location": location}

    def discard(self) -> None:
        for name in self.documents - self.there_before:
            default_storage.delete(f"{DOCUMENTS}/{name}")
        for name in self.databases - self.there_before:
            shared_copies.remove(name)


@contextmanager
def all_or_nothing() -> Iterator[Copies]:
    """Holds the audit lock throughout, so that no other import comes to rely on a file that this one removes."""
    with transaction.atomic():
        lock()
        copies = Copies({*shared_copies.names(), *(file.name for file in Path(settings.KB_SQLITE_FOLDER).glob("*"))})
        # A bucket has no folders, so only a listing tells whether there is anything in one.
        with suppress(FileNotFoundError):
            copies.there_before.update(default_storage.listdir(DOCUMENTS)[1])
        try:
            yield copies
        except BaseException:
            copies.discard()
            raise
