"""Installs programs from conda-forge, once for each machine."""

import asyncio
import hashlib
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from kb import home
from kb.embedded.locks import locked
from kb.errors import Problem


@dataclass(frozen=True)
class Suite:
    """Programs that are installed together, when the first of them is needed."""

    folder: str
    packages: tuple[str, ...]
    title: str
    megabytes: int
    other_way: str


SERVICES = Suite(
    "services",
    # A data folder can be read only by the major version of PostgreSQL that made it.
    ("postgresql 18.*", "pgvector >=0.8", "valkey-server >=8"),
    "PostgreSQL and Valkey",
    200,
    "set DATABASE_URL and REDIS_URL",
)
OCR = Suite("ocr", ("tesseract 5.*",), "Tesseract", 500, "install tesseract on the PATH")


def find(name: str, suite: Suite = SERVICES) -> Path:
    prefix = home.cache_folder() / f"{suite.folder}-{hashlib.sha256(repr(suite.packages).encode()).hexdigest()[:8]}"
    if not (prefix / "complete").exists():
        # PostgreSQL may run as another account, which has to read these programs.
        umask = os.umask(0o022)
        try:
            _install_once(prefix, suite)
        except OSError as error:
            raise Problem(
                f"Cannot install into {prefix.parent} ({error.strerror}). Set KB_CACHE to a folder of your own."
            ) from error
        finally:
            os.umask(umask)
    return prefix / "bin" / name


def _install_once(prefix: Path, suite: Suite) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with locked(prefix.with_suffix(".lock")):
        if (prefix / "complete").exists():
            return
        print(f"Downloading {suite.title} (once, about {suite.megabytes} MB on disk)…", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        try:
            asyncio.run(_download(prefix, suite.packages))
        except Exception as error:  # rattler's errors share no base class
            cause = str(error).strip().partition("\n")[0]
            raise Problem(
                f"Could not fetch {suite.title} from conda-forge ({cause}). "
                f"Check the network and try again, or {suite.other_way}."
            ) from error
        (prefix / "complete").touch()


async def _download(prefix: Path, packages: tuple[str, ...]) -> None:
    import rattler

    downloads = prefix.parent / "conda"
    records = await rattler.solve(
        [os.environ.get("KB_CONDA_CHANNEL") or "conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=sys.stderr.isatty())
