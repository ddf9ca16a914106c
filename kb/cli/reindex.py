import sys

import click

from kb.cli.startup import start


@click.command()
def reindex() -> None:
    """Rebuild every vector with the models that KB_EMBEDDER and KB_MATCHER name. Restart the server afterwards."""
    start()
    from kb.documents.vectors import reembed
    from kb.language.store import Task
    from kb.matching.index import reembed_phrasings

    reembed_phrasings()
    reembed(lambda stage, percent: print(f"{stage}: {percent}%", file=sys.stderr))
    print(f"Phrasings are indexed with {Task.MATCHER.model}, and passages with {Task.EMBEDDER.model}.")
