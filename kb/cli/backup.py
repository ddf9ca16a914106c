"""`kb backup`, `kb restore` and `kb key`."""

import os
from pathlib import Path

import click

from kb import home
from kb.cli.startup import start
from kb.embedded import daemon, locks
from kb.errors import Problem


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace the file, once the new backup is complete.")
def backup(file: Path, overwrite: bool) -> None:
    """Write the database, uploads and SQLite sources to one archive."""
    if file.exists() and not overwrite:
        raise Problem(f"{file} exists. Choose another name, or add --overwrite.")
    start(migrate=False)
    from kb.backup import schema, taking, upgrading

    if not (migrations := schema.applied()):
        click.echo("Warning: this database is new and holds nothing. Check KB_HOME and DATABASE_URL.", err=True)
        upgrading.upgrade()
    schema.refuse_newer(migrations, "The database")
    manifest = taking.take(file)
    click.echo(f"Backed up the database and {_files(len(manifest.checksums) - 1)} to {file}.")
    click.echo(f"The secret key is not in the backup. Keep a copy of {_key_place()} somewhere else.", err=True)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--check", is_flag=True, help="Only check the archive against its checksums.")
def restore(file: Path, check: bool) -> None:
    """Put a backup into an empty data folder or database."""
    from kb.backup import archive

    with archive.reading(file) as (contents, manifest):
        about = f"the database and {_files(len(manifest.checksums) - 1)} as of {manifest.taken_at:%Y-%m-%d %H:%M} UTC"
        if check:
            click.echo(f"{file} is intact. It holds {about}, from Countersign {manifest.version}.")
            return
        start(migrate=False)
        from kb.backup import restoring, schema, secret_key

        schema.refuse_newer(manifest.migrations, str(file))
        restoring.restore(contents, manifest)
    click.echo(f"Restored {about}.")
    if schema.is_behind(manifest.migrations):
        click.echo("The backup is from an earlier version. The next command upgrades it.", err=True)
    if manifest.key_fingerprint != secret_key.fingerprint():
        click.echo(
            "Warning: the secret key is not the one that the backup was made with. Everything is back, but the "
            "passwords of sources and the keys of buckets cannot be read, and everybody must sign in again. "
            f"Put the original key in {_key_place()}, or enter those passwords again.",
            err=True,
        )


@click.group()
def key() -> None:
    """Look after the secret key."""


@key.command()
def rotate() -> None:
    """Change the secret key, and encrypt the stored credentials with the new one."""
    start()
    from kb.accounts.models import User
    from kb.backup import secret_key

    # A server would go on using the key that it started with.
    with locks.claimed(daemon.lock_path(home.data_folder(), "up")) as ours:
        if not ours:
            raise Problem("Countersign is running. Stop it with `kb down`, then rotate the key.")
        rotation = secret_key.rotate(actor=User.objects.operator())
    click.echo(f"Stored credentials encrypted with the new key: {rotation.resealed}. Everybody must sign in again.")
    if rotation.old_key:
        click.echo(f"Copy the new key, {_key_place()}, to a safe place.")
        click.echo(f"Earlier backups need the old one: move {rotation.old_key} there too.")
    else:
        click.echo("Now set KB_SECRET_KEY to the new key on every machine. Earlier backups need the old one.")
    for name in rotation.unreadable:
        click.echo(f"Warning: the old key did not open the credentials of {name}. Enter them again.", err=True)


def _files(count: int) -> str:
    return f"{count:,} file{'' if count == 1 else 's'}"


def _key_place() -> str:
    return "KB_SECRET_KEY" if os.environ.get("KB_SECRET_KEY") else str(home.data_folder() / home.SECRET_KEY)
