"""An agent's glossary: what makes one sound, and how a reviewer types and reads it.

    Warranty: guarantee, cover
    "Ratio 2:1": "two, to one"

Words that hold a mark with a meaning in that place stand between double quotes.
"""

import json
import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from kb.language.text import plain

MOST_TERMS = 2000
MOST_NAMES = 50
LONGEST_NAME = 100

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_ENTRY = re.compile(rf'({_QUOTED}\s*|[^":][^:]*):(.*)')
_NAME = re.compile(rf'\s*({_QUOTED}\s*|[^",\s][^,]*|)(?:,|$)')


def _shaped(glossary: object) -> object:
    if glossary is None:
        return {}
    if not isinstance(glossary, Mapping):
        raise ValueError("This should give each term with a list of its other names, as in Warranty: [guarantee].")
    if len(glossary) > MOST_TERMS:
        raise ValueError(f"A glossary can have up to {MOST_TERMS:,} terms.")
    return {term: [] if names is None else names for term, names in glossary.items()}


def _sound(glossary: dict[str, list[str]]) -> dict[str, list[str]]:
    terms: dict[str, str] = {}
    for term, names in glossary.items():
        _check_entry(term, names)
        if (first := terms.setdefault(plain(term), term)) != term:
            raise ValueError(f"“{first}” and “{term}” are the same term. Make them one entry.")
    owners: dict[str, str] = {}
    for term, names in glossary.items():
        for name in names:
            if terms.get(plain(name), term) != term:
                raise ValueError(f"“{name}” is a name for “{term}” and also a term of its own. Make them one entry.")
            if (first := owners.setdefault(plain(name), term)) != term:
                raise ValueError(f"“{name}” is under both “{first}” and “{term}”. A name can mean only one term.")
    return {term.strip(): [name.strip() for name in names] for term, names in glossary.items()}


def _check_entry(term: str, names: list[str]) -> None:
    for text in (term, *names):
        if len(text) > LONGEST_NAME:
            raise ValueError(f"A term or a name can have up to {LONGEST_NAME} characters. “{text[:30]}…” has more.")
    if not term.strip():
        raise ValueError("An entry has no term.")
    if not names:
        raise ValueError(f"“{term}” has no other name. Give it one, or remove it.")
    if not all(map(str.strip, names)):
        raise ValueError(f"One of the names for “{term}” is empty.")
    if len(names) > MOST_NAMES:
        raise ValueError(f"A term can have up to {MOST_NAMES} other names. “{term}” has {len(names)}.")


# A term -> its other names, abbreviations and synonyms.
Glossary = Annotated[dict[str, list[str]], BeforeValidator(_shaped), AfterValidator(_sound)]


def write_glossary(glossary: Mapping[str, list[str]]) -> str:
    # The database keeps no order among the terms.
    terms = sorted(glossary, key=lambda term: (term.casefold(), term))
    return "\n".join(
        f"{_written(term, ':')}: {', '.join(_written(name, ',') for name in glossary[term])}" for term in terms
    )


def read_glossary(text: str) -> dict[str, list[str]]:
    """Raises ValueError, which names the line."""
    glossary: dict[str, list[str]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            term, names = _entry(line.strip())
            if term in glossary:
                raise ValueError(f"“{term}” is on an earlier line too. Make them one entry.")
        except ValueError as error:
            raise ValueError(f"Line {number}: {error}") from None
        glossary[term] = names
    return glossary


def _entry(line: str) -> tuple[str, list[str]]:
    entry = _ENTRY.fullmatch(line)
    if entry is None:
        raise ValueError("Write a term, a colon, then its other names, as in “Warranty: guarantee, cover”.")
    names, rest, at = [], entry[2].strip(), 0
    while at < len(rest):
        name = _NAME.match(rest, at)
        if name is None:
            raise ValueError("A name that starts with a double quote must end with one.")
        if name[1]:
            names.append(_unquoted(name[1]))
        at = name.end()
    return _unquoted(entry[1]), names


def _written(text: str, mark: str) -> str:
    plain = text.isprintable() and mark not in text and not text.startswith('"')
    return text if plain else json.dumps(text, ensure_ascii=False)


def _unquoted(text: str) -> str:
    try:
        return str(json.loads(text.strip(), strict=False)) if text.startswith('"') else text.strip()
    except ValueError:
        raise ValueError("Between double quotes, write a backslash twice.") from None
