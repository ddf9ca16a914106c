"""Where things are kept on this machine. Asking creates and starts nothing."""

import hashlib
import os
import re
from pathlib import Path

import platformdirs

SECRET_KEY = "secret-key"
POSTGRES_PASSWORD = "postgres-password"

# macOS allows a socket's path 103 bytes, and the longest name below the data folder takes 23.
LONGEST_DIRECT_PATH = 80


def data_folder() -> Path:
    if named := os.environ.get("KB_HOME"):
        return Path(named).expanduser().resolve()
    return Path("/var/lib/countersign/home") if os.geteuid() == 0 else platformdirs.user_data_path("countersign")


def cache_folder() -> Path:
    """Downloads that every data folder on this machine shares."""
    if named := os.environ.get("KB_CACHE"):
        return Path(named).expanduser().resolve()
    return Path("/var/cache/countersign") if os.geteuid() == 0 else platformdirs.user_cache_path("countersign")


def short_path(folder: Path) -> Path:
    """The name by which clients reach a data folder's sockets.

    It is the folder's own, or a link's when that is too long for a socket or would need escaping in a URL.
    """
    if len(str(folder)) <= LONGEST_DIRECT_PATH and re.fullmatch(r"[\w./-]+", str(folder), re.ASCII):
        return folder
    # Not $TMPDIR, which is long on macOS and differs between a terminal and a service.
    return Path(f"/tmp/countersign-{os.geteuid()}") / hashlib.sha256(bytes(folder)).hexdigest()[:16]


def stored_secret(folder: Path, name: str) -> str:
    """Empty until the folder has been used."""
    try:
        return (folder / name).read_text().strip()
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return ""
