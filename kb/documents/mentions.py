"""Which metadata values a question names. A word that only happens to be spelt like one does not count."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from kb.language.english import FUNCTION_WORDS, NEGATIONS
from kb.language.text import fold, plain

LONGEST_ABBREVIATION = 3
_EVERYDAY = FUNCTION_WORDS | NEGATIONS | {"ad", "ah", "go", "hi", "id", "ma", "oh", "ok", "pa", "pm", "up", "yes"}
_INITIALS = re.compile(r"(?<![\w.])[A-Za-z](?:\.[A-Za-z])+\b\.?")
_PART = re.compile(r"[^\W\d_]+|\d+|[+#]")
_DENIAL = re.compile(r"\b(?:not|non|outside|except|excluding|other than|apart from)(?:\W+(?:in|of|for|the))*\W+$")


@dataclass(frozen=True)
class Mention:
    field: str
    value: str
    start: int  # in the folded question
    end: int
    denied: bool  # "outside California"


def mentions(question: str, known: Iterable[tuple[str, str]]) -> list[Mention]:
    """`known` holds pairs of a field and a value. "West Virginia" does not also name Virginia."""
    question = _undotted(question)
    folded = fold(question)
    squeezed = "".join(_PART.findall(folded))
    found = []
    for field, value in known:
        parts = _PART.findall(fold(_undotted(value)))
        if not parts or "".join(parts) not in squeezed:
            continue
        for match in re.finditer(_pattern(parts), folded):
            before, after = folded[: match.start()], folded[match.end() :]
            if _is_meant(field, _undotted(value), question, before, after):
                found.append(Mention(field, value, *match.span(), bool(_DENIAL.search(before[-40:]))))
    spans = {(each.start, each.end) for each in found}
    inner = {(a, b) for a, b in spans if any(c <= a and b <= d and (a, b) != (c, d) for c, d in spans)}
    return sorted((each for each in found if (each.start, each.end) not in inner), key=lambda each: each.start)


def _undotted(text: str) -> str:
    return _INITIALS.sub(lambda initials: initials[0].replace(".", "").upper(), text)


def _pattern(parts: list[str]) -> str:
    """BC-200 is also bc200 and BC 200, but neither BC-2000 nor BC-200-X."""
    pattern = re.escape(parts[0])
    for previous, part in pairwise(parts):
        alike = (previous.isdigit() and part.isdigit()) or (previous.isalpha() and part.isalpha())
        pattern += (r"[\W_]+" if alike else r"[\W_]*") + re.escape(part)
    longer_code = r"|[.,-]\d|-[a-z]{1,2}\b" if parts[-1].isdigit() else ""
    return rf"(?<!\w){pattern}(?![\w+#]{longer_code})"


def _is_meant(field: str, value: str, question: str, before: str, after: str) -> bool:
    word, name = fold(value), fold(field.replace("_", " "))
    labelled = bool(re.search(rf"\b{re.escape(name)}s?[ :=]+$", before))  # "tier 2"
    if not any(map(str.isalpha, word)):
        return labelled or ("year" in name.split() and bool(re.fullmatch(r"\d{4}", plain(word))))
    in_capitals = _in_capitals(word, question, before)
    if len(word) == 1:
        return labelled and (in_capitals or word not in _EVERYDAY)
    if word in _EVERYDAY or word in ("true", "false"):
        return in_capitals
    if len(word) == LONGEST_ABBREVIATION and value.isalpha() and value.isupper() and re.search("[aeiouy]", word):
        # In small letters it may be a word: ACT, CAR, PEN.
        return in_capitals or labelled or before.endswith(" in ") or after.startswith(f" {name}")
    return True


def _in_capitals(word: str, question: str, before: str) -> bool:
    """Of the word's first use after `before`. Folding moves offsets, so its uses are counted instead."""
    whole = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)", re.IGNORECASE)
    typed = whole.findall(question)[len(whole.findall(before)) :]
    return bool(typed) and typed[0].isupper() and not question.isupper()
