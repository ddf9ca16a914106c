"""Codes: names made of letters and digits, such as BC-200, bc200x or ISO 9001."""

import re
from collections.abc import Set
from dataclasses import dataclass

from kb.language.english import FUNCTION_WORDS

_DASH = "[-‐‑‒–—−]"
_TAIL = rf"\d[A-Za-z\d]*(?:(?:\.(?=\d)|{_DASH}(?=[A-Za-z]*\d|[A-Za-z]\b|[A-Z]{{2,3}}\b))[A-Za-z\d]+)*"
_CODE = re.compile(rf"(?<![^\W_])(?P<prefix>[A-Za-z]+)(?P<joint>{_DASH}|[_ ]?)(?P<tail>{_TAIL})")


@dataclass(frozen=True)
class Code:
    name: str  # the same however the code was typed
    prefix: str
    start: int
    end: int
    spaced: bool


def find_codes(text: str, prefixes: Set[str] = frozenset()) -> list[Code]:
    """A word, a space and a number are a code only if the word is in capitals or is one of `prefixes`."""
    codes: list[Code] = []
    position = 0
    while match := _CODE.search(text, position):
        prefix, spaced = match["prefix"].lower(), match["joint"] == " "
        capitals = match["prefix"].isupper() and len(prefix) > 1 and not text.isupper()
        if spaced and not (prefix in prefixes or (capitals and prefix not in FUNCTION_WORDS)):
            position = match.start("tail")
            continue
        # A small s after the digits is a plural. In capitals it names another model.
        tail = re.sub(r"(?<=[\dA-Z])s$", "", match["tail"])
        # A dash between digits matters: A-1-23 is not A-12-3.
        tail = re.sub(rf"(?<!\d){_DASH}|{_DASH}(?!\d)", "", tail)
        codes.append(Code(prefix + re.sub(_DASH, "-", tail).lower(), prefix, *match.span(), spaced))
        position = match.end()
    return codes
