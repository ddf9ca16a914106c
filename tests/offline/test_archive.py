import os
import subprocess
import sys
import tarfile
import tomllib

import pytest

from kb.language.revisions import REVISIONS
from kb.language.store import Task
from kb.offline import gathering, install, wheels


@pytest.fixture
def unpacked(tmp_path):
    (wheel := tmp_path / "wheel").write_text("A wheel.")
    with (tmp_path / "offline.tar").open("wb") as file:
        gathering.write(file, {"wheels/a.whl": wheel}, {}, tmp_path)
    with tarfile.open(tmp_path / "offline.tar") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / gathering.TOP


def test_the_wheels_are_pinned_and_leave_out_pytorch(pytestconfig):
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text())["project"]
    pins = wheels.needed(project["dependencies"])
    names = {pin.partition("==")[0] for pin in pins if "==" in pin}

    assert {"django", "sqlparse", "psycopg-binary", "onnxruntime", "tokenizers", "py-rattler"} <= names
    assert [pin for pin in pins if pin.startswith(("torch", "nvidia", "transformers", "scikit", "pytest"))] == []


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("wheels/a.whl", "Half a whe", "does not match its checksum"),
        ("wheels/a.whl", None, "is missing"),
        ("wheels/older.whl", "A wheel.", "not from this archive"),
        ("manifest.json", '{"system": "CPython 3.99 on Linux riscv64"}', f"and this is {install.system()}"),
    ],
)
def test_the_script_needs_only_python_and_installs_nothing_from_a_bad_copy(unpacked, tmp_path, name, text, complaint):
    (unpacked / name).write_text(text) if text else (unpacked / name).unlink()

    command = [sys.executable, "-I", "-S", unpacked / "install.py", tmp_path / "target"]
    result = subprocess.run(command, capture_output=True, text=True)

    assert result.returncode == 1
    assert complaint in result.stderr.splitlines()[-1]
    assert not (tmp_path / "target").exists()


def test_the_default_models_are_pinned_and_libraries_report_to_nobody():
    assert {task.model for task in Task if task.value not in os.environ} <= set(REVISIONS)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == os.environ["HF_HUB_DISABLE_TELEMETRY"] == "1"
