"""Makes a data folder ready for use. A folder that exists already keeps its permissions."""

import os
import secrets
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from kb import home
from kb.errors import Problem


def create(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for private in ("run", "logs", "files", "sources"):
            (folder / private).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise Problem(
            f"Cannot use {folder} as the data folder ({error.strerror}). Set KB_HOME to a folder that you can write to."
        ) from error
    if (folder / "run").stat().st_uid != os.geteuid():
        raise Problem(f"The data in {folder} belongs to another account. Run as that one, or set another KB_HOME.")


def keep_secret(folder: Path, name: str) -> str:
    """Generates the secret the first time that it is asked for."""
    if not (folder / name).exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            # Unlike a rename, a link cannot replace what a command started at the same moment has stored.
            with suppress(FileExistsError):
                os.link(draft.name, folder / name)
    if secret := home.stored_secret(folder, name):
        return secret
    raise Problem(f"{folder / name} is empty or cannot be read. Restore it from a backup.")


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read. It gets its name, replacing any other, once it is complete and on disk."""
    if path.exists() and not path.is_file():
        raise Problem(f"{path} is not a file. Name a file to write.")
    try:
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:100]}.", suffix=".partial")
    except OSError as error:
        raise Problem(f"Cannot write in {path.parent} ({error.strerror}).") from error
    try:
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    parent = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(parent)
    finally:
        os.close(parent)


def link_short_path(folder: Path) -> None:
    link = home.short_path(folder)
    if link == folder:
        return
    with suppress(FileExistsError):
        link.parent.mkdir(mode=0o700)
    status = link.parent.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid() or status.st_mode & 0o077:
        raise Problem(f"{link.parent} is not a private folder of yours. Remove it, or set a shorter KB_HOME.")
    with suppress(FileExistsError):
        link.symlink_to(folder)


def unlink_short_path(folder: Path) -> None:
    link = home.short_path(folder)
    if link != folder:
        link.unlink(missing_ok=True)
