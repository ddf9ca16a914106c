"""An operation's annotations, in the terms that drf-spectacular builds the schema from."""

from collections.abc import Sequence
from types import NoneType
from typing import Any, get_args

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from kb.api.rest.errors import Error
from kb.api.rest.reading import JSON, MULTIPART
from kb.api.rest.shapes import KindName

IN_PATH = {
    "slug": "The agent's short name.",
    "kind": "The item's kind.",
    "key": "The item's key.",
    "number": "The revision's number.",
    "conversation": "A reply's `conversation`.",
    "turn": "A reply's `id`.",
    "receipt": "A reply's `id`, which is also its receipt's.",
    "revision_id": "A citation's `revision_id`.",
}
FAILURES = {
    400: "A value is missing or wrong, or the body cannot be read.",
    401: "The token is missing, unknown, expired or revoked.",
    403: "The token lacks the scope, or its user may not do this now.",
    404: "It does not exist, or is hidden from this user.",
    409: "It has changed since it was read, or is in no state for this.",
    413: "The body is too large.",
    415: "The body has another content type.",
    429: "The user has asked too often. See `Retry-After`.",
    503: "The server is busy, or its database is away. See `Retry-After`.",
}


def needs(scope: str | None, roles: Sequence[str]) -> str:
    token = f"Takes the scope `{scope}`" if scope else "Takes any token"
    return f"{token} and one of these roles: {', '.join(roles)}." if roles else f"{token}."


def parameters(hints: dict[str, Any]) -> list[OpenApiParameter]:
    found = [
        OpenApiParameter(
            name,
            str if name == "kind" else hints[name],
            OpenApiParameter.PATH,
            description=IN_PATH[name],
            enum=get_args(KindName) if name == "kind" else None,
        )
        for name in hints
        if name in IN_PATH
    ]
    for name, field in (hints["query"].model_json_schema()["properties"] if "query" in hints else {}).items():
        shape = {word: value for word, value in field.items() if word not in ("title", "description") and value}
        found.append(OpenApiParameter(name, shape, description=field.get("description", "")))
    return found


def request(hints: dict[str, Any]) -> dict[str, Any] | None:
    return {media: hints[name] for name, media in (("body", JSON), ("form", MULTIPART)) if name in hints} or None


def responses(hints: dict[str, Any], status: int) -> dict[Any, OpenApiResponse]:
    success: dict[Any, OpenApiResponse] = {status: OpenApiResponse(hints["return"], "Done.")}
    if hints["return"] is NoneType:
        success = {204: OpenApiResponse(None, "Done.")}
    elif issubclass(hints["return"], HttpResponseBase):
        success = {(status, "*/*"): OpenApiResponse(OpenApiTypes.BINARY, "The file, with its own content type.")}
    return success | {code: OpenApiResponse(Error, meaning) for code, meaning in FAILURES.items()}
