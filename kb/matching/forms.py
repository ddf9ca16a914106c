"""One word in other forms: clipped ("max"), run together ("cutoff") or as initials ("NZ")."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from kb.language.spelling import frequency
from kb.matching.terms import Term, word_key

SHORTEST_CLIPPING, LONGEST_INITIALS = 3, 5
# A word that the dictionary has seen more often than this is a word of its own, and no clipping.
RARE = 5000


@dataclass(frozen=True)
class Forms:
    terms: dict[str, Term]  # by key
    joined: dict[str, tuple[str, ...]]  # a compound's key -> those of its parts
    initials: dict[str, tuple[str, ...]]


def forms_of(texts: Sequence[Sequence[Term]]) -> Forms:
    forms = Forms({term.key: term for terms in texts for term in terms}, {}, {})
    for terms in texts:
        words = [term for term in terms if term.counts or term.key in ("in", "up", "on")]
        for first, second in pairwise(words):
            forms.joined[word_key(first.folded + second.folded)] = (first.key, second.key)
        for i in range(len(words)):
            for end in range(i + 2, min(i + LONGEST_INITIALS, len(words)) + 1):
                forms.initials["".join(term.folded[:1] for term in words[i:end])] = tuple(t.key for t in words[i:end])
    return forms


def equivalents(ours: Forms, theirs: Forms) -> set[tuple[str, str]]:
    """Pairs of our key and theirs that stand for the same."""
    same = {(key, key) for key in ours.terms.keys() & theirs.terms.keys()}
    return same | set(_shortened(ours, theirs)) | {(our, their) for their, our in _shortened(theirs, ours)}


def _shortened(short: Forms, long: Forms) -> Iterator[tuple[str, str]]:
    for key, term in short.terms.items():
        if not term.is_word:
            continue
        text, same = term.folded, long.joined.get(key, ())
        if not same and text in long.initials and (term.text.isupper() or not frequency(text)):
            same = long.initials[text]
        if not same and len(text) >= SHORTEST_CLIPPING and frequency(text) < RARE:
            fuller = (each for each in long.terms.values() if each.is_word and each.folded.startswith(text))
            same = tuple(each.key for each in fuller if len(each.folded) >= len(text) + 3)
        yield from ((key, other) for other in same)
