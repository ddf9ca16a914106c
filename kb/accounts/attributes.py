"""A user's attributes as people type them: `name=value`, with the name repeated for each further value."""

from collections.abc import Iterable, Mapping, Sequence

from kb.errors import Invalid


def parse_attributes(pairs: Iterable[str]) -> dict[str, list[str]]:
    attributes: dict[str, list[str]] = {}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value or len(pair.strip().splitlines()) > 1:
            raise Invalid("attributes", f"{pair.strip()!r} should be a name and a value on one line, like states=NSW.")
        attributes.setdefault(name, []).append(value)
    return attributes


def attribute_lines(attributes: Mapping[str, Sequence[str]]) -> str:
    return "\n".join(f"{name} = {value}" for name, values in attributes.items() for value in values)
