"""A folder on the server, inside one that the operator allows."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.conf import settings

from kb.connectors.origin import Entry, Inventory, is_skipped
from kb.errors import Invalid, Problem

NOT_A_FILE = "This is not an ordinary file."


def allowed_folder(text: str) -> Path:
    """The folder with its links resolved. Every run asks again, since the setting and the links can change."""
    if not settings.KB_CONNECTOR_FOLDERS:
        raise Invalid("folder", "No folder is allowed yet. The operator names them in KB_CONNECTOR_FOLDERS.")
    path = _real(Path(text))
    if not Path(text).is_absolute() or not any(path.is_relative_to(_real(a)) for a in settings.KB_CONNECTOR_FOLDERS):
        allowed = " or ".join(map(str, settings.KB_CONNECTOR_FOLDERS))
        raise Invalid("folder", f"Give the full path of a folder inside {allowed}.")
    stored = _real(Path(settings.MEDIA_ROOT))
    if path.is_relative_to(stored) or stored.is_relative_to(path):
        raise Invalid("folder", "This folder holds Countersign’s own stored files. Choose another.")
    return path


@dataclass(frozen=True)
class Folder:
    top: Path  # from `allowed_folder`

    def list(self) -> Inventory:
        inventory, folders = Inventory(), [self.top]
        while folders:
            folder = folders.pop()
            try:
                with os.scandir(folder) as children:
                    for child in children:
                        if is_skipped(child.name):
                            continue
                        if child.is_dir(follow_symlinks=False):
                            folders.append(Path(child))
                        elif entry := self._entry(Path(child).relative_to(self.top).as_posix()):
                            inventory.add(entry)
            except OSError as error:
                if folder == self.top:
                    raise Problem(f"The folder cannot be read: {error.strerror}.") from None
                inventory.gap = f"The subfolder {folder.relative_to(self.top)} cannot be read: {error.strerror}."
        return inventory

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        try:
            with os.fdopen(_open_without_links(self._target(path)), "rb") as file:
                yield file
        except OSError as error:
            raise Problem(f"The file cannot be read: {error.strerror}.") from None

    def _entry(self, path: str) -> Entry | None:
        try:
            status = self._target(path).stat()
        except Problem as problem:
            return Entry(path, fault=str(problem))
        except OSError as error:
            return Entry(path, fault=f"The file cannot be read: {error.strerror}.")
        if stat.S_ISDIR(status.st_mode):
            return None  # a link to a subfolder, whose files are listed under its real name
        if not stat.S_ISREG(status.st_mode):
            return Entry(path, fault=NOT_A_FILE)
        # Copying tools put the modification time back. They cannot put the change time back.
        return Entry(path, f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}", status.st_size)

    def _target(self, path: str) -> Path:
        target = _real(self.top / path)
        if not target.is_relative_to(self.top):
            raise Problem("This is a link that leads out of the folder.")
        return target


def _real(path: Path) -> Path:
    # Path.resolve raises on a loop of links.
    return Path(os.path.realpath(path))


def _open_without_links(path: Path) -> int:
    """Goes down one name at a time, so that a link put in the way after the check is not followed."""
    passing = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW
    folder = os.open(path.anchor, passing)
    try:
        for name in path.parts[1:-1]:
            outer, folder = folder, os.open(name, passing, dir_fd=folder)
            os.close(outer)
        # Opening a pipe would otherwise wait for a writer.
        descriptor = os.open(path.name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    finally:
        os.close(folder)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise Problem(NOT_A_FILE)
    return descriptor
