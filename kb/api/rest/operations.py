"""An operation is a function whose annotations say what it reads and gives, to the view and to the schema alike."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_type_hints

from django.http import HttpResponse, HttpResponseBase
from django.urls import URLPattern, path
from django.utils.cache import add_never_cache_headers
from drf_spectacular.utils import extend_schema
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from kb.accounts.access import SignedIn
from kb.accounts.models import Role, Token, TokenScope
from kb.api.rest import describing
from kb.api.rest.errors import Refusal, error_response
from kb.api.rest.exact import json_response
from kb.api.rest.reading import read_form, read_json, read_query
from kb.errors import Forbidden

# An argument with one of these names is read from the request, as the type that it is annotated with.
READERS = {"query": read_query, "body": read_json, "form": read_form}


class Call(SignedIn):
    """For type annotations: a request whose token has been accepted."""

    auth: Token


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    scope: TokenScope | None
    # Those of the console's page. The action still decides what this person may do to this thing.
    roles: tuple[Role, ...]
    status: int
    hints: dict[str, Any]

    def __call__(self, request: Call, **arguments: Any) -> HttpResponseBase:
        if self.scope and not request.auth.allows(self.scope):
            raise Refusal(403, "missing_scope", f"This takes a token with the scope “{self.scope}”.")
        if self.roles and not request.user.has_role(*self.roles):
            raise Forbidden("Your roles do not allow it.")
        sent = {name: read(request, self.hints[name]) for name, read in READERS.items() if name in self.hints}
        given = self.function(request, **arguments, **sent)
        if given is None:
            return HttpResponse(status=204)
        return given if isinstance(given, HttpResponseBase) else json_response(given, self.status)


def operation(scope: TokenScope | None, *roles: Role, status: int = 200) -> Callable[[Callable[..., Any]], Operation]:
    """With no scope, any live token will do; with no roles, any user. The docstring goes into the reference."""
    return lambda function: Operation(function, scope, roles, status, get_type_hints(function))


class Endpoint(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[JSONRenderer, str]:
        """Each operation gives one type, whatever is asked for."""
        return JSONRenderer(), JSONRenderer.media_type

    def handle_exception(self, exc: Exception) -> Any:
        return error_response(exc)

    def finalize_response(self, request: Request, response: Any, *arguments: Any, **options: Any) -> Any:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *arguments, **options)


def route(pattern: str, name: str, **operations: Operation) -> URLPattern:
    """`operations` are by HTTP method."""
    methods = [*operations, *(["head"] if "get" in operations else [])]
    handlers = {method: _handler(each) for method, each in operations.items()}
    view: type[Endpoint] = type(name, (Endpoint,), {"http_method_names": methods, **handlers})
    return path(pattern, view.as_view(), name=name)


def _handler(served: Operation) -> Callable[..., HttpResponseBase]:
    summary, _, more = (inspect.getdoc(served.function) or "").partition("\n")

    @extend_schema(
        operation_id=served.function.__name__,
        tags=[served.function.__module__.rpartition(".")[2]],
        summary=summary.removesuffix("."),
        description=f"{more.strip()}\n\n{describing.needs(served.scope, served.roles)}".strip(),
        parameters=describing.parameters(served.hints),
        request=describing.request(served.hints),
        responses=describing.responses(served.hints, served.status),
        extensions={"x-scope": served.scope and served.scope.value, "x-roles": [role.value for role in served.roles]},
    )
    def handle(view: Endpoint, request: Any, **arguments: Any) -> HttpResponseBase:
        return served(request._request, **arguments)

    return handle
