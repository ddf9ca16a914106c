"""Whether a question is only a shorter way to write an approved one. No judgement of meaning enters into it."""

from itertools import groupby

from kb.matching.judging import Pair
from kb.matching.profile import Profile
from kb.matching.terms import Term, terms_of

# An item with breadth has so many phrasings that almost any few words shorten one of them.
_AGAINST = ("missing_name", "other_sort", "extra_figure", "breadth")


def only_says_less(pair: Pair, shortlisted: list[Pair]) -> bool:
    """No guard objects, the item has every word of the question, and the question shortens one of its phrasings."""
    if pair.difference or pair.books.extra or pair.books.extra_context or any(pair.signals[name] for name in _AGAINST):
        return False
    item, items = pair.listed.item, [each.listed.item for each in shortlisted]
    asked = terms_of(pair.listed.wording, item.prefixes)
    return any(_shortens(asked, phrasing, pair.books.met, items) for phrasing in item.phrasings)


def _shortens(asked: tuple[Term, ...], phrasing: tuple[Term, ...], met: frozenset[str], items: list[Profile]) -> bool:
    """Names that swap ask the reverse. Leaving "domestic" out of "domestic flights" asks something wider."""
    names = [term.key for term in phrasing if term.name or term.exact]
    if [term.key for term in asked if term.key in names] != names:
        return False
    phrases = [[term.key for term in terms] for counts, terms in groupby(phrasing, lambda term: term.counts) if counts]
    return all(
        key in met or any(name in names and _goes_with(key, name, items) for name in phrase)
        for phrase in phrases
        for key in phrase
    )


def _goes_with(key: str, name: str, items: list[Profile]) -> bool:
    """If several items have "Gold", and all of them have "card", then "Gold" says as much as "Gold card"."""
    named = [item for item in items if name in item.keys]
    return len(named) > 1 and all(key in item.keys for item in named)
