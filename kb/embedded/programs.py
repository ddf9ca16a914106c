"""Installs the servers' programs from conda-forge, once for each machine."""

import asyncio
import hashlib
import os
import shutil
import sys
from pathlib import Path

from kb import home
from kb.embedded.locks import locked
from kb.errors import Problem

# A data folder can be read only by the major version of PostgreSQL that made it.
PACKAGES = ("postgresql 18.*", "pgvector >=0.8", "valkey-server >=8")


def find(name: str) -> Path:
    prefix = home.cache_folder() / f"services-{hashlib.sha256(repr(PACKAGES).encode()).hexdigest()[:8]}"
    if not (prefix / "complete").exists():
        # PostgreSQL may run as another account, which has to read these programs.
        umask = os.umask(0o022)
        try:
            _install_once(prefix)
        except OSError as error:
            raise Problem(
                f"Cannot install into {prefix.parent} ({error.strerror}). Set KB_CACHE to a folder of your own."
            ) from error
        finally:
            os.umask(umask)
    return prefix / "bin" / name


def _install_once(prefix: Path) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with locked(prefix.with_suffix(".lock")):
        if (prefix / "complete").exists():
            return
        print("Downloading PostgreSQL, pgvector and Valkey (once, about 200 MB on disk)…", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        try:
            asyncio.run(_download(prefix))
        except Exception as error:  # rattler's errors share no base class
            cause = str(error).strip().partition("\n")[0]
            raise Problem(
                f"Could not fetch PostgreSQL and Valkey from conda-forge ({cause}). "
                "Check the network and try again, or set DATABASE_URL and REDIS_URL."
            ) from error
        (prefix / "complete").touch()


async def _download(prefix: Path) -> None:
    import rattler

    downloads = prefix.parent / "conda"
    records = await rattler.solve(
        [os.environ.get("KB_CONDA_CHANNEL") or "conda-forge"],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=sys.stderr.isatty())
