"""One format for everything that goes wrong."""

import logging
from dataclasses import dataclass, field
from typing import Literal

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.views.decorators.csrf import csrf_exempt
from pydantic import Field
from rest_framework import exceptions

from kb.api.rest.exact import json_response
from kb.api.rest.shapes import Given
from kb.errors import Busy, Forbidden, Invalid, Problem, Stale

log = logging.getLogger(__name__)

Code = Literal[
    "malformed",
    "invalid",
    "unauthenticated",
    "missing_scope",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "stale",
    "conflict",
    "too_large",
    "unsupported_media_type",
    "rate_limited",
    "internal_error",
    "unavailable",
]


class ErrorDetail(Given):
    code: Code
    message: str = Field(description="The cause, in words that can be shown to a person.")
    field: str | None = Field(description="The dotted path of the value at fault, if one is.")


class Error(Given):
    error: ErrorDetail


@dataclass
class Refusal(Exception):
    status: int
    code: Code
    message: str
    at_fault: str = ""
    headers: dict[str, str] = field(default_factory=dict)


def error_response(error: Exception) -> HttpResponse:
    refusal = refusal_for(error)
    detail = ErrorDetail(code=refusal.code, message=refusal.message, field=refusal.at_fault or None)
    return json_response(Error(error=detail), refusal.status, refusal.headers)


@csrf_exempt
@login_not_required
def unknown_route(request: HttpRequest) -> HttpResponse:
    return error_response(Http404("There is no such route. They are listed at /api/v1/docs, and end with no slash."))


def refusal_for(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case exceptions.NotAuthenticated() | exceptions.AuthenticationFailed():
            sent = isinstance(error, exceptions.AuthenticationFailed)
            message = str(error.detail) if sent else "Send a token in the header “Authorization: Bearer TOKEN”."
            return Refusal(401, "unauthenticated", message, headers={"WWW-Authenticate": "Bearer"})
        case exceptions.MethodNotAllowed():
            return Refusal(405, "method_not_allowed", f"{error.detail} The header Allow lists those that are.")
        case Http404():
            return Refusal(404, "not_found", str(error) or "This does not exist, or you may not see it.")
        case Invalid():
            return Refusal(400, "invalid", error.message, error.field)
        case Forbidden():
            return Refusal(403, "forbidden", str(error))
        case Busy():
            code: Code = "rate_limited" if error.status == 429 else "unavailable"
            return Refusal(error.status, code, str(error), headers={"Retry-After": str(error.retry_after)})
        case Problem():
            return Refusal(409, "stale" if isinstance(error, Stale) else "conflict", str(error))
        case RequestDataTooBig():
            return Refusal(413, "too_large", "Apart from its files, a request's body can have up to 2.5 MB.")
        case MultiPartParserError() | SuspiciousOperation():
            return Refusal(400, "malformed", f"The request could not be read. {error}")
    log.error("An API request failed", exc_info=error)
    if isinstance(error, OperationalError | InterfaceError):
        return Refusal(503, "unavailable", "The database does not answer. Try again.", headers={"Retry-After": "5"})
    return Refusal(500, "internal_error", "An unexpected error stopped this request. The server's log has the cause.")
