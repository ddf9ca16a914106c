"""The schema as a page. It needs no script, and nothing from another host."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.contrib.auth import get_user
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from kb.api.rest.describing import FAILURES
from kb.api.rest.schema import Public, openapi

Schema = dict[str, Any]
LIMITS = {"minimum": "From {}.", "maximum": "Up to {}.", "maxLength": "Up to {} characters."}

_markdown = MarkdownIt("commonmark", {"html": False})


@dataclass(frozen=True)
class Row:
    name: str
    type: SafeString
    required: bool
    meaning: SafeString


class ReferenceView(Public):
    def get(self, request: Any) -> HttpResponse:
        # The page's header is that of whoever is signed in.
        request.user = get_user(request._request)
        return render(request._request, "api/reference.html", _contents())


@cache
def _contents() -> dict[str, Any]:
    groups: dict[str, list[dict[str, Any]]] = {}
    for address, methods in openapi()["paths"].items():
        for method, operation in methods.items():
            groups.setdefault(operation["tags"][0], []).append(_operation(method, address, operation))
    shapes = [
        {"name": name, "about": _words(shape.get("description", "")), "type": _type(shape), "rows": [*_fields(shape)]}
        for name, shape in sorted(openapi()["components"]["schemas"].items())
    ]
    failures = [(status, _words(meaning)) for status, meaning in FAILURES.items()]
    return {"groups": list(groups.items()), "shapes": shapes, "failures": failures}


def _operation(method: str, address: str, operation: Schema) -> dict[str, Any]:
    status, success = min(operation["responses"].items())
    return {
        "id": operation["operationId"],
        "method": method.upper(),
        "address": address,
        "summary": operation["summary"],
        "about": _words(operation["description"]),
        "rows": [
            _row(each["name"], each["schema"] | each, each.get("required", False))
            for each in operation.get("parameters", [])
        ],
        "takes": _bodies(operation.get("requestBody", {})),
        "status": status,
        "gives": _bodies(success),
    }


def _bodies(message: Schema) -> list[tuple[str, SafeString]]:
    return [(media, _type(body["schema"])) for media, body in message.get("content", {}).items()]


def _fields(shape: Schema) -> Iterator[Row]:
    for name, field in shape.get("properties", {}).items():
        yield _row(name, field, name in shape.get("required", []))


def _row(name: str, field: Schema, required: bool) -> Row:
    notes = [
        field.get("description", ""),
        *(text.format(field[word]) for word, text in LIMITS.items() if word in field),
    ]
    if field.get("default"):
        notes.append(f"Default: `{json.dumps(field['default'])}`.")
    return Row(name, _type(field), required, _words(" ".join(notes)))


def _type(shape: Schema) -> SafeString:
    if "$ref" in shape:
        return format_html('<a href="#shape-{0}">{0}</a>', shape["$ref"].rpartition("/")[2])
    if either := shape.get("anyOf") or shape.get("oneOf"):
        return format_html_join(" or ", "{}", ((_type(each),) for each in either))
    if "enum" in shape:
        return format_html_join(", ", "<code>{}</code>", ((value,) for value in shape["enum"] if value != ""))
    if shape.get("type") == "array":
        return format_html("list of ({})" if "anyOf" in shape["items"] else "list of {}", _type(shape["items"]))
    if isinstance(values := shape.get("additionalProperties"), dict):
        return format_html("names, each with {}", _type(values))
    return format_html("{}", shape.get("format") or shape.get("type", "anything"))


def _words(text: str) -> SafeString:
    return SafeString(_markdown.renderInline(text))  # It escapes all HTML.
