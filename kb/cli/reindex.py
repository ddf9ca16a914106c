import sys

import click

from kb.cli.startup import start


@click.command()
def reindex() -> None:
    """Rebuild every vector with the model that KB_EMBEDDER names. Restart the server afterwards."""
    start()
    from kb.documents.vectors import reembed
    from kb.language.inference import embedder_name
    from kb.matching.index import reembed_phrasings

    reembed_phrasings()
    reembed(lambda stage, percent: print(f"{stage}: {percent}%", file=sys.stderr))
    print(f"Phrasings and passages are indexed with {embedder_name()}.")
