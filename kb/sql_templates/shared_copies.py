"""A pack's SQLite copies, on machines that share no folder.

A copy is named for its data. The bucket holds it, and each machine fetches it into its folder when it is first read.
"""

import hashlib
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

FOLDER = "sources"
NAME = re.compile(r"[A-Za-z0-9_-]+-([0-9a-f]{20})\.sqlite")
# Counters of changes and SQLite's version number, which differ between copies of the same data.
VOLATILE = (slice(24, 28), slice(40, 44), slice(92, 100))


def name_for(key: str, copy: Path) -> str:
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', key)}-{_digest(copy)}.sqlite"


def share(name: str) -> None:
    if settings.BUCKET:
        with _local(name).open("rb") as file:
            default_storage.save(f"{FOLDER}/{name}", File(file))


def share_all() -> None:
    """Those that a restore has put in this machine's folder, or that were there before the bucket."""
    if settings.BUCKET:
        for name in {path.name for path in Path(settings.KB_SQLITE_FOLDER).glob("*.sqlite")} - set(names()):
            if _is_true_to(name, _local(name)):
                share(name)


def names() -> list[str]:
    try:
        return [name for name in default_storage.listdir(FOLDER)[1] if NAME.fullmatch(name)]
    except FileNotFoundError:
        return []


def fetch(name: str) -> None:
    """Leaves the folder as it is unless the storage has a copy whose data is what the name says."""
    if not NAME.fullmatch(name) or not default_storage.exists(f"{FOLDER}/{name}"):
        return
    _local(name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=_local(name).parent, prefix=".") as scratch:
        copy = Path(scratch) / "copy"
        with default_storage.open(f"{FOLDER}/{name}", "rb") as stored, copy.open("wb") as file:
            shutil.copyfileobj(stored, file)
        if _is_true_to(name, copy):
            copy.replace(_local(name))


def remove(name: str) -> None:
    _local(name).unlink(missing_ok=True)
    default_storage.delete(f"{FOLDER}/{name}")


def _local(name: str) -> Path:
    return Path(settings.KB_SQLITE_FOLDER) / name


def _is_true_to(name: str, file: Path) -> bool:
    named = NAME.fullmatch(name)
    return named is not None and file.is_file() and named[1] == _digest(file)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        header = bytearray(file.read(100))
        for part in VOLATILE:
            header[part] = bytes(part.stop - part.start)
        return hashlib.file_digest(file, lambda: hashlib.sha256(header)).hexdigest()[:20]
