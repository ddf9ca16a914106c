"""Finding quoted words in a document."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from kb.documents.blocks import Layout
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
_HYPHEN = re.compile(r"[-‐‑]\s*")


@dataclass(frozen=True)
class Place:
    start: int
    end: int
    page: int | None
    section: str


def locate(document_revision: Revision, quote: str) -> Place | None:
    """Where the quote first stands in the stored text. Spacing, hyphens, case, curly marks and markup may differ."""
    return next(places(layout_of(document_revision), quote), None)


def places(layout: Layout, quote: str) -> Iterator[Place]:
    """Every place of the quote. Those that are hyphenated as it is come first."""
    seen = set()
    for joined in (False, True):
        wanted, _ = _tokens(_LINK_TARGET.sub(r"\1", quote).replace("\xad", ""), joined)
        if not any(map(str.isalnum, wanted)):
            return
        words, spans = _document_tokens(layout.text, joined)
        first = searched = 0
        found = words.find(wanted)
        while found >= 0:
            first += words.count("\n", searched, found)
            start, end = spans[first][0], spans[first + wanted.count("\n") - 2][1]
            if start not in seen:
                seen.add(start)
                stretch = layout.at(start)
                yield Place(start, end, stretch.page, stretch.section)
            searched, found = found, words.find(wanted, found + 1)


def wording(text: str) -> tuple[str, ...]:
    """The words and marks of a text, which stay the same however it is set."""
    return tuple(_tokens(_LINK_TARGET.sub(r"\1", text), True)[0].split())


def _tokens(text: str, joined: bool) -> tuple[str, list[tuple[int, int]]]:
    """Whole words, whole numbers and marks, each between line breaks, so that 10 is never found in 100 or 10.5."""
    words: list[str] = []
    spans: list[tuple[int, int]] = []
    for match in _TOKEN.finditer(text):
        if match["markup"]:
            continue
        word, (start, end) = unicodedata.normalize("NFKC", match[0]).casefold().translate(_PLAIN), match.span()
        broken = joined and len(words) > 1 and words[-1] == "-" and words[-2].isalpha() and word[:1].isalpha()
        if broken and _HYPHEN.fullmatch(text, spans[-2][1], start):
            word, start = words[-2] + word, spans[-2][0]
            del words[-2:], spans[-2:]
        words.append(word)
        spans.append((start, end))
    return "\n" + "".join(f"{word}\n" for word in words), spans


_document_tokens = lru_cache(maxsize=8)(_tokens)
