import click


@click.group()
def qa() -> None:
    """Questions and answers in spreadsheets."""
