"""The OpenAPI schema. It describes the product and nothing of an installation, so it needs no token."""

from functools import cache
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.urls import include, path
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from rest_framework.request import Request

from kb.api.rest.operations import Endpoint
from kb.api.rest.routes import ROUTES


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "kb.api.tokens.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From the account page, or `kb user token NAME`."}


@cache
def openapi() -> dict[str, Any]:
    generator: Any = SchemaGenerator
    schema: dict[str, Any] = generator(patterns=[path("api/v1/", include(ROUTES))]).get_schema(public=True)
    return schema


class Public(Endpoint):
    authentication_classes = ()
    permission_classes = ()
    http_method_names = ["get", "head"]


class SchemaView(Public):
    def get(self, request: Request) -> HttpResponse:
        return JsonResponse(openapi())
