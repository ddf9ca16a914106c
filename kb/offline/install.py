"""Installs Countersign from the folder that this script is in. It needs Python, and no network."""

# This runs before anything is installed, so it imports only the standard library.
from __future__ import annotations

import argparse
import hashlib
import json
import os
import platform
import shlex
import subprocess
import sys
import venv
from pathlib import Path

MANIFEST = "manifest.json"
MARK = "countersign-offline"


def system() -> str:
    """What wheels and programs are built for."""
    python = f"{platform.python_implementation()} {sys.version_info[0]}.{sys.version_info[1]}"
    return f"{python} on {platform.system()} {platform.machine()}"


def check(here: Path, files: dict[str, str]) -> None:
    for name, expected in files.items():
        if not (here / name).is_file():
            sys.exit(f"Error: {name} is missing. Copy and unpack the archive again.")
        with (here / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                sys.exit(f"Error: {name} does not match its checksum. Copy and unpack the archive again.")
    # Unpacking over an older archive leaves its packages, which would be installed too.
    for folder in ("wheels", "programs", "models"):
        for path in (here / folder).rglob("*"):
            if path.is_file() and path.relative_to(here).as_posix() not in files:
                sys.exit(f"Error: {path} is not from this archive. Unpack it into an empty folder.")


def install(here: Path, target: Path) -> None:
    manifest = json.loads((here / MANIFEST).read_text())
    if manifest["system"] != system():
        sys.exit(f"Error: this archive is for {manifest['system']}, and this is {system()}.")
    if target.exists() and any(target.iterdir()) and not (target / MARK).exists():
        sys.exit(f"Error: {target} is not empty. Name a new folder.")
    print("Checking the files…", file=sys.stderr)
    check(here, manifest["files"])

    print(f"Installing the packages into {target}…", file=sys.stderr)
    target.mkdir(parents=True, exist_ok=True)
    (target / MARK).touch()
    venv.create(target, symlinks=True)
    python = [str(target / "bin" / "python"), "-I"]
    wheels = sorted(str(path) for path in (here / "wheels").iterdir())
    pip = [str(next((here / "wheels").glob("pip-*.whl")) / "pip"), "--isolated", "--disable-pip-version-check"]
    for command in (
        [*python, *pip, "install", "--quiet", "--no-index", "--no-deps", "--force-reinstall", *wheels],
        [*python, "-m", "kb.offline.placing", str(here)],
    ):
        if subprocess.run(command).returncode:
            sys.exit("Error: the installation stopped; the reason is above. Put that right, and run this again.")

    settings = {name: os.environ[name] for name in ["KB_CACHE"] if os.environ.get(name)} | manifest["settings"]
    words = [f"{name}={shlex.quote(value)}" for name, value in settings.items()]
    print("Countersign is installed. Start it with:", *words, shlex.quote(str(target / "bin" / "kb")), "up")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the program goes: a new folder, or that of an earlier run")
    try:
        install(Path(__file__).resolve().parent, parser.parse_args().folder.expanduser().resolve())
    except (OSError, json.JSONDecodeError) as error:
        sys.exit(f"Error: {error}")
