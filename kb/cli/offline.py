import hashlib
from pathlib import Path

import click

from kb.cli.startup import start
from kb.errors import Problem


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace the file, once the new archive is complete.")
def offline(file: Path, overwrite: bool) -> None:
    """Gather an archive that installs on a machine with no network."""
    if file.exists() and not overwrite:
        raise Problem(f"{file} exists. Choose another name, or add --overwrite.")
    start(database=False)
    from kb.offline import gathering, install

    gathering.gather(file)
    with file.open("rb") as archive:
        digest = hashlib.file_digest(archive, "sha256").hexdigest()
    click.echo(f"Wrote {file} ({file.stat().st_size / 1e9:.1f} GB) for {install.system()}.\nSHA-256: {digest}")
    click.echo(f"On the other machine, unpack it and run: python3 {gathering.TOP}/install.py FOLDER")
