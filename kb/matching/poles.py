"""Which side of an opposition, such as before and after, a question takes."""

from collections.abc import Sequence
from functools import lru_cache

from kb.language.english import OPPOSITES
from kb.language.text import stem
from kb.matching.terms import Sort, Term

Pole = tuple[int, int]  # an axis of OPPOSITES, and its side

FURTHEST_PARTICLE = 6  # in words


def poles_in(terms: Sequence[Term]) -> dict[Pole, str]:
    """Each with the words that take it."""
    words = [stem(term.folded) for term in terms]
    poles = {}
    for i, term in enumerate(terms):
        # "Over 18" takes a side. "Over the phone" does not.
        compares = words[i] not in ("over", "under") or any(each.sort is Sort.NUMBER for each in terms[i + 1 : i + 2])
        if compares and (pole := _axes().get((words[i],))):
            poles[pole] = term.text
        for j in range(i + 1, min(i + 1 + FURTHEST_PARTICLE, len(terms))):
            # The particle follows its verb, or ends the clause: "turn on the light", "turn the light on".
            pole = _axes().get((words[i], words[j]))
            if pole and (j == i + 1 or words[j] in ("off", "out") or not any(each.counts for each in terms[j + 1 :])):
                poles[pole] = f"{term.text} {terms[j].text}"
                break
    return poles


@lru_cache(maxsize=1)
def _axes() -> dict[tuple[str, ...], Pole]:
    return {
        tuple(map(stem, phrase.split("_"))): (axis, side)
        for axis, poles in enumerate(OPPOSITES)
        for side, phrases in enumerate(poles)
        for phrase in phrases
    }
