"""What every connector reads from: a place that lists its files and opens one."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import IO, Protocol

from kb.errors import Problem

MOST_FILES = 20_000
SYSTEM_FILES = {"thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Entry:
    path: str  # from the top of the origin, with forward slashes
    version: str = ""  # changes whenever the bytes do
    size: int = 0
    fault: str = ""  # why it cannot be opened, if the listing already shows that


@dataclass
class Inventory:
    entries: list[Entry] = field(default_factory=list)
    gap: str = ""  # why files may be missing from the entries

    def add(self, entry: Entry) -> None:
        if len(self.entries) == MOST_FILES:
            raise Problem(f"There are more than {MOST_FILES:,} files. Split them among several connectors.")
        self.entries.append(entry)


class Origin(Protocol):
    """Both methods raise Problem, with a message that holds no secret."""

    def list(self) -> Inventory: ...

    def open(self, path: str) -> AbstractContextManager[IO[bytes]]: ...


def is_skipped(path: str) -> bool:
    """Hidden files and folders, and the lock files that Office keeps beside an open document."""
    return any(part.startswith((".", "~$")) or part.lower() in SYSTEM_FILES for part in path.split("/"))
