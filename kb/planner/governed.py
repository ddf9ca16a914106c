"""Which parts of a reply rest on content. Scripts import this without Django."""

from typing import Any

GENERAL = "general"


def governed(parts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Of a reply as JSON. To cases and gaps, a general answer is no answer."""
    return [part for part in parts if part["kind"] != GENERAL]
