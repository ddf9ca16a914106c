"""Finding quoted words in a document."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from kb.documents.texts import layout_of
from kb.review.models import Revision

_LINK_TARGET = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_TOKEN = re.compile(
    r"""(?P<markup> ^[ \t]*(?:\#{1,6}|[-+*•])(?=[ \t]) | :?-{3,}:? | (?<!\d)\*+ | \*+(?!\d) | [_`|\\] )
    | (?:(?<![\w.])[-−.])?\d+(?:[.,]\d+)*[^\W_]*
    | [\u2e80-\u9fff]
    | [^\W_]+(?:['’][^\W_]+)?
    | \S""",
    re.VERBOSE | re.MULTILINE,
)
_PLAIN = str.maketrans("‘’“”‐‑‒–—−", "''\"\"------")


@dataclass(frozen=True)
class Place:
    start: int
    end: int
    page: int | None
    section: str


def locate(document_revision: Revision, quote: str) -> Place | None:
    """Where the quote first stands in the stored text. Spacing, case, curly marks and Markdown markup may differ."""
    layout = layout_of(document_revision)
    wanted, _ = _tokens(_LINK_TARGET.sub(r"\1", quote))
    words, spans = _tokens(layout.text)
    found = words.find(wanted) if any(map(str.isalnum, wanted)) else -1
    if found < 0:
        return None
    first = words.count("\n", 0, found)
    start, end = spans[first][0], spans[first + wanted.count("\n") - 2][1]
    stretch = layout.at(start)
    return Place(start, end, stretch.page, stretch.section)


@lru_cache(maxsize=8)
def _tokens(text: str) -> tuple[str, list[tuple[int, int]]]:
    """Whole words, whole numbers and marks, each between line breaks, so that 10 is never found in 100 or 10.5."""
    matches = [match for match in _TOKEN.finditer(text) if not match["markup"]]
    words = (unicodedata.normalize("NFKC", match[0]).casefold().translate(_PLAIN) for match in matches)
    return "\n" + "".join(f"{word}\n" for word in words), [match.span() for match in matches]
