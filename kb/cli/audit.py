import click

from kb.cli.startup import start


@click.group()
def audit() -> None:
    """Check the audit log."""


@audit.command()
@click.option("--head", "heads", metavar="HEAD", multiple=True, help="A line that `kb audit head` printed earlier.")
def verify(heads: tuple[str, ...]) -> None:
    """Check every event and receipt against its hash, and name the first that was altered."""
    start()
    from kb.records import verifying

    tally = verifying.verify(heads)
    answers = f", {_counted(tally.answers, 'answer')}, {_counted(tally.receipts, 'receipt')}" if tally.answers else ""
    click.echo(f"The audit log is intact: {_counted(tally.events, 'event')}{answers}.")
    if heads:
        click.echo(f"It agrees with {'the head' if len(heads) == 1 else 'each head'} that you kept.")


@audit.command()
def head() -> None:
    """Print where the log ends now. Keep the line where nobody who can write to the database can change it."""
    start()
    from kb.audit import chain

    click.echo(chain.head())


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
