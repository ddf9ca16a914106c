"""`kb mcp`."""

import os

import click

from kb.cli.startup import start
from kb.errors import Problem


@click.command()
def mcp() -> None:
    """Serve MCP on standard input and output, as the user of the token in KB_TOKEN."""
    # Not an option, because other users of a machine can read a command line.
    if not (secret := os.environ.get("KB_TOKEN", "").strip()):
        raise Problem("Set KB_TOKEN to an API token. Make one with: kb user token NAME --scope ask")
    start()
    from kb.api.mcp.stdio import serve

    serve(secret)
