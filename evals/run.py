"""Evaluates sets beside the cosine baseline, and prints one Markdown table: `python evals/run.py evals/sets/*`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import yaml

from kb.cli import explain
from kb.errors import Problem
from kb.language.text import fold
from kb.quality.cases import Case, read_cases, read_text
from kb.quality.figures import Result, figures_of
from kb.quality.judging import Mark

KB = Path(sys.executable).with_name("kb")
HEADINGS = ("Set", "Design", "Cases", "Wrong", "Right", "Reach", "Stray", "Leaks", "Stored phrasing", "Other question")


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    """Each folder is a pack with cases.jsonl and, if it needs users, users.json. Times are medians."""
    try:
        # A slip in the last set should not cost the time that the others take.
        sets = [(folder, *_read(folder)) for folder in folders]
        from evals.baseline import THRESHOLD, cosine_results

        click.echo(_line(HEADINGS) + "\n" + _line(["---"] * 2 + ["--:"] * (len(HEADINGS) - 2)))
        for folder, pack, users, cases in sets:
            name = folder.resolve().name
            click.echo(_row(name, "Countersign", _evaluate(folder, pack["agent"]["slug"], users), pack))
            click.echo(_row(name, f"Cosine ≥ {THRESHOLD}", list(cosine_results(pack, users, cases)), pack))
    except (Problem, OSError) as error:
        raise click.ClickException(explain(error) or str(error)) from None


def _read(folder: Path) -> tuple[dict[str, Any], dict[str, Any], list[Case]]:
    try:
        pack = yaml.safe_load(read_text(folder / "pack.yaml"))
        users = json.loads(read_text(folder / "users.json")) if (folder / "users.json").exists() else {}
    except (yaml.YAMLError, ValueError) as error:
        raise Problem(f"{folder}: pack.yaml or users.json cannot be read ({error}).") from None
    return pack, {"user": {}} | users, list(read_cases(folder / "cases.jsonl").values())


def _evaluate(folder: Path, slug: str, users: dict[str, Any]) -> list[Result]:
    with tempfile.TemporaryDirectory(prefix="kb-eval-") as scratch:
        # Under root, PostgreSQL runs as another account, which must reach the data folder.
        Path(scratch).chmod(0o755)
        # A set must never be loaded into the services of a real installation.
        environment = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
        environment["KB_HOME"] = f"{scratch}/home"

        def kb(*words: str, check: bool = True) -> str:
            done = subprocess.run([KB, *words], env=environment, stdout=subprocess.PIPE, text=True, check=False)
            if check and done.returncode:
                raise Problem(f"{folder}: `kb {' '.join(words[:2])}` failed.")
            return done.stdout

        try:
            for name, about in users.items():
                kb("user", "add", *_user_options(about), "--", name)
            kb("pack", "import", str(folder.resolve()), "--publish")
            # It exits non-zero on a wrong answer too, and still prints its report.
            report = kb("eval", "--agent", slug, "--json", str(folder.resolve() / "cases.jsonl"), check=False)
        finally:
            kb("down", check=False)
    if not report:
        raise Problem(f"{folder}: `kb eval` failed.")
    results = [
        Result(
            Case.parse(r["case"]), r["reply"], Mark(r["mark"]), r["planned"], r["leak"], r["error"], r["milliseconds"]
        )
        for r in json.loads(report)["cases"]
    ]
    if broken := next((result for result in results if result.error), None):
        click.echo(f"Warning: {folder}: {broken.case.name} could not be asked. {broken.error}", err=True)
    return results


def _user_options(about: dict[str, Any]) -> list[str]:
    options = [f"--group={group}" for group in about.get("groups", [])]
    for name, held in about.get("attributes", {}).items():
        options += [f"--attribute={name}={value}" for value in (held if isinstance(held, list) else [held])]
    return options


def _row(name: str, design: str, results: list[Result], pack: dict[str, Any]) -> str:
    phrasings = {_letters(phrasing) for item in pack.get("qa") or [] for phrasing in item["questions"]}
    medians = []
    for stored in (True, False):
        # The first question also loads the models.
        times = [each.milliseconds for each in results[1:] if (_letters(each.case.question) in phrasings) == stored]
        medians.append(f"{statistics.median(times):.0f} ms" if times else "–")
    total = figures_of(results)
    return _line([name, design, total.cases, total.wrong, total.right, total.reach, total.stray, total.leaks, *medians])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _line(cells: Sequence[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    main()
