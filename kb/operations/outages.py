"""What a request gets for an error that nothing caught: a 503 if a service is away, and otherwise a 500."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from kb.errors import Busy


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error, whether a view or a middleware raised it."""
    busy = sys.exception()
    if isinstance(busy, OperationalError | InterfaceError):
        busy = Busy("The database does not answer. Try again in a moment.", 503, 5)
    if not isinstance(busy, Busy):
        return defaults.server_error(request)
    response: HttpResponse
    if request.headers.get("HX-Request"):
        response = HttpResponse(str(busy), "text/plain; charset=utf-8", headers={"X-Busy": "true"})
    elif "Authorization" in request.headers:
        response = JsonResponse({"error": {"code": "unavailable", "message": str(busy), "field": None}})
    else:
        # Without the request, whose user would have to be read from the database.
        response = HttpResponse(render_to_string("503.html", {"cause": str(busy)}))
    response.status_code = busy.status
    response["Retry-After"], response["Cache-Control"] = busy.retry_after, "no-store"
    return response
