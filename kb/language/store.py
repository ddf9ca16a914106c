"""The local models. Each is downloaded and exported to ONNX once for the machine, then loaded when first used.

Serving needs only onnxruntime and the tokenizer, which load in a fraction of PyTorch's time and memory.
"""

import hashlib
import json
import subprocess
import sys
import threading
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from django.conf import settings
from filelock import FileLock

from kb.errors import Problem
from kb.language.sessions import open_session

EXPORT_FORMAT = 2


class Task(StrEnum):
    """The values are the settings that name the models."""

    EMBEDDER = "KB_EMBEDDER"
    MATCHER = "KB_MATCHER"
    RERANKER = "KB_RERANKER"
    ENTAILMENT = "KB_ENTAILMENT"
    READER = "KB_READER"

    @property
    def model(self) -> str:
        return str(getattr(settings, self.value))


@dataclass(frozen=True)
class Network:
    session: Any
    tokenizer: Any
    inputs: tuple[str, ...]
    longest: int  # in tokens
    padding: int
    labels: tuple[str, ...]


_loaded: dict[tuple[Task, str], Network] = {}
_loading = threading.Lock()


def prepare_all() -> None:
    _prepare(list(Task))


def warm_all() -> None:
    for task in Task:
        network(task)


def is_warm() -> bool:
    return all((task, task.model) in _loaded for task in Task)


def network(task: Task) -> Network:
    key = (task, task.model)
    if key not in _loaded:
        with _loading:
            if key not in _loaded:
                _prepare([task])
                _loaded[key] = _load(folder_of(task))
    return _loaded[key]


def folder_of(task: Task) -> Path:
    model = Path(task.model)
    # A folder's files can be replaced under the same name.
    stamps = [(f.name, f.stat().st_mtime_ns) for f in sorted(model.iterdir())] if model.is_dir() else []
    digest = hashlib.sha256(repr((EXPORT_FORMAT, task.name, task.model, stamps)).encode()).hexdigest()[:12]
    return Path(settings.KB_CACHE) / "models" / f"{model.name}-{digest}"


def _prepare(tasks: list[Task]) -> None:
    if all(folder_of(task).is_dir() for task in tasks):
        return
    models = folder_of(tasks[0]).parent
    models.mkdir(parents=True, exist_ok=True)
    with FileLock(models / "lock"):
        work = [word for t in tasks if not folder_of(t).is_dir() for word in (t.value, t.model, str(folder_of(t)))]
        if not work:
            return
        # A process of its own gives PyTorch's memory back. It writes progress to stderr and a failure to stdout.
        done = subprocess.run([sys.executable, "-m", "kb.language.export", *work], stdout=subprocess.PIPE, text=True)
    if done.returncode:
        lines = done.stdout.strip().splitlines()
        raise Problem(lines[-1] if lines else f"Preparing the models ended with status {done.returncode}.")


def _load(folder: Path) -> Network:
    from tokenizers import Tokenizer

    session = open_session(folder / "model.onnx")
    about = json.loads((folder / "about.json").read_text())
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(about["longest"])
    inputs = tuple(each.name for each in session.get_inputs())
    return Network(session, tokenizer, inputs, about["longest"], about["padding"], tuple(about["labels"]))
