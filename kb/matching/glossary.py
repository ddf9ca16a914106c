"""An agent's own names for things. Questions and phrasings are both put in its terms before they are compared."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from kb.language.english import FUNCTION_WORDS
from kb.language.text import fold


@dataclass(frozen=True)
class Glossary:
    pairs: tuple[tuple[str, str], ...] = ()  # a name, and the term that it stands for

    @property
    def words(self) -> list[str]:
        return [word for name, _ in self.pairs for word in re.findall(r"[^\W\d]+", name)]

    def apply(self, text: str) -> str:
        if not self.pairs:
            return text
        return self._pattern.sub(lambda match: self._sorted[(match.lastindex or 1) - 1][1] + self._plural(match), text)

    def _plural(self, match: re.Match[str]) -> str:
        return match[0][len(match[match.lastindex or 1]) :]

    @cached_property
    def _sorted(self) -> list[tuple[str, str]]:
        return sorted(self.pairs, key=lambda pair: -len(pair[0]))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w-])(?:{'|'.join(_name(name) for name, _ in self._sorted)})s?(?!\w|-\d)", re.I)


def glossary_of(entries: Mapping[str, Sequence[str]]) -> Glossary:
    # A term stands for itself too, so that a shorter name inside it is left alone.
    return _glossary(tuple((name, term) for term, names in entries.items() for name in (term, *names)))


# One for each set of entries, so that its pattern is compiled once.
_glossary = lru_cache(maxsize=64)(Glossary)


def _name(name: str) -> str:
    words = r"[\s-]*".join(map(re.escape, re.split(r"[\s-]+", name)))
    # "US" and "IT" are names. "us" and "it" are not.
    return f"((?-i:{words}))" if fold(name) in FUNCTION_WORDS else f"({words})"
