"""`kb document`: see a file as the parser does."""

from pathlib import Path

import click

from kb.cli.startup import start
from kb.errors import Invalid, Problem


@click.group()
def document() -> None:
    """Work with document files."""


@document.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def text(file: Path) -> None:
    """Print FILE as the parser reads it, in Markdown."""
    start(database=False)
    from kb.documents.parsing import parse

    try:
        with file.open("rb") as opened:
            click.echo(parse(file.name, opened).text.encode())
    except Invalid as error:
        raise Problem(f"{file}: {error.message}") from error
