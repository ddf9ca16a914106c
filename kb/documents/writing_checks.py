"""Whether some words of a document support a sentence that a model wrote. Plain code first, then entailment."""

import re
from decimal import Decimal

from kb.documents.keywords import terms
from kb.language.codes import find_codes
from kb.language.english import FREQUENCIES, FUNCTION_WORDS, MONTHS, NEGATIONS, ORDINALS, WEEKDAYS
from kb.language.inference import entail
from kb.language.numbers import find_numbers
from kb.language.text import fold
from kb.language.units import unit_named

ENTAILED = 0.8
# The entailment model overlooks a clause that is added to a true sentence, so few words may be new.
MOST_NEW_WORDS = 2

_WORD = re.compile(r"°?[^\W\d_]+(?:'t)?|[%$£€₹¥]")
_AFTER_NUMBER = re.compile(r"[ -]?(°?[^\W\d_]+|[%$£€₹¥])(?: ([^\W\d_]+))?")
_BEFORE_NUMBER = re.compile(r"(?P<minus>(?<![\w%)])-)?(?P<money>[$£€₹¥])? ?\Z")
# Addresses, versions, times and the like have no value to compare, only a spelling.
_VERBATIM = re.compile(r"\S*(?:\w[@/:]+\w|://|\w\.[a-z]{2}|\d\.\d+\.\d|\d,\d\d?\b)\S*|[^\x00-\x7f\W]+")
_NAME = re.compile(r"(?<=[\w,;] )[A-Z][^\W\d_]+")
_CLOSED = MONTHS - {"may"} | WEEKDAYS | FREQUENCIES | {*ORDINALS, "half", "twice", "double", "free", "always", "all"}
_LIMITS = {
    "a condition": r"if|when|whenever|unless|provided|providing|as long as|subject to|until|whichever",
    "a restriction": r"only|solely",
    "an upper limit": r"up to|at most|maximum|max|within|(?:less|fewer) than|under|below|no more than",
    "a lower limit": r"at least|minimum|(?<!no )more than|above|(?:over|from)(?= [$£€]?\d)",
    "an estimate": r"approximately|roughly|usually|typically|normally|(?:about|around)(?= [$£€]?\d)",
    "a possibility": r"may|might|can|could",
}
_LIMIT_PATTERNS = {name: re.compile(rf"\b(?:{words})\b") for name, words in _LIMITS.items()}


def objection(sentence: str, source: str, about: str) -> str | None:
    """`about` is the title and headings above `source`. They can name a subject, and support no quantity."""
    return plain_objection(sentence, source, about) or _not_entailed(sentence, source, about)


def plain_objection(sentence: str, source: str, about: str) -> str | None:
    whole = f"{about}. {source}"
    if not _codes(sentence) <= _nearest_codes(sentence, source, about):
        return "it names a code that the passage does not"
    given, headed = iter(quantities(source)), quantities(about)
    # Looking in an iterator uses it up, so numbers that have changed places fail too.
    if not all((each in headed and not each[1]) or each in given for each in quantities(sentence)):
        return "a number or its unit differs from the passage's"
    if not _exact_words(sentence) <= _exact_words(whole) or not _names(sentence) <= set(terms(whole)):
        return "it has a unit, date, name or address that the passage does not"
    if _negations(sentence) != _negations(source):
        return "it adds or drops a negation"
    if changed := sorted(_limits(sentence) ^ _limits(source)):
        return f"it adds or drops {changed[0]}"
    said = set(terms(sentence))
    # Numbers and units have been compared by what they mean, and may be spelt another way.
    figures = [sentence[each.start : each.end] for each in find_numbers(sentence)]
    new = said.difference(terms(" ".join([whole, *figures, *filter(_unit, _WORD.findall(fold(sentence)))])))
    if not said or len(new) > min(MOST_NEW_WORDS, len(said) / 2):
        return "too many of its words are not in the passage"
    return None


def has_caveat(text: str) -> bool:
    return bool(_negations(text) or _limits(text) & {"a condition", "a restriction"})


def quantities(text: str) -> list[tuple[Decimal, str]]:
    """Each number with what it measures, if a unit is beside it: 10 working days are not 10 days."""
    for code in find_codes(text):
        if not code.spaced:
            text = text[: code.start] + "x" * (code.end - code.start) + text[code.end :]
    text, found = fold(text), []
    for number in find_numbers(text):
        before = _BEFORE_NUMBER.search(text[: number.start])
        assert before is not None
        measure = [_unit(before["money"] or "")]
        if after := _AFTER_NUMBER.match(text, number.end):
            first, second = after[1], after[2] or ""
            if _unit(first):
                measure.append(_unit(first))
            elif first not in FUNCTION_WORDS and _unit(second):
                measure += [first, _unit(second)]
        negative = before["minus"] and not before[0].endswith(" ")
        found.append((-number.value if negative else number.value, " ".join(filter(None, measure))))
    return found


def _not_entailed(sentence: str, source: str, about: str) -> str | None:
    (chances,) = entail([(f"{about}. {source}", sentence)])
    return None if chances[0] >= ENTAILED else "it does not follow from the passage"


def _unit(word: str, *, after_number: bool = True) -> str:
    unit = unit_named(word, after_number=after_number and word != "a")
    return unit.name if unit else ""


def _codes(text: str) -> set[str]:
    return {code.name for code in find_codes(text)}


def _nearest_codes(sentence: str, source: str, about: str) -> set[str]:
    """A heading about the BC-200 lends its code only to words that name no other BC."""
    families = {code.prefix for code in find_codes(sentence)}
    own = find_codes(source, families)
    lent = [code for code in find_codes(about, families) if all(code.prefix != each.prefix for each in own)]
    return {code.name for code in (*own, *lent)}


def _exact_words(text: str) -> set[str]:
    text = fold(text)
    words = _WORD.findall(text)
    units = {_unit(word, after_number=False) for word in words} | {each for _, each in quantities(text)}
    verbatim = {each.strip("\"'“”().,;:!?") for each in _VERBATIM.findall(text)}
    return (units | verbatim | _CLOSED.intersection(words)) - {""}


def _names(sentence: str) -> set[str]:
    return set(terms(" ".join(_NAME.findall(sentence))))


def _negations(text: str) -> int:
    return sum(word in NEGATIONS or word.endswith("n't") for word in _WORD.findall(fold(text)))


def _limits(text: str) -> set[str]:
    text = fold(text).replace("can't", "cannot").replace("can not", "cannot")
    return {name for name, pattern in _LIMIT_PATTERNS.items() if pattern.search(text)}
