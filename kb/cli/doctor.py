"""`kb doctor`."""

import json
import sys
from dataclasses import asdict

import click

from kb.cli.startup import start
from kb.errors import Problem

COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object for each finding.")
def doctor(as_json: bool) -> None:
    """Check the installation, and say how to mend each fault."""
    from django.apps import apps

    try:
        start(migrate=False)
    except Problem as problem:
        if not apps.ready:
            raise
        # A service that will not start is among the findings.
        click.echo(str(problem), err=True)
    from kb.operations.doctor import examine
    from kb.operations.doctor.findings import Level

    faults = 0
    for name, finding in examine():
        faults += finding.level == Level.FAULT
        if as_json:
            click.echo(json.dumps({"check": name, **asdict(finding)}))
            continue
        click.echo(f"{click.style(f'{finding.level:8}', COLOURS.get(finding.level))} {name:11} {finding.message}")
        if finding.remedy:
            click.echo(f"{'':20} Remedy: {finding.remedy}")
    if faults:
        click.echo(f"Faults found: {faults}.", err=True)
        sys.exit(1)
