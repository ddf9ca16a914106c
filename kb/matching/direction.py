"""The same words, the other way round: from A to B is not from B to A."""

from collections.abc import Sequence

from kb.language.english import DETERMINERS
from kb.matching.terms import Sort, Term

FURTHEST_APART = 4  # in words

_ROLES = {"from": "from", "to": "to", "into": "to", "onto": "to"}
# Two things joined by one of these can change places.
_EITHER_WAY = frozenset({"and", "or", "with", "between", "vs", "versus"})


def reversal(asked: Sequence[Term], phrasings: Sequence[Sequence[Term]]) -> str | None:
    ours = _roles(asked)
    theirs = [_roles(terms) for terms in phrasings] if any(ours.values()) else []
    for term in asked:
        held = {roles[term.key] for roles in theirs if term.key in roles} - {""}
        if (role := ours.get(term.key)) and held and role not in held:
            return f"The question says “{role} {term.text}” where this item says “{held.pop()} {term.text}”."
    for stored in phrasings:
        if (pair := _exchanged(asked, stored)) and not any(_in_order(pair, terms) for terms in phrasings):
            return f"The question has “{pair[0].text}” and “{pair[1].text}” the other way round."
    return None


def _roles(terms: Sequence[Term]) -> dict[str, str]:
    """For each term that counts, "from" or "to" if one of those governs it."""
    roles: dict[str, str] = {}
    role = ""
    for term in terms:
        if term.counts:
            roles[term.key] = role if roles.get(term.key, role) == role else ""
        elif term.key not in DETERMINERS and term.key != "s":
            role = _ROLES.get(term.key, "")
    return roles


def _exchanged(asked: Sequence[Term], stored: Sequence[Term]) -> tuple[Term, Term] | None:
    """Two terms that have changed places around the same words: "A pays B" and "B pays A"."""
    ours, theirs = _skeleton(asked), [_bare(term) for term in _skeleton(stored)]
    keys = [_bare(term) for term in ours]
    shared = [i for i, term in enumerate(ours) if term.counts and keys[i] in theirs]
    for i, j in ((i, j) for n, i in enumerate(shared) for j in shared[n + 1 : n + 2 + FURTHEST_APART]):
        between = keys[i + 1 : j]
        if 0 < len(between) <= FURTHEST_APART and keys[i] != keys[j] and not _EITHER_WAY.intersection(between):
            turned = [keys[j], *between, keys[i]]
            if any(theirs[k : k + len(turned)] == turned for k in range(len(theirs))):
                return ours[i], ours[j]
    return None


def _in_order(pair: tuple[Term, Term], terms: Sequence[Term]) -> bool:
    keys, (first, second) = [_bare(term) for term in terms], map(_bare, pair)
    return first in keys and second in keys[keys.index(first) :]


def _skeleton(terms: Sequence[Term]) -> list[Term]:
    return [term for term in terms if term.counts or term.key not in DETERMINERS]


def _bare(term: Term) -> str:
    """In "from 5 to 10 kg" only the last number has the unit."""
    return term.text.split()[0] if term.sort is Sort.NUMBER else term.key
