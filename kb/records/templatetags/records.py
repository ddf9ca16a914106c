from typing import Any

from django import template

register = template.Library()


@register.filter
def pairs(values: dict[str, Any]) -> list[tuple[str, str]]:
    """Each name with its value in words. A template's own `.items` would trip on a parameter of that name."""
    return [(name, _spelt(value)) for name, value in values.items()]


def _spelt(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_spelt(inner)}" for name, inner in value.items())
    if isinstance(value, list):
        return ", ".join(map(_spelt, value)) or "none"
    return "none" if value is None else str(value)
