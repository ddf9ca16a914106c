"""A pydantic schema as strict structured output wants it: every field required, no other allowed, no defaults."""

from typing import Any

from pydantic import BaseModel


def response_format(schema: type[BaseModel]) -> dict[str, Any]:
    shape = schema.model_json_schema()
    nodes = _nodes(shape)
    # A mapping with free keys cannot be closed.
    strict = all("properties" in node for node in nodes if node.get("type") == "object")
    for node in nodes if strict else []:
        _close(node)
    return {"type": "json_schema", "json_schema": {"name": schema.__name__, "schema": shape, "strict": strict}}


def _nodes(node: dict[str, Any]) -> list[dict[str, Any]]:
    inner = [each for key in ("properties", "$defs") for each in node.get(key, {}).values()]
    inner += [each for key in ("anyOf", "oneOf", "allOf", "prefixItems") for each in node.get(key, [])]
    inner.append(node.get("items"))
    return [node, *(found for each in inner if isinstance(each, dict) for found in _nodes(each))]


def _close(node: dict[str, Any]) -> None:
    for key in ("default", "discriminator", *(("title", "description") if "$ref" in node else ())):
        node.pop(key, None)
    if "oneOf" in node:
        node["anyOf"] = node.pop("oneOf")
    if "properties" in node:
        node.update(required=list(node["properties"]), additionalProperties=False)
