import signal

import click

from kb import home
from kb.embedded import daemon, locks, services


@click.command()
def down() -> None:
    """Stop everything that runs for this data folder."""
    folder = home.data_folder()
    stopped = [locks.stop_holder(daemon.lock_path(folder, "up"), signal.SIGTERM), services.stop(folder)]
    click.echo("Stopped." if any(stopped) else f"Nothing is running for {folder}.", err=True)
