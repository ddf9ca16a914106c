"""Whether a column of a new type still means what it did."""

import re

_FAMILIES = {
    "text": r"(national |n|var|nvar)?char(acter)?( varying)?|bpchar|clob|(tiny|medium|long)?text|enum",
    "integer": r"(tiny|small|medium|big)?int(eger|[248])?",
    "decimal": r"numeric|decimal",
    "float": r"real|float4?",
    "double": r"double( precision)?|float8",
}
_ARGUMENTS = re.compile(r"\((.*)\)", re.DOTALL)


def family(declared: str) -> str:
    """Lengths and ranges are left out: a value that still fits is the same value."""
    words = [word for word in _ARGUMENTS.sub("", declared.lower()).split() if word not in ("unsigned", "zerofill")]
    base = " ".join(words)
    return next((name for name, pattern in _FAMILIES.items() if re.fullmatch(pattern, base)), base)


def means_the_same(before: str, now: str) -> bool:
    """An integer that becomes a decimal does not: it divides otherwise, and may have gone from cents to dollars."""
    families = family(before), family(now)
    if families == ("decimal", "decimal"):
        return _places(now) >= _places(before)
    return families[0] == families[1] or families == ("float", "double")


def can_be_joined(one: str, other: str) -> bool:
    families = {family(one), family(other)}
    return not ("text" in families and families & (_FAMILIES.keys() - {"text"}))


def _places(declared: str) -> float:
    match = re.search(r"\(\s*\d+\s*(?:,\s*(-?\d+)\s*)?\)", declared)
    return int(match[1] or 0) if match else float("inf")
