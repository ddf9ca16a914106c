"""Runs Countersign as on several machines, and tries to break it: `python -m evals.faults sharing|kills|crowd`."""

import shutil
import sys
import tempfile
from pathlib import Path

import click

from evals.faults import cluster, crowd, killing, sharing, shop
from evals.faults.checks import Report
from evals.faults.traffic import People, status_of


@click.command()
@click.argument("trial", type=click.Choice(["sharing", "kills", "crowd"]))
@click.option("--seconds", type=click.IntRange(20), default=300, show_default=True, help="How long the crowd asks.")
def main(trial: str, seconds: int) -> None:
    """`kills` begins with `sharing`. The status is non-zero if a check fails, and the logs are then kept."""
    root, report = Path(tempfile.mkdtemp(prefix="kb-faults-")), Report()
    print(f"The data and logs are in {root}", file=sys.stderr)
    try:
        with cluster.running(root) as machines:
            people = People(shop.set_up(machines))
            servers = [machines.web(name) for name in (["web1"] if trial == "crowd" else ["web1", "web2"])]
            for queue in ("general", "ingestion"):
                machines.start(queue, "worker", f"--queue={queue}")
            machines.start("scheduler", "scheduler")
            cluster.wait_for("the web processes", lambda: all(status_of(f"{url}/readyz") == 200 for url in servers))
            print("| Check | Holds | Figures |\n|---|---|---|")
            if trial == "crowd":
                crowd.press(machines, people, servers[0], seconds, report)
            else:
                sharing.prove(machines, people, servers[0], servers[1], report)
            if trial == "kills":
                killing.kill_in_turn(machines, people, servers, report)
    except cluster.Broken as broken:
        raise click.ClickException(str(broken)) from None
    if report.failed:
        raise click.ClickException(f"These do not hold: {'; '.join(report.failed)}.")
    shutil.rmtree(root)


if __name__ == "__main__":
    main()
