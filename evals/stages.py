"""What each stage of document search adds, as one Markdown table: `python evals/stages.py FOLDER…`."""

import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from evals.run import KB, _line, _read, _user_options
from kb.cli import explain
from kb.cli.startup import start
from kb.errors import Problem
from kb.language.text import fold
from kb.quality.cases import read_text

SEED = 1
DEPTHS = (5, 8, 12, 20)  # how many of the fused passages are reranked
FIRST = (1, 5)
STAGES = ("Keyword", "Vector", "Fused", *(f"{depth} reranked" for depth in DEPTHS))


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--sample", type=click.IntRange(min=1), help="Ask at most this many questions of each set.")
def main(folders: tuple[Path, ...], sample: int | None) -> None:
    """Each folder is a pack with cases.jsonl. A cell counts the answers in the first passage / in the first five."""
    with tempfile.TemporaryDirectory(prefix="kb-eval-") as scratch:
        # Under root, PostgreSQL runs as another account, which must reach the data folder.
        Path(scratch).chmod(0o755)
        # A set must never be loaded into the services of a real installation.
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ["KB_HOME"] = f"{scratch}/home"
        environment = dict(os.environ)
        try:
            sets = [(folder, *_read(folder)[:2], _questions(folder, sample)) for folder in folders]
            start()
            click.echo(_line(["Set", "Questions", *STAGES, "CPU for each passage reranked"]))
            click.echo(_line(["---"] + ["--:"] * (len(STAGES) + 2)))
            for number, (folder, pack, users, cases) in enumerate(sets):
                commands = [["user", "add", *_user_options(about), f"set{number}.{n}"] for n, about in users.items()]
                for words in [*commands, ["pack", "import", str(folder.resolve()), "--publish", "--overwrite"]]:
                    if subprocess.run([KB, *words], env=environment, stdout=subprocess.DEVNULL, check=False).returncode:
                        raise Problem(f"{folder}: `kb {' '.join(words[:2])}` failed.")
                cells = _measure(pack["agent"]["slug"], f"set{number}.", cases)
                click.echo(_line([folder.resolve().name, len(cases), *cells]))
        except (Problem, OSError) as error:
            raise click.ClickException(explain(error) or str(error)) from None
        finally:
            subprocess.run([KB, "down"], env=environment, stdout=subprocess.DEVNULL, check=False)


def _questions(folder: Path, sample: int | None) -> list[dict[str, Any]]:
    """The cases that stand alone and that one document answers."""
    cases = [json.loads(line) for line in read_text(folder / "cases.jsonl").split("\n") if line.strip()]
    cases = [c for c in cases if not c.get("history") and [step["kind"] for step in c["expect"]] == ["documents"]]
    if not cases:
        raise Problem(f"{folder}: no case is answered by one document.")
    return random.Random(SEED).sample(cases, sample) if sample and sample < len(cases) else cases


def _measure(slug: str, user_prefix: str, cases: list[dict[str, Any]]) -> list[str]:
    from kb.cli.lines import Line
    from kb.documents import search
    from kb.documents.passages import load_passages

    found: Counter[tuple[str, int]] = Counter()
    seconds, reranked = 0.0, 0
    for case in cases:
        question, expected = case["question"], case["expect"][0]
        scope = Line(question=question, user=user_prefix + case.get("user", "user"), now=case.get("now")).scope(slug)
        by_vector, by_keyword = search._rankings(scope, question, search.FROM_EACH_SEARCH)
        fused = load_passages(search._fuse(by_vector, by_keyword)[: max(DEPTHS)])
        began = time.process_time()
        best = [replace(passage, score=0.0) for passage in search._reranked(question, fused)]
        seconds, reranked = seconds + time.process_time() - began, reranked + len(fused)
        orders = [load_passages(by_keyword[: max(FIRST)]), load_passages(by_vector[: max(FIRST)]), fused]
        orders += [[passage for passage in best if passage in fused[:depth]] for depth in DEPTHS]
        for stage, order in zip(STAGES, orders, strict=True):
            for first in FIRST:
                found[stage, first] += any(_holds(each.document, each.text, expected) for each in order[:first])
    shares = [" / ".join(f"{found[stage, first] / len(cases):.0%}" for first in FIRST) for stage in STAGES]
    return [*shares, f"{1000 * seconds / max(reranked, 1):.0f} ms"]


def _holds(document: str, text: str, expected: dict[str, Any]) -> bool:
    answers = (rf"(?<!\w){re.escape(fold(answer))}(?!\w)" for answer in expected["answers"])
    return document == expected["document"] and any(re.search(answer, fold(text)) for answer in answers)


if __name__ == "__main__":
    main()
