"""Scores a sample with and without a real chat model that it serves on this machine: `python evals/real_model.py`."""

import json
import os
import random
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import click

from evals.conversion import MODELS, gguf_of
from evals.model_server import HOST, serving
from evals.run import KB, _read
from kb.cli import explain
from kb.cli.startup import start
from kb.errors import Problem
from kb.quality.cases import Case

SETS = tuple(Path(__file__).with_name("sets") / name for name in ("lab-supply", "hotels", "housing"))
SEED = 1
# A CPU is slow, and the score should not depend on how slow. A small model can repeat itself without end.
LIMITS = {"KB_CHAT_TIMEOUT": "600", "KB_CHAT_QUESTION_SECONDS": "1800", "KB_CHAT_REPLY_TOKENS": "256"}

Set = tuple[Path, dict[str, Any], dict[str, Any], list[Case]]


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", type=click.Choice(MODELS), default=MODELS[0], show_default=True, help="The model to serve.")
@click.option("--sample", type=click.IntRange(min=1), default=8, show_default=True, help="Questions from each set.")
@click.option("--traces", type=click.File("w", "utf-8", lazy=False), help="Write each reply and its trace here.")
def main(folders: tuple[Path, ...], model: str, sample: int, traces: TextIO | None) -> None:
    """Each folder is a pack with cases.jsonl. By default: a set of Q&A, one of SQL and one of documents."""
    # Being told to end must stop the servers too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    try:
        sets = [(folder, *_read(folder)) for folder in folders or SETS]
        if empty := next((folder for folder, *_, cases in sets if not cases), None):
            raise Problem(f"{empty}: cases.jsonl has no cases.")
        weights = gguf_of(model)
        with _scratch() as scratch, serving(weights, scratch) as pointing:
            os.environ.update(pointing | LIMITS, no_proxy=HOST)
            start()
            _measure(weights.stem, sets, sample, traces)
    except (Problem, OSError) as error:
        raise click.ClickException(explain(error) or str(error)) from None


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="kb-eval-") as scratch:
        # Under root, PostgreSQL runs as another account, which must reach the data folder.
        Path(scratch).chmod(0o755)
        # Neither the services nor the provider of a real installation may be used.
        for name in list(os.environ):
            if name in ("DATABASE_URL", "REDIS_URL") or name.startswith(("KB_CHAT_", "OPENAI_")):
                del os.environ[name]
        os.environ["KB_HOME"] = f"{scratch}/home"
        environment = dict(os.environ)
        try:
            yield Path(scratch)
        finally:
            subprocess.run([KB, "down"], env=environment, stdout=subprocess.DEVNULL, check=False)


def _measure(model: str, sets: list[Set], size: int, traces: TextIO | None) -> None:
    from evals.model_score import ask, table
    from kb.accounts.actions import add_user, named
    from kb.accounts.models import User
    from kb.packs.importing import import_pack
    from kb.review.scope import scope_for

    operator, local, helped = User.objects.operator(), [], []
    for number, (folder, pack, users, cases) in enumerate(sets):
        for name, about in users.items():
            held = about.get("attributes", {})
            attributes = {key: list(map(str, each if isinstance(each, list) else [each])) for key, each in held.items()}
            add_user(f"set{number}.{name}", actor=operator, groups=about.get("groups", []), attributes=attributes)
        import_pack(folder.resolve(), actor=operator, publish=True, overwrite=True)
        for case in _sample(cases, size):
            scope = scope_for(named(f"set{number}.{case.user or 'user'}"), pack["agent"]["slug"], case.now)
            local.append(ask(scope, case, with_model=False))
            helped.append(ask(scope, case, with_model=True))
            marks = f"{local[-1].mark} without the model, {helped[-1].mark} with it"
            click.echo(f"{folder.resolve().name} {case.name}: {marks}", err=True)
            if traces:
                print(json.dumps(helped[-1].as_json()), file=traces, flush=True)
    click.echo(table(model, local, helped))
    if broken := next((asked for asked in (*local, *helped) if asked.failed), None):
        raise Problem(f"{broken.case.name} could not be asked. {broken.reply.message}")
    if any(asked.leaks for asked in (*local, *helped)):
        raise Problem("A reply leaked.")


def _sample(cases: list[Case], size: int) -> list[Case]:
    """A quarter must be refused, as far as the set allows. Few of those get as far as the model."""
    shuffled = random.Random(SEED).sample(cases, len(cases))
    answerable = [case for case in shuffled if case.expect]
    refusals = [case for case in shuffled if not case.expect][: max(size // 4, size - len(answerable))]
    return answerable[: size - len(refusals)] + refusals


if __name__ == "__main__":
    main()
