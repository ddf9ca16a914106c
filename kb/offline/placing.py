"""Puts an unpacked archive's programs and models into the cache. The install script runs this once `kb` is there."""

import os
import shutil
import sys
from pathlib import Path

from kb import home
from kb.embedded import programs
from kb.errors import Problem

SUITES = (programs.SERVICES, programs.OCR)


def place(unpacked: Path) -> None:
    for suite in SUITES:
        programs.install(suite, unpacked / "programs" / suite.folder)
    print(f"Copying the models to {home.cache_folder()}…", file=sys.stderr)
    for model in (unpacked / "models").iterdir():
        target = home.cache_folder() / "models" / model.name
        if not target.exists():
            # A model counts as ready once its folder has its name.
            partial = target.with_name(f"{target.name}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            shutil.copytree(model, partial)
            partial.rename(target)


if __name__ == "__main__":
    os.umask(0o022)
    try:
        place(Path(sys.argv[1]))
    except (Problem, OSError) as error:
        sys.exit(f"Error: {error}")
