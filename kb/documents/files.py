"""Uploaded files, stored under the hash of their bytes."""

import hashlib
from pathlib import PurePath
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from kb.documents.content import STORED_NAME
from kb.documents.parsing import format_of, read_bytes
from kb.errors import Invalid


def store_file(name: str, binary_file: IO[bytes]) -> str:
    """The stored name, which is the same whenever the bytes and the type are."""
    format_of(name)
    data = read_bytes(binary_file)
    stored_name = hashlib.sha256(data).hexdigest() + PurePath(name).suffix.lower()
    path = _path(stored_name)
    if default_storage.exists(path) and default_storage.size(path) != len(data):
        default_storage.delete(path)  # a write that was cut short
    if not default_storage.exists(path) and (saved := default_storage.save(path, ContentFile(data))) != path:
        default_storage.delete(saved)  # someone else stored the same bytes first
    return stored_name


def open_file(stored_name: str) -> IO[bytes]:
    if not STORED_NAME.fullmatch(stored_name) or not default_storage.exists(_path(stored_name)):
        raise Invalid("file", "The stored file is missing. Upload it again.")
    return default_storage.open(_path(stored_name), "rb")


def _path(stored_name: str) -> str:
    return f"documents/{stored_name}"
