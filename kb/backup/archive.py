"""The backup's file: a zip archive with a manifest. Its last bytes are the SHA-256 of all those before them."""

import hashlib
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO

from pydantic import BaseModel, ValidationError

from kb.embedded.folder import written_whole
from kb.errors import Problem

FORMAT = 1
MANIFEST = "manifest.json"
DATABASE = "database.dump"
FILES = "files/"
SOURCES = "sources/"
SEAL_LENGTH = 64
BLOCK = 1 << 20


class Versioned(BaseModel):
    """What the manifests of all formats have."""

    format: int
    version: str


class Manifest(Versioned):
    taken_at: datetime
    postgresql: int  # the major version of the pg_dump that wrote the dump
    migrations: list[tuple[str, str]]
    key_fingerprint: str
    checksums: dict[str, str]


class Writer:
    def __init__(self, contents: zipfile.ZipFile) -> None:
        self.contents = contents
        self.taken_at = datetime.now(UTC).replace(microsecond=0)
        self.checksums: dict[str, str] = {}

    def add(self, name: str, source: IO[bytes]) -> None:
        digest = hashlib.sha256()
        with self.contents.open(name, "w", force_zip64=True) as entry:
            while block := source.read(BLOCK):
                digest.update(block)
                entry.write(block)
        self.checksums[name] = digest.hexdigest()

    def describe(self, *, postgresql: int, migrations: list[tuple[str, str]], key_fingerprint: str) -> Manifest:
        manifest = Manifest(
            format=FORMAT,
            version=version("countersign"),
            taken_at=self.taken_at,
            postgresql=postgresql,
            migrations=migrations,
            key_fingerprint=key_fingerprint,
            checksums=self.checksums,
        )
        self.contents.writestr(MANIFEST, manifest.model_dump_json(indent=1))
        return manifest


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    with written_whole(path) as file:
        with zipfile.ZipFile(file, "w") as contents:
            contents.comment = bytes(SEAL_LENGTH)
            yield Writer(contents)
        file.write(_seal(file))


@contextmanager
def reading(path: Path) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    """Checks every byte first."""
    with path.open("rb") as file:
        if file.read(4) != b"PK\3\4":
            raise Problem(f"{path} is not a Countersign backup.")
        try:
            contents = zipfile.ZipFile(file)
            text = contents.read(MANIFEST) if MANIFEST in contents.namelist() else b""
        except Exception as error:  # a damaged zip raises errors of many kinds
            raise Problem(f"{path} is cut off or damaged. Copy it again, or use another backup.") from error
        manifest = _manifest(path, text)
        if _seal(file) != file.read() or not all(_is_sound(contents, *each) for each in manifest.checksums.items()):
            raise Problem(f"{path} was altered or damaged: it does not match its checksums. Use another copy.")
        yield contents, manifest


def checksum(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while block := file.read(BLOCK):
        digest.update(block)
    return digest.hexdigest()


def _manifest(path: Path, text: bytes) -> Manifest:
    try:
        if (made := Versioned.model_validate_json(text)).format > FORMAT:
            raise Problem(
                f"{path} is in format {made.format}, from a newer Countersign ({made.version}). "
                "Restore it with that version."
            )
        manifest = Manifest.model_validate_json(text)
    except ValidationError:
        manifest = None
    if manifest is None or DATABASE not in manifest.checksums:
        raise Problem(f"{path} is not a Countersign backup, or its manifest is damaged.")
    return manifest


def _is_sound(contents: zipfile.ZipFile, name: str, expected: str) -> bool:
    stays_inside = name.startswith((FILES, SOURCES)) and not {"", ".", ".."} & set(name.split("/"))
    if not (name == DATABASE or stays_inside):
        return False
    try:
        with contents.open(name) as entry:
            return checksum(entry) == expected
    except (KeyError, zipfile.BadZipFile):
        return False


def _seal(file: IO[bytes]) -> bytes:
    """Leaves the file at the place where the seal belongs."""
    left = file.seek(0, os.SEEK_END) - SEAL_LENGTH
    file.seek(0)
    digest = hashlib.sha256()
    while left > 0 and (block := file.read(min(BLOCK, left))):
        digest.update(block)
        left -= len(block)
    return digest.hexdigest().encode()
