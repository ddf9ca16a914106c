"""Differences that no likeness makes up for. Each guard says in plain words why an item is not the one asked for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from kb.language.english import FREQUENCIES, MONTHS, WEEKDAYS
from kb.language.text import plain, stem
from kb.language.units import MONEY, TIME
from kb.matching.accounting import Account
from kb.matching.direction import reversal
from kb.matching.poles import poles_in
from kb.matching.profile import VARIED, Profile
from kb.matching.question import Question
from kb.matching.shelf import Shelf
from kb.matching.shortlist import Listed
from kb.matching.terms import Sort, Term, negated_root, terms_of
from kb.matching.vectors import question_vectors


@dataclass(frozen=True)
class Difference:
    why: str
    vague: bool = False  # the question says less than the item, and nothing against it
    taught: bool = False  # a reviewer said so


def difference(question: Question, listed: Listed, books: Account, shelf: Shelf) -> Difference | None:
    if example := counter_example(question, listed, books):
        return Difference(f"The question is like “{example}”, which a reviewer ruled out for this item.", taught=True)
    if why := next(filter(None, (guard(question, listed.item) for guard in GUARDS)), None):
        return Difference(why)
    if why := second_thing(question, listed.item, books, shelf):
        return Difference(why)
    why = _lacking(question, listed.item)
    return Difference(why, vague=True) if why else None


def counter_example(question: Question, listed: Listed, books: Account) -> str | None:
    """A "not this question" example that is nearer than every phrasing, or that has a word which they all lack."""
    examples = listed.item.entry.not_questions
    if not examples:
        return None
    vectors = question_vectors([listed.wording, *examples])
    extra = {gap.term.key for gap in (*books.extra, *books.extra_context) if gap.size > 0.3}
    for example, likeness in zip(examples, vectors[1:] @ vectors[0], strict=True):
        shared = extra & {term.key for term in terms_of(example, listed.item.prefixes)}
        if shared or likeness > listed.meanings.max() or plain(example) == plain(question.whole):
            return example
    return None


def second_thing(question: Question, item: Profile, books: Account, shelf: Shelf) -> str | None:
    """ "The weight and the price" asks for more than an item about the weight."""
    elsewhere = {gap.term.key for gap in books.extra if gap.term.name or shelf.spread[gap.term.key]}
    terms = [term for term in question.terms if term.counts or term.key in ("and", "or", "plus")]
    if not any(term.key in ("and", "or") for term in item.forms.terms.values()):
        for before, link, after in zip(terms, terms[1:], terms[2:], strict=False):
            if not link.counts and (other := next((t for t in (before, after) if t.key in elsewhere), None)):
                return f"The question also asks about “{other.text}”, which this item does not cover."
    return None


def codes(question: Question, item: Profile) -> str | None:
    # A code of one of the agent's families counts wherever it stands. A ticket's number in a greeting does not.
    asked = [
        *_only(question.terms, Sort.CODE),
        *(t for t in _only(question.context_terms, Sort.CODE) if item.family(t)),
    ]
    for term in asked:
        if term.key not in item.keys and (item.family(term) or not item.varies(Sort.CODE, Sort.NUMBER)):
            return f"The question is about {term.text}, and this item is not."
    return None


def numbers(question: Question, item: Profile) -> str | None:
    if item.varies(Sort.NUMBER):
        return None
    held = [term for terms in item.phrasings for term in _only(terms, Sort.NUMBER)]
    for term in _only(question.terms, Sort.NUMBER):
        # Where the item gives this amount a unit, a phrasing that leaves the unit out allows no other.
        united = [other for other in held if term.unit and other.unit and _amount(other) == _amount(term)]
        if term.key not in item.keys and not any(_same(term, other) for other in united or held):
            return f"The question has {term.text}, and this item does not."
    return None


def units(question: Question, item: Profile) -> str | None:
    known = {term.unit for terms in (*item.phrasings, item.answer) for term in terms if term.unit}
    known = {unit for unit in known if unit.base not in TIME}
    for term in _only(question.terms, Sort.UNIT):
        assert term.unit is not None
        comparable = [unit for unit in known if (unit.base in MONEY) == (term.unit.base in MONEY)]
        if term.unit.base not in TIME and comparable and term.unit.base not in {unit.base for unit in comparable}:
            return f"The question asks in {term.text}, and this item is in {min(unit.name for unit in comparable)}."
    return None


def opposites(question: Question, item: Profile) -> str | None:
    for (axis, side), word in poles_in(question.terms).items():
        if (axis, side) not in item.poles and (other := item.poles.get((axis, 1 - side))):
            return f"The question says “{word}” where this item says “{other}”."
    keys = {term.key for term in question.terms}
    for term in _only(question.terms, Sort.WORD):
        if "not" in keys or term.key in item.keys:
            continue
        root = negated_root(term)
        adds_prefix = root in item.keys and root not in keys and not item.negated
        drops_prefix = term.key in item.negated_roots and item.negated_roots[term.key] not in keys
        if adds_prefix or drops_prefix:
            return f"“{term.text}” is the opposite of what this item asks."
    return None


def negation(question: Question, item: Profile) -> str | None:
    said = _only(question.terms, Sort.NEGATION)
    if said and not item.negated and not _tagged(question.terms, said[0]):
        return f"The question says “{said[0].text}”, and no phrasing of this item does."
    implied = _only(question.context_terms, Sort.NEGATION) or any(map(negated_root, _only(question.terms, Sort.WORD)))
    asked = {term.key for term in question.terms}
    # Only when the question has the very word that is negated: "offline" may well mean "without a connection".
    if not (said or implied) and all(_negates(terms, asked) for terms in item.phrasings):
        return "Every phrasing of this item is in the negative, and the question is not."
    return None


def days(question: Question, item: Profile) -> str | None:
    for names in (MONTHS, WEEKDAYS, FREQUENCIES):
        keys = {stem(name) for name in names}
        held = keys & item.keys
        other = next((term for term in question.terms if term.key in keys - held), None)
        if other and 0 < len(held) < VARIED - 1:
            return f"The question is about {other.text}, and this item is not."
    return None


def direction(question: Question, item: Profile) -> str | None:
    return reversal(question.terms, item.phrasings)


GUARDS: Sequence[Callable[[Question, Profile], str | None]] = (
    codes,
    numbers,
    units,
    opposites,
    negation,
    days,
    direction,
)


def _only(terms: Iterable[Term], sort: Sort) -> list[Term]:
    return [term for term in terms if term.sort is sort]


def _same(term: Term, other: Term) -> bool:
    """A bare number agrees with the same number with any unit: "the 20" may be "the 20 kg"."""
    if term.sort is not other.sort:
        return False
    if term.sort is Sort.CODE or (term.unit and other.unit):
        return term.key == other.key
    return _amount(term) == _amount(other)


def _amount(term: Term) -> str:
    amount = term.key.partition(" ")[0]
    if term.unit and term.unit.size != 1 and amount.replace(".", "", 1).lstrip("-").isdigit():
        return f"{(Decimal(amount) / term.unit.size).normalize():f}"
    return amount


def _lacking(question: Question, item: Profile) -> str | None:
    """The question must have all the codes and numbers of at least one phrasing."""
    said = (*question.terms, *question.context_terms)
    sorts = [Sort.CODE] if item.varies(Sort.NUMBER) else [Sort.CODE, Sort.NUMBER]
    absent = [
        [term for term in terms if term.sort in sorts and not any(_same(term, other) for other in said)]
        for terms in item.phrasings
    ]
    if not all(absent):
        return None
    return f"This item is about {min(absent, key=len)[0].text}, which the question does not name."


def _negates(terms: Sequence[Term], keys: set[str]) -> bool:
    counted = [term for term in terms if term.counts]
    return any(first.sort is Sort.NEGATION and second.key in keys for first, second in pairwise(counted))


def _tagged(terms: Sequence[Term], negation: Term) -> bool:
    """ "Is it covered or not?" negates nothing."""
    return len(terms) > 1 and terms[-1] is negation and terms[-2].key == "or"
