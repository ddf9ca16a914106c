"""A question as the terms that carry its meaning: words, codes, quantities and units."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from functools import cached_property, lru_cache

from kb.language.codes import find_codes
from kb.language.english import COURTESIES, FUNCTION_WORDS, NEGATIONS, ORDINALS, REQUESTS
from kb.language.numbers import find_numbers
from kb.language.spelling import is_word
from kb.language.text import fold, stem
from kb.language.units import MONEY, Unit, unit_named

# Marks inside a word keep scripts such as Devanagari and Thai whole.
_TOKEN = re.compile(r"°[cf]\b|[%$€£₹¥]|(?:kilowatt|megawatt|watt|amp)[ -]hours?\b|(?:[^\W\d_]|[\u0900-\u0e7f])+", re.I)
_CONTRACTED = re.compile(r"\b(?:(ca|wo|do|does|did|is|are|was|were|has|have|had|could|should|would)n['’]?t)\b", re.I)
_BRITISH = [
    (re.compile(a), b)
    for a, b in [
        (r"(?<=..[^aeiou])our", "or"),
        (r"(?<=...)([iy])s(?=e|ation|ing)", r"\1z"),
        (r"(?<=..[bt])re(?=s?$)", "er"),
    ]
]
_IDLE = FUNCTION_WORDS | COURTESIES | {"need", "want", "tell", "get", "like", "im", "ive"}
# "List the fees" is a way of asking. "List price" is not.
_OBJECTS = (" me ", " us ", " the ", " all ")


class Sort(Enum):
    WORD = "word"
    IDLE = "idle"  # grammar and politeness
    NEGATION = "negation"
    CODE = "code"
    NUMBER = "number"
    UNIT = "unit"


@dataclass(frozen=True)
class Term:
    sort: Sort
    key: str  # the same for every way of writing it
    text: str
    start: int
    name: bool = False  # written with a capital, and not for starting a sentence
    unit: Unit | None = None

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @property
    def is_word(self) -> bool:
        return self.sort in (Sort.WORD, Sort.UNIT)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def counts(self) -> bool:
        return self.sort is not Sort.IDLE

    @property
    def exact(self) -> bool:
        """Whether nothing but the very same will do."""
        return self.sort in (Sort.CODE, Sort.NUMBER)


@lru_cache(maxsize=100_000)
def terms_of(text: str, prefixes: frozenset[str]) -> tuple[Term, ...]:
    """In order. `prefixes` are those of the agent's codes: "bc 200" is a code only where there is a BC-something."""
    # A section of a law is written both ways: 12(b) and 12b.
    text = re.sub(r"(?<=\d)\(([a-z])\)", r"\1  ", text)
    terms, rest = [], text
    for code in find_codes(text, prefixes):
        # "ISO 9001" is a word and a number, and so is "ISO9001" where the agent has no code of that family.
        if code.prefix in prefixes or not (
            code.spaced or text[code.start + len(code.prefix) : code.end].replace(".", "").isdigit()
        ):
            terms.append(Term(Sort.CODE, code.name, text[code.start : code.end], code.start))
            rest = _blank(rest, code.start, code.end)
    digits_apart = re.sub(r"[^\W\d]", lambda m: m[0] if not rest[m.end() : m.end() + 1].isdigit() else " ", rest)
    for start, end, value in _numbers(digits_apart):
        terms.append(Term(Sort.NUMBER, value, text[start:end], start))
        rest = _blank(rest, start, end)
    for match in _CONTRACTED.finditer(rest):
        terms.append(Term(Sort.NEGATION, "not", match[0], match.start()))
        rest = _blank(rest, *match.span())
    terms += [_word(match, text) for match in _TOKEN.finditer(rest)]
    return tuple(map(_shared, _with_units(sorted(terms, key=lambda term: term.start))))


@lru_cache(maxsize=100_000)
def _shared(term: Term) -> Term:
    """An equal term that is already in memory, since a large agent repeats few words many times."""
    return term


@lru_cache(maxsize=100_000)
def word_key(word: str) -> str:
    for british, american in _BRITISH:
        word = british.sub(american, word)
    return stem(word)


def negated_root(term: Term) -> str | None:
    """The key of "open", for "unopened"."""
    word = term.folded
    for prefix in ("un", "non", "in", "dis", "de"):
        root = word.removeprefix(prefix)
        if root != word and len(root) > 3 and is_word(root):
            return word_key(root)
    return None


