"""What one item's phrasings show of it: which terms it rests on, and what may vary."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache

from kb.language.codes import find_codes
from kb.matching.forms import Forms, forms_of
from kb.matching.poles import Pole, poles_in
from kb.matching.shelf import Entry
from kb.matching.terms import Sort, Term, negated_root, terms_of

# With this many different values among its phrasings, an item shows that the value is not its point.
VARIED = 4


@dataclass(frozen=True, eq=False)
class Profile:
    entry: Entry
    prefixes: frozenset[str]

    @cached_property
    def phrasings(self) -> list[tuple[Term, ...]]:
        return [terms_of(text, self.prefixes) for text in self.entry.texts]

    @cached_property
    def answer(self) -> tuple[Term, ...]:
        return terms_of(self.entry.answer, self.prefixes)

    @cached_property
    def uses(self) -> Counter[str]:
        """How many phrasings have each term."""
        return Counter(key for terms in self.phrasings for key in {term.key for term in terms if term.counts})

    @cached_property
    def keys(self) -> set[str]:
        return set(self.uses)

    @cached_property
    def forms(self) -> Forms:
        return forms_of(self.phrasings)

    @cached_property
    def poles(self) -> dict[Pole, str]:
        return {pole: words for terms in self.phrasings for pole, words in poles_in(terms).items()}

    @cached_property
    def negated_roots(self) -> dict[str, str]:
        """For "unopened", the key of "open" and its own."""
        words = (term for terms in self.phrasings for term in terms if term.sort is Sort.WORD)
        return {root: term.key for term in words if (root := negated_root(term))}

    @cached_property
    def negated(self) -> bool:
        return "not" in self.uses or any(key.startswith(("un", "non")) for key in self.negated_roots.values())

    def varies(self, *sorts: Sort) -> bool:
        return len({term.key for terms in self.phrasings for term in terms if term.sort in sorts}) >= VARIED

    def family(self, code: Term) -> bool:
        """Whether the agent has codes that begin as this one does."""
        return any(each.prefix in self.prefixes for each in find_codes(code.key))


@lru_cache(maxsize=5000)
def profile_of(entry: Entry, prefixes: frozenset[str]) -> Profile:
    return Profile(entry, prefixes)
