"""`./run` in a checkout of a tiny project, so that nothing is downloaded."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.cli.installation import refusal

# A build backend that gives pip a wheel with a `kb` command, which prints its words.
BACKEND = """
import zipfile

def build_editable(folder, config_settings=None, metadata_directory=None):
    with zipfile.ZipFile(f"{folder}/echo-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("echo.py", "import sys\\ndef main(): print(sys.argv[1:])")
        wheel.writestr("echo-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: echo\\nVersion: 1\\n")
        wheel.writestr("echo-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr("echo-1.dist-info/entry_points.txt", "[console_scripts]\\nkb = echo:main\\n")
        wheel.writestr("echo-1.dist-info/RECORD", "")
    return "echo-1-py3-none-any.whl"
"""


@pytest.fixture
def checkout(tmp_path, pytestconfig):
    folder = tmp_path / "my checkout"
    folder.mkdir()
    shutil.copy(pytestconfig.rootpath / "run", folder)
    (folder / "backend.py").write_text(BACKEND)
    (folder / "pyproject.toml").write_text('[build-system]\nrequires=[]\nbuild-backend="backend"\nbackend-path=["."]\n')
    (folder / "requirements.txt").write_text("pip\n")
    return folder


def run(checkout, *words, python=sys.executable):
    environment = os.environ | {"PYTHON": str(python), "PIP_NO_INDEX": "1"}
    return subprocess.run([checkout / "run", *words], env=environment, capture_output=True, text=True)


def test_installs_once_and_again_only_when_the_requirements_change(checkout):
    assert run(checkout, "setup").returncode == 0

    second = run(checkout, "--port", "9000")
    assert (second.stdout, second.stderr) == ("['up', '--demo', '--port', '9000']\n", "")

    (checkout / "requirements.txt").write_text("./absent.whl\n")
    third = run(checkout)
    assert (third.returncode, third.stdout) == (1, "")
    assert "pip could not install" in third.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ('[ "$1" = --version ] && echo Python 3.9.6', "needs Python 3.11 or newer, and {python} is Python 3.9.6"),
        ('case "$2" in *ensurepip*) exit 1; esac', "install the package python3-venv"),
    ],
)
def test_an_unfit_python_gets_a_clear_word(checkout, tmp_path, script, words):
    python = tmp_path / "python"
    python.write_text(f"#!/bin/sh\n{script}\n")
    python.chmod(0o755)

    assert words.format(python=python) in refusal(run(checkout, python=python))
    assert not (checkout / ".venv").exists()
