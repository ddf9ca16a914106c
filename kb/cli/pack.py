"""`kb pack`: an agent and its content as a folder of files."""

from pathlib import Path

import click

from kb.cli.startup import start


@click.group()
def pack() -> None:
    """Import or export an agent's content as a folder."""


@pack.command("import")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--submit", is_flag=True, help="Put the drafts straight into the review queue.")
@click.option("--publish", is_flag=True, help="Publish without approval, as content that was reviewed elsewhere.")
@click.option("--overwrite", is_flag=True, help="Also change items that another agent uses, or that were retired.")
def import_(folder: Path, submit: bool, publish: bool, overwrite: bool) -> None:
    """Load the pack in DIR as drafts, all or nothing."""
    start()
    from kb.accounts.models import User
    from kb.packs.importing import Outcome, import_pack

    operator = User.objects.operator()
    imported = import_pack(folder, actor=operator, publish=publish, submit=submit, overwrite=overwrite, say=say)
    warn(imported.warnings)
    counts = ", ".join(f"{imported.outcomes[outcome]} {outcome}" for outcome in Outcome if imported.outcomes[outcome])
    click.echo(f"The agent {imported.slug} and its items: {counts}.")
    if imported.outcomes[Outcome.DRAFTED]:
        say("Drafts are not served. Import again with --submit to have them reviewed, or with --publish.")


@pack.command()
@click.argument("slug")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def export(slug: str, folder: Path) -> None:
    """Write the published content of the agent SLUG to DIR, without secrets."""
    start()
    from kb.accounts.models import User
    from kb.packs.exporting import export_pack

    exported = export_pack(slug, folder, actor=User.objects.operator())
    warn(exported.warnings)
    click.echo(f"Wrote the agent {slug} and {exported.items} item{'s' * (exported.items != 1)} to {folder}.")


def say(progress: str) -> None:
    click.echo(progress, err=True)


def warn(warnings: list[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")
