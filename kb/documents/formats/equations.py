"""Office's equations on one line, so that a half does not read as 12."""

from typing import Any

from kb.documents.formats.lists import raised

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def linear(element: Any) -> str:
    name = str(element.tag).rpartition("}")[2]
    if name == "t":
        return str(element.text or "")
    if name in ("del", "moveFrom"):
        return ""
    parts = [linear(child) for child in element if not str(child.tag).endswith("Pr")]
    text = "".join(parts)
    match name:
        case "f":
            return "/".join(map(_grouped, parts))
        case "sup" if text:
            return raised(text) if text.isdecimal() else f"^{_grouped(text)}"
        case "sub" if text:
            return f"_{_grouped(text)}"
        case "rad":
            return f"{raised(parts[0])}√{_grouped(parts[-1])}"
        case "d":
            return _sign(element, "begChr", "(") + ", ".join(parts) + _sign(element, "endChr", ")")
        case "nary":
            return f"{_sign(element, 'chr', '∫')}{''.join(parts[:-1])} {parts[-1]}"
        case "m" | "mr" | "eqArr":
            return (", " if name == "mr" else "; ").join(parts)
    return text


def _grouped(text: str) -> str:
    return text if text.isalnum() else f"({text})"


def _sign(element: Any, name: str, default: str) -> str:
    found = element.find(f"*/{_MATH}{name}")
    return default if found is None else str(found.get(f"{_MATH}val", default))
