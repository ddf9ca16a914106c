"""One request for several things: "give me the hours, our prices and the returns policy"."""

import re
from dataclasses import dataclass

from kb.language.clauses import has_substance
from kb.language.english import FUNCTION_WORDS, PREPOSITIONS

_REQUEST = re.compile(
    r"\b(?:(?:tell|give|show|send|get) (?:me|us)(?: about)?|(?:like|want|need) to know|(?:i|we) (?:need|want)(?! to)"
    r"|what(?:['’]s| is| are| was| were)|^(?:show|list)) (?:both )?",
    re.IGNORECASE,
)
_AND = "(?:and|plus|as well as)"
_OWNER = rf"(?!(?:{'|'.join(sorted(FUNCTION_WORDS))}|let|here)['’])\w+['’]s"
# A bare noun after a comma is more often one more value: "sales in Spain, France and Italy".
_NEXT = re.compile(rf"(?:, (?:{_AND} )?| {_AND} )(?=(?:the|my|our|your|its|their) |{_OWNER} )", re.IGNORECASE)
_TAIL = re.compile(rf" (?:{'|'.join(sorted(PREPOSITIONS))}) .*", re.IGNORECASE)


@dataclass(frozen=True)
class Series:
    lead: str  # the words that make a question of each thing, after whatever was said before the request
    things: tuple[str, ...]


def series_in(question: str) -> Series | None:
    request = _REQUEST.search(question)
    if request is None:
        return None
    rest = question[request.end() :].rstrip("?.! ")
    things = tuple(_NEXT.split(rest))
    if not any(link.startswith(",") for link in _NEXT.findall(rest)) or not all(map(has_substance, things)):
        return None
    before = question[: request.start()]
    return Series(f"{before}what is " if has_substance(before) else "What is ", _with_shared_ending(things))


def tail_of(thing: str) -> str:
    """From its first preposition on, or nothing."""
    tail = _TAIL.search(thing)
    return tail[0] if tail else ""


def _with_shared_ending(things: tuple[str, ...]) -> tuple[str, ...]:
    """In "the weight, the height and the price of the A-1", the ending belongs to all three."""
    *first, last = things
    alike = len({thing.split()[0].lower() for thing in things}) == 1
    return (*(thing + tail_of(last) for thing in first), last) if alike and not any(map(tail_of, first)) else things
