"""Gives each request an id, and counts and logs it. Only its route's name is kept: an address can hold a secret."""

import logging
import re
import uuid
from collections.abc import Callable
from http import HTTPMethod
from time import perf_counter

from django.http import HttpRequest, HttpResponseBase
from prometheus_client import Counter, Histogram

from kb.operations.logs import request_id

HEADER = "X-Request-ID"
# What proxies send: a UUID, with or without hyphens. Anything else could put a caller's words into the log.
_GIVEN = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
# Machines ask for these every few seconds.
UNLOGGED = ("alive", "ready", "operations:metrics")

REQUESTS = Counter("kb_http_requests", "Requests that were handled.", ["route", "method", "status"])
SECONDS = Histogram(
    "kb_http_request_seconds", "Time until the response began.", ["route"], buckets=(0.025, 0.1, 0.25, 1, 2.5, 10, 60)
)

log = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponseBase]


def observed(get_response: Handler) -> Handler:
    def observe(request: HttpRequest) -> HttpResponseBase:
        given = request.headers.get(HEADER, "")
        name = vars(request)["request_id"] = given if _GIVEN.fullmatch(given) else uuid.uuid4().hex
        token, started = request_id.set(name), perf_counter()
        try:
            response = get_response(request)
            response[HEADER] = name
            _note(request, response.status_code, perf_counter() - started)
            return response
        finally:
            request_id.reset(token)

    return observe


def _note(request: HttpRequest, status: int, seconds: float) -> None:
    route = request.resolver_match.view_name if request.resolver_match else "none"
    method = str(request.method) if request.method in HTTPMethod.__members__ else "other"
    REQUESTS.labels(route, method, status).inc()
    SECONDS.labels(route).observe(seconds)
    if route not in UNLOGGED:
        facts = {"method": method, "route": route, "status": status, "milliseconds": round(1000 * seconds, 1)}
        log.info("%s %s %s", method, route, status, extra={"facts": facts})
