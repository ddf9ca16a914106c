"""Installs programs from conda-forge, or from packages that were carried here, once for each machine."""

import asyncio
import hashlib
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kb import home
from kb.embedded.locks import locked
from kb.errors import Problem

if TYPE_CHECKING:
    from rattler import RepoDataRecord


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
    return install(suite) / "bin" / name


def install(suite: Suite, carried: Path | None = None) -> Path:
    """The suite's folder. `carried` holds what `download` wrote, and then no network is used."""
    prefix = home.cache_folder() / f"{suite.folder}-{hashlib.sha256(repr(suite.packages).encode()).hexdigest()[:8]}"
    if not (prefix / "complete").exists():
        # PostgreSQL may run as another account, which has to read these programs.
        umask = os.umask(0o022)
        try:
            _install_once(prefix, suite, carried)
        except OSError as error:
            raise Problem(
                f"Cannot install into {prefix.parent} ({error.strerror}). Set KB_CACHE to a folder of your own."
            ) from error
        finally:
            os.umask(umask)
    return prefix


def download(suite: Suite, folder: Path) -> None:
    """The packages themselves: installed programs have their own path written into them, and cannot be moved."""
    folder.mkdir(parents=True)
    try:
        asyncio.run(_download(suite, folder))
    except Exception as error:  # rattler's errors share no base class
        raise Problem(
            f"Could not fetch {suite.title} from conda-forge ({_cause(error)}). Check the network and try again."
        ) from error


def _install_once(prefix: Path, suite: Suite, carried: Path | None) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with locked(prefix.with_suffix(".lock")):
        if (prefix / "complete").exists():
            return
        verb = "Installing" if carried else "Downloading"
        print(f"{verb} {suite.title} (once, about {suite.megabytes} MB on disk)…", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        try:
            asyncio.run(_install(prefix, suite, carried))
        except Exception as error:
            if carried:
                raise Problem(f"Could not install {suite.title} from {carried} ({_cause(error)}).") from error
            raise Problem(
                f"Could not fetch {suite.title} from conda-forge ({_cause(error)}). "
                f"Check the network and try again, or {suite.other_way}."
            ) from error
        (prefix / "complete").touch()


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


async def _solve(suite: Suite) -> "list[RepoDataRecord]":
    import rattler

    return await rattler.solve(
        [os.environ.get("KB_CONDA_CHANNEL") or "conda-forge"],
        suite.packages,
        gateway=rattler.Gateway(cache_dir=home.cache_folder() / "conda" / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )


async def _install(prefix: Path, suite: Suite, carried: Path | None) -> None:
    import rattler

    if carried:
        records = [await rattler.RepoDataRecord.from_package_archive(file) for file in carried.iterdir()]
    else:
        records = await _solve(suite)
    unpacked = prefix.parent / "conda" / "packages"
    await rattler.install(records, prefix, cache_dir=unpacked, show_progress=sys.stderr.isatty())


async def _download(suite: Suite, folder: Path) -> None:
    from rattler import Client
    from rattler.package_streaming import download_to_path

    client = Client.default_client()
    for record in await _solve(suite):
        path = folder / Path(record.file_name).name
        await download_to_path(client, record.url, path)
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").digest() != record.sha256:
                raise ValueError(f"{path.name} does not match its checksum")
