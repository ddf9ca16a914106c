"""A question made ready for matching: typos mended, figures written as the items write them, chatter set aside."""

import re
from dataclasses import dataclass, replace

from kb.language.clauses import core_and_context
from kb.language.spelling import mend
from kb.language.text import fold
from kb.matching.shelf import Shelf
from kb.matching.terms import Sort, Term

# "the B-2, not the A-1" asks about the B-2 alone.
_RATHER_THAN = re.compile(r"(?:,| -| \() ?not (?:for |on |of )?(?:the |an? )?(?P<other>\S+?)[).?!]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    core: str  # the part that asks
    context: str  # the rest, without greetings
    terms: tuple[Term, ...]
    context_terms: tuple[Term, ...]

    @property
    def whole(self) -> str:
        return f"{self.context} {self.core}".strip()


def prepare(text: str, shelf: Shelf) -> Question:
    text = shelf.glossary.apply(_tidied(shelf.glossary.apply(text), shelf))
    core, context = core_and_context(text)
    if (ruled_out := _RATHER_THAN.search(core)) and [t.sort for t in shelf.terms(ruled_out["other"])] == [Sort.CODE]:
        core = core[: ruled_out.start()]
    terms = tuple(replace(term, name=True) if term.key in shelf.names else term for term in shelf.terms(core))
    return Question(core, context, terms, shelf.terms(context))


def _tidied(text: str, shelf: Shelf) -> str:
    for term in reversed(shelf.terms(text)):
        written = term.text
        if term.sort is Sort.CODE:
            written = shelf.codes.get(term.key, written)
        elif term.sort is Sort.NUMBER:
            written = shelf.quantities.get(term.key, written)
        elif term.sort is Sort.WORD and not (term.name and written.isupper()):
            mended = mend(fold(written), shelf.spellings)
            if mended != fold(written):
                written = mended.capitalize() if written[0].isupper() else mended
        if written != term.text:
            text = text[: term.start] + written + text[term.end :]
    return text
