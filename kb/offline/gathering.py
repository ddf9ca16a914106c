"""Gathers everything that a first start would download into one tar archive, with a script that installs it."""

import hashlib
import json
import os
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import IO

from kb.embedded import programs
from kb.embedded.folder import written_whole
from kb.errors import Problem
from kb.language import store
from kb.offline import install, wheels
from kb.offline.placing import SUITES

TOP = "countersign-offline"


def gather(path: Path) -> None:
    for task in store.Task:
        if Path(task.model).is_dir():
            raise Problem(f"{task.value} names a folder. Only models with a hub name can be carried: unset it.")
    with written_whole(path) as file, tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        staged = Path(scratch)
        print("Gathering the wheels…", file=sys.stderr)
        wheels.gather(staged / "wheels")
        for suite in SUITES:
            print(f"Gathering {suite.title}…", file=sys.stderr)
            programs.download(suite, staged / "programs" / suite.folder)
        store.prepare_all()
        files = _below(staged, staged)
        for task in store.Task:
            files |= _below(store.folder_of(task), store.folder_of(task).parent.parent)
        print("Writing the archive…", file=sys.stderr)
        chosen = {task.value: task.model for task in store.Task if os.environ.get(task.value)}
        write(file, files, chosen, staged)


def write(file: IO[bytes], files: dict[str, Path], settings: dict[str, str], scratch: Path) -> None:
    """Not compressed: wheels and packages are already, and models hardly shrink."""
    checksums = {}
    for name, path in files.items():
        with path.open("rb") as opened:
            checksums[name] = hashlib.file_digest(opened, "sha256").hexdigest()
    manifest = scratch / install.MANIFEST
    manifest.write_text(json.dumps({"system": install.system(), "settings": settings, "files": checksums}, indent=1))
    with tarfile.open(fileobj=file, mode="w", dereference=True) as archive:
        for name, path in {"install.py": Path(install.__file__), install.MANIFEST: manifest, **files}.items():
            archive.add(path, f"{TOP}/{name}", filter=_anybodys)


def _below(folder: Path, root: Path) -> dict[str, Path]:
    return {path.relative_to(root).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}


def _anybodys(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.mode, entry.uid, entry.gid, entry.uname, entry.gname = 0o644, 0, 0, "", ""
    return entry
