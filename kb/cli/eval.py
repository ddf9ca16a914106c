"""`kb eval`."""

import json
import math
import sys
from pathlib import Path

import click

from kb.cli.startup import start
from kb.errors import Problem

FILE = click.Path(path_type=Path, dir_okay=False)
PERCENT = click.FloatRange(0, 100)


@click.command()
@click.option("--agent", "slug", required=True, metavar="SLUG", help="The agent to ask.")
@click.option("--user", metavar="NAME", help="Who asks the cases that name nobody.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures and every reply as JSON.")
@click.option("--baseline", type=FILE, help="Fail if any case does worse than in this file.")
@click.option("--save-baseline", "saved", type=FILE, help="Write this run as the baseline, if it passes.")
@click.option("--max-wrong", type=PERCENT, metavar="PERCENT", help="Allow up to this share of wrong answers.")
@click.option("--min-right", type=PERCENT, metavar="PERCENT", help="Fail below this share of right answers.")
@click.option("--store", is_flag=True, help="Keep the file's cases with the agent, and ask nothing.")
@click.argument("file", metavar="[CASES.jsonl]", required=False, type=FILE)
def eval(
    slug: str,
    user: str | None,
    as_json: bool,
    baseline: Path | None,
    saved: Path | None,
    max_wrong: float | None,
    min_right: float | None,
    store: bool,
    file: Path | None,
) -> None:
    """Ask an agent its stored cases, or those in a file, and exit non-zero on a regression.

    With no options, any wrong answer fails. A leak always does.
    """
    limits = [limit for limit in (max_wrong, min_right) if limit is not None]
    if any(map(math.isnan, limits)):
        raise click.UsageError("A percentage is a number from 0 to 100.")
    if store and (not file or user or as_json or baseline or saved or limits):
        raise click.UsageError("--store takes --agent and a file, and nothing else.")
    if saved and not saved.absolute().parent.is_dir():
        raise Problem(f"{saved.parent}: There is no such folder.")
    if saved and file and saved.resolve() == file.resolve():
        raise click.UsageError("--save-baseline would overwrite the cases.")
    start()
    from kb.accounts.models import User
    from kb.quality import regressions, report
    from kb.quality.cases import read_cases
    from kb.quality.evaluation import evaluate
    from kb.quality.store import cases_for, load_cases
    from kb.review.agents import agents_for

    operator = User.objects.operator()
    agent = next((each for each in agents_for(operator) if each.slug == slug), None)
    if agent is None:
        raise Problem(f"There is no published agent {slug!r}.")
    cases = read_cases(file) if file else {f"The case {s.name}": s.read() for s in cases_for(operator, agent)}
    if not cases:
        raise Problem(f"The agent {slug} has no stored cases. Name a file of cases, or add some in the console.")
    if store:
        outcomes = load_cases(agent, cases, actor=operator)
        click.echo(f"Cases of {slug}: {', '.join(f'{count} {what}' for what, count in sorted(outcomes.items()))}.")
        return

    before = regressions.read_baseline(baseline, slug) if baseline else None
    asking = evaluate(slug, cases, user)
    with click.progressbar(asking, len(cases), "Asking", hidden=not sys.stderr.isatty(), file=sys.stderr) as bar:
        results = list(bar)
    if before and (absent := before.keys() - {result.case.name for result in results}):
        click.echo(f"Warning: {len(absent)} of the baseline's cases were not asked, such as {min(absent)}.", err=True)
    if saved and before is None and max_wrong is None:
        max_wrong = 100  # a first baseline accepts the answers as they are
    failures = regressions.failures(results, baseline=before, max_wrong=max_wrong, min_right=min_right)
    click.echo(json.dumps(report.as_json(slug, results, failures)) if as_json else report.as_text(results, failures))
    if failures:
        sys.exit(1)
    if saved:
        regressions.save_baseline(saved, slug, results)