def _numbers(text: str) -> Iterator[tuple[int, int, str]]:
    # A version, a time or a date is one figure, and no arithmetic applies to it.
    for match in re.finditer(r"\d+(?:\.\d+){2,}|\d+(?:[:/]\d+)+", text):
        yield *match.span(), match[0]
        text = _blank(text, *match.span())
    for number in find_numbers(text):
        negative = re.search(r"(?:(?:^|[\s(])[-−]|\bminus )$", text[max(0, number.start - 7) : number.start])
        yield number.start, number.end, _plain(-number.value if negative else number.value)
        text = _blank(text, number.start, number.end)
    for match in re.finditer(r"\d+", text):
        yield *match.span(), _plain(Decimal(match[0]))


def _word(match: re.Match[str], text: str) -> Term:
    word = fold(match[0])
    before = text[max(0, match.start() - 4) : match.start()]
    opens = not text[: match.start()].strip() or before.rstrip(" \"'“(").endswith((".", "?", "!", ":"))
    name = not text.isupper() and any(map(str.isupper, match[0][opens:]))
    if len(word) == 1 and name and word != "i" and word.isascii() and before.endswith((" ", "-")):
        return Term(Sort.CODE, word, match[0], match.start())  # Plan A is not Plan B
    if word in NEGATIONS and not (word == "no" and text[match.end() : match.end() + 1] == "."):
        return Term(Sort.NEGATION, "not", match[0], match.start())
    if (word in _IDLE or (opens and word in REQUESTS and text[match.end() :].lower().startswith(_OBJECTS))) and not (
        name and match[0].isupper() and len(word) > 1
    ):
        return Term(Sort.IDLE, word, match[0], match.start())
    return Term(Sort.WORD, word_key(word), match[0], match.start(), name)


def _with_units(terms: list[Term]) -> Iterator[Term]:
    """Joins a number to its unit, in base units, so that "two years" is "24 months"."""
    used: set[int] = set()
    for i, term in enumerate(terms):
        if i in used:
            continue
        after = terms[i + 1] if i + 1 < len(terms) and terms[i + 1].start <= term.end + 1 else None
        unit = _unit(term, after_number=False)
        if term.sort is Sort.NUMBER and after and (its := _unit(after, after_number=True)):
            used.add(i + 1)
            yield _quantity(term, its, term.start, f"{term.text}{' ' * (after.start - term.end)}{after.text}")
        elif unit and unit.base in MONEY and not term.text.isalpha() and after and after.sort is Sort.NUMBER:
            used.add(i + 1)
            yield _quantity(after, unit, term.start, f"{term.text}{' ' * (after.start - term.end)}{after.text}")
        elif (
            term.sort is Sort.NUMBER
            and after
            and after.start == term.end
            and after.folded in ("st", "nd", "rd", "th", "x")
        ):
            used.add(i + 1)
            yield _counted(term, after, terms[:i])
        elif unit:
            yield Term(Sort.UNIT, unit.name, term.text, term.start, unit=unit)
        else:
            yield _lone(term, terms[:i])


def _counted(number: Term, suffix: Term, before: list[Term]) -> Term:
    """ "3rd" is the word "third", and "3x" is 3."""
    text = number.text + suffix.text
    if suffix.folded != "x" and number.key.isdigit() and 0 < int(number.key) <= len(ORDINALS):
        return Term(Sort.WORD, word_key(ORDINALS[int(number.key) - 1]), text, number.start)
    return _lone(Term(Sort.NUMBER, number.key, text, number.start), before)


def _lone(term: Term, before: list[Term]) -> Term:
    """ "One" and "1x" say no more than "a" does. "Tier 1" does."""
    labels = bool(before) and before[-1].sort is Sort.WORD and term.text == "1"
    if term.sort is Sort.NUMBER and term.key == "1" and not labels:
        return Term(Sort.IDLE, "a", term.text, term.start)
    return term


def _unit(term: Term, *, after_number: bool) -> Unit | None:
    if (term.exact and len(term.text) > 1) or term.text == "a":
        return None
    return unit_named(term.folded.replace(" ", "-"), after_number=after_number)


def _quantity(number: Term, unit: Unit, start: int, text: str) -> Term:
    arithmetic = re.fullmatch(r"-?\d+(?:\.\d+)?", number.key)
    amount = _plain(Decimal(number.key) * unit.size) if arithmetic else number.key
    return Term(Sort.NUMBER, f"{amount} {unit.base}", text, start, unit=unit)


def _plain(value: Decimal) -> str:
    digits = f"{value:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def _blank(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]
