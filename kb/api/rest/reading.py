"""From a request to checked values. A name that is not known is an error, since a misspelt one would be ignored."""

import json
from typing import Any, TypeVar, get_origin

from django.http import HttpRequest, QueryDict
from pydantic_core import from_json

from kb.api.rest.errors import Refusal
from kb.errors import Invalid
from kb.review.content import Strict

JSON, MULTIPART = "application/json", "multipart/form-data"

S = TypeVar("S", bound=Strict)


def read_json(request: HttpRequest, shape: type[S]) -> S:
    if not request.body:
        return shape.parse({})
    _require_type(request, JSON)
    try:
        sent = from_json(request.body, allow_inf_nan=False)
        json.dumps(sent, allow_nan=False)  # 1e999 is read as infinity
    except ValueError as error:
        raise Refusal(400, "malformed", f"The body is not JSON in UTF-8: {error}.") from None
    return shape.parse(sent)


def read_query(request: HttpRequest, shape: type[S]) -> S:
    return shape.parse(_values(request.GET, shape))


def read_form(request: HttpRequest, shape: type[S]) -> S:
    """The files stay in the request. The shape gets their names."""
    _require_type(request, MULTIPART)
    files = {name: [file.name for file in request.FILES.getlist(name)] for name in request.FILES}
    return shape.parse(_values(request.POST, shape) | files)


def _values(sent: QueryDict, shape: type[Strict]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, each in sent.lists():
        if name in shape.model_fields and get_origin(shape.model_fields[name].annotation) is list:
            values[name] = each
        elif len(each) > 1:
            raise Invalid(name, "This is given more than once.")
        else:
            values[name] = each[0]
    return values


def _require_type(request: HttpRequest, expected: str) -> None:
    if request.content_type != expected:
        raise Refusal(415, "unsupported_media_type", f"Send the body with the header “Content-Type: {expected}”.")
