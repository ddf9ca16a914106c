"""The SDK's streamable HTTP transport inside a WSGI request.

With no session and a JSON reply, an exchange is one body in and one out. So each gets an event loop that ends with it,
and the tools run back on the request's own thread, with its database connection.
"""

from collections.abc import MutableMapping
from typing import Any

import anyio
from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager


def exchange(server: Server[Any], request: HttpRequest) -> HttpResponse:
    headers = [(name.lower().encode(), value.encode("latin-1", "replace")) for name, value in request.headers.items()]
    scope = {"type": "http", "method": "POST", "path": request.path, "query_string": b"", "headers": headers}
    unread = [{"type": "http.request", "body": request.body}]
    response = HttpResponse()

    async def receive() -> dict[str, Any]:
        if not unread:
            # WSGI does not tell when a client has left.
            await anyio.sleep_forever()
        return unread.pop()

    async def send(message: MutableMapping[str, Any]) -> None:
        if message["type"] == "http.response.start":
            response.status_code = message["status"]
            for name, value in message["headers"]:
                response[name.decode()] = value.decode("latin-1")
        else:
            response.write(message.get("body", b""))

    async def serve() -> None:
        manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    async_to_sync(serve)()
    return response
