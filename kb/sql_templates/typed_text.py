"""Lists of names as an analyst types them in a form, and back with nothing lost.

    NSW = New South Wales; N.S.W.

A name that holds one of these marks, or padding, stands between double quotes.
"""

import json
import re
from collections.abc import Iterable, Mapping

_TOKEN = re.compile(r'\s*("(?:[^"\\]|\\.)*")\s*(?=[;=]|$)|([;=])|([^;=]+)')


def write_names(names: Iterable[str]) -> str:
    return "; ".join(map(_written, names))


def write_values(values: Mapping[str, list[str]]) -> str:
    return "\n".join(f"{_written(value)} = {write_names(names)}" for value, names in sorted(values.items()))


def read_names(text: str) -> list[str]:
    """Raises ValueError, as does `read_values`."""
    value, names = _read(text)
    if value is not None:
        raise ValueError("Put a name that holds = between double quotes.")
    return names


def read_values(text: str) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for line in filter(str.strip, text.split("\n")):
        value, names = _read(line)
        if value is None:
            raise ValueError("Write one value to a line, as: value = a name; another name")
        values.setdefault(value, []).extend(names)
    return values


def as_typed(text: str, before: str) -> str:
    """Browsers send every line break as CR LF. Text that was not changed keeps its own."""
    text = text.replace("\r\n", "\n")
    return before if text == re.sub(r"\r\n?", "\n", before) else text


def _written(name: str) -> str:
    plain = name and name == name.strip() and name.isprintable() and not re.search(r'[;=]|^"', name)
    return name if plain else json.dumps(name, ensure_ascii=False)


def _read(line: str) -> tuple[str | None, list[str]]:
    value: str | None = None
    names: list[str] = []
    for quoted, mark, plain in _TOKEN.findall(line):
        if mark == "=":
            if value is not None or len(names) != 1:
                raise ValueError("Put a value or a name that holds = or ; between double quotes.")
            value = names.pop()
        elif quoted:
            try:
                names.append(json.loads(quoted, strict=False))
            except ValueError:
                raise ValueError("Between double quotes, write a backslash twice.") from None
        elif plain.strip():
            names.append(plain.strip())
    return value, names
