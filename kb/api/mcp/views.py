"""Who may reach the MCP server over HTTP."""

from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from kb.api.callers import asker_with, secret_in
from kb.api.rest.errors import Refusal, refusal_for

LOOPBACK = ("localhost", "127.0.0.1", "::1")
INVALID_REQUEST, INTERNAL_ERROR = -32600, -32603


@csrf_exempt
@login_not_required
@never_cache
def mcp(request: HttpRequest) -> HttpResponse:
    try:
        site = settings.KB_PUBLIC_URL or request.build_absolute_uri("/")[:-1]
        _require_origin(request.headers.get("Origin"), site)
        secret = secret_in(request)
        asker_with(secret)
        if request.method != "POST":
            message = "This server keeps no sessions and opens no streams. Send each message with POST."
            raise Refusal(405, "method_not_allowed", message, headers={"Allow": "POST"})
        # The SDK is slow to import, and every command loads the routes.
        from kb.api.mcp.http import exchange
        from kb.api.mcp.server import server_for

        return exchange(server_for(secret, site), request)
    except Exception as error:
        refusal = refusal_for(error)
        detail = {"code": INVALID_REQUEST if refusal.status < 500 else INTERNAL_ERROR, "message": refusal.message}
        body = {"jsonrpc": "2.0", "id": None, "error": detail}
        return JsonResponse(body, status=refusal.status, headers=refusal.headers)


def _require_origin(origin: str | None, site: str) -> None:
    """A page whose name was rebound to this server sends a Host that matches its Origin, so a match is too little."""
    is_ours = settings.KB_PUBLIC_URL or urlsplit(site).hostname in LOOPBACK
    if origin is not None and not (is_ours and origin.lower() == site.lower()):
        raise Refusal(403, "forbidden", "Pages of other sites may not call this server. Its own is KB_PUBLIC_URL.")
