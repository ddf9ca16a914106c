"""The MCP server on standard input and output, until the client closes them."""

import asyncio

from django.conf import settings
from django.db import close_old_connections
from mcp import stdio_server

from kb.api.callers import asker_with
from kb.api.mcp.server import server_for
from kb.api.rest.errors import Refusal
from kb.errors import Problem


def serve(secret: str) -> None:
    try:
        asker_with(secret)
    except Refusal as refusal:
        raise Problem(f"KB_TOKEN: {refusal.message}") from None
    # A client keeps this process for days, and the database may have been restarted since the last call.
    server = server_for(secret, settings.KB_PUBLIC_URL, before_call=close_old_connections)

    async def run() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    asyncio.run(run())
