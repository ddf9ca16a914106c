"""Where things are kept on this machine. Asking creates and starts nothing."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    if named := os.environ.get("KB_HOME"):
        return Path(named).expanduser().resolve()
    return Path("/var/lib/countersign/home") if os.geteuid() == 0 else platformdirs.user_data_path("countersign")


def cache_folder() -> Path:
    """Downloads that every data folder on this machine shares."""
    if named := os.environ.get("KB_CACHE"):
        return Path(named).expanduser().resolve()
    return Path("/var/cache/countersign") if os.geteuid() == 0 else platformdirs.user_cache_path("countersign")
