"""Measures the figures of docs/speed.md, and prints them as Markdown tables: `python -m evals.speed`."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import click

from evals.speed import serving, timing
from evals.speed.homes import ROOT, Home, Row
from kb.errors import Problem

PARTS = {
    "plain": "Beside plain pipelines. Medians in ms: CPU (wall)",
    "growth": "At ten times the content. Medians in ms: CPU (wall)",
    "recall": "Vector search against exact search",
    "memory": "One web process. Resident MB, by questions answered",
    "start": "Starting",
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--questions", "count", default=30, type=click.IntRange(min=1), show_default=True, help="Of each layer.")
@click.option("--items", default=10_000, type=click.IntRange(min=500), show_default=True, help="The larger size.")
@click.option("--threads", default=1, type=click.IntRange(min=1), show_default=True, help="For each model, both sides.")
@click.option("--folder", type=click.Path(file_okay=False, path_type=Path), help="Keep the data here, for another run.")
def main(parts: tuple[str, ...], count: int, items: int, threads: int, folder: Path | None) -> None:
    """Runs the parts that are named, or all. There are ten passages for each item."""
    os.environ["OMP_NUM_THREADS"] = str(threads)
    with ExitStack() as stack:
        if folder is None:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kb-speed-")))
            # Under root, PostgreSQL runs as another account, which must reach the data folder.
            folder.chmod(0o755)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for part in parts or PARTS:
                _table(PARTS[part], _measure(part, folder.resolve(), items, count))
        except (Problem, OSError, subprocess.CalledProcessError) as error:
            raise click.ClickException(str(error)) from None


def _measure(part: str, folder: Path, items: int, count: int) -> Iterator[Row]:
    def built(items: int = 0) -> Home:
        home = Home(folder, items, 10 * items)
        home.build()
        return home

    if part == "plain":
        return timing.beside_plain(built(), count)
    if part == "growth":
        return timing.growth(built(items // 10), built(items), count)
    if part == "recall":
        return _recall(built(items), count)
    return serving.memory([built(), built(items)], count) if part == "memory" else serving.starts(built())


def _recall(home: Home, count: int) -> Iterator[Row]:
    words = [sys.executable, "-m", "evals.speed.recall", str(count)]
    with home.in_use():
        done = subprocess.run(words, env=home.environment, cwd=ROOT, stdout=subprocess.PIPE, check=True)
    return map(tuple, json.loads(done.stdout))


def _table(title: str, rows: Iterable[Row]) -> None:
    click.echo(f"\n{title}\n")
    for number, row in enumerate(rows):
        click.echo(f"| {' | '.join(row)} |")
        if not number:
            click.echo(f"| --- |{' --: |' * (len(row) - 1)}")


if __name__ == "__main__":
    main()
