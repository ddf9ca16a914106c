"""Wheels of Countersign and of what it needs to serve, in the versions that are installed here."""

import subprocess
import sys
import zipfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import kb
from kb.errors import Problem

# These only export models, and the archive carries the exports. PyTorch alone can take gigabytes.
EXPORTERS = {"onnx", "sentence-transformers", "torch", "transformers"}


def gather(folder: Path) -> None:
    folder.mkdir(parents=True)
    with zipfile.ZipFile(own_wheel(folder)) as wheel:
        (about,) = (each for each in zipfile.Path(wheel).iterdir() if each.name.endswith(".dist-info"))
        requirements = metadata.PathDistribution(about).requires or []
    # pip comes along because some systems' Python has none.
    _pip("download", "--no-deps", "--only-binary=:all:", f"--dest={folder}", "pip", *needed(requirements))


def needed(requirements: Iterable[str]) -> list[str]:
    """The requirements and theirs, each pinned."""
    pins: dict[str, str] = {}
    waiting = [(line, "") for line in requirements]
    seen = set()
    while waiting:
        line, extra = waiting.pop()
        wanted = Requirement(line)
        name = canonicalize_name(wanted.name)
        if name in EXPORTERS or (line, extra) in seen or not _applies(wanted, extra):
            continue
        seen.add((line, extra))
        try:
            installed = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            pins[name] = f"{name}{wanted.specifier}"
            continue
        pins[name] = f"{name}=={installed.version}"
        waiting += [(each, extra) for each in installed.requires or [] for extra in ("", *wanted.extras)]
    return sorted(pins.values())


def own_wheel(folder: Path) -> Path:
    checkout = Path(kb.__path__[0]).parent
    if (checkout / "pyproject.toml").exists() and (checkout / "templates").is_dir():
        _pip("wheel", "--no-deps", f"--wheel-dir={folder}", str(checkout))
        return next(folder.glob("countersign-*.whl"))
    installed = metadata.distribution("countersign")
    path = folder / f"countersign-{installed.version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
        for file in installed.files or []:
            if file.parts[0] not in ("..", "bin") and file.suffix != ".pyc":
                wheel.write(file.locate(), file.as_posix())
    return path


def _applies(requirement: Requirement, extra: str) -> bool:
    """Also for the first release of this Python, since the other machine's may be older than ours."""
    first = {"python_full_version": "{}.{}.0".format(*sys.version_info)}
    marker = requirement.marker
    return marker is None or any(marker.evaluate({"extra": extra, **python}) for python in ({}, first))


def _pip(*words: str) -> None:
    command = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *words]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or ["it gave no reason"])[-1]
        raise Problem(f"pip could not gather the wheels ({cause}). Check the network and try again.")
