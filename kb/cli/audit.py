import click

from kb.cli.startup import start


@click.group()
def audit() -> None:
    """Check the audit log."""


@audit.command()
def verify() -> None:
    """Check every event against its hash, and name the first that was altered."""
    start()
    from kb.audit import chain

    count = chain.verify()
    click.echo(f"The audit log is intact: {count:,} {'event' if count == 1 else 'events'}.")
