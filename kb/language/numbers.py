"""Numbers as people write them: 1,250, 12.50, 5k, twenty-five, a dozen, two hundred and ten."""

import re
from dataclasses import dataclass
from decimal import Decimal

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORDS = {word: i for i, word in enumerate(_SMALL.split())} | {word: 10 * i for i, word in enumerate(_TENS.split(), 2)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9}

_ONES = "|".join(_SMALL.split()[1:10])
_UNDER_HUNDRED = rf"(?:(?:{'|'.join(_TENS.split())})(?:[ -](?:{_ONES}))?|{'|'.join(_SMALL.split())})\b"
_SCALE = r"(?:[ -](?:dozen|hundred|thousand|million|billion)\b)"
_DIGITS = r"(?<![.,])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\d.])\.\d+"
_NUMBER = re.compile(
    rf"(?<!\w)(?:(?P<digits>{_DIGITS})(?P<scale>k\b|{_SCALE})?"
    rf"|(?:a(?={_SCALE})|{_UNDER_HUNDRED})(?:{_SCALE}+(?:(?: and)? {_UNDER_HUNDRED})?)*)",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Number:
    value: Decimal
    start: int
    end: int


def find_numbers(text: str) -> list[Number]:
    """Digits that follow a letter, as in BC200, are part of a code and not a number. Signs are left to the caller."""
    return [Number(_value(match), *match.span()) for match in _NUMBER.finditer(text)]


def _value(match: re.Match[str]) -> Decimal:
    if match["digits"]:
        return Decimal(match["digits"].replace(",", "")) * SCALES.get((match["scale"] or "").strip(" -").lower(), 1)
    total = group = 0
    for word in re.split("[ -]", match[0].lower()):
        if word not in SCALES:
            group += 1 if word == "a" else WORDS.get(word, 0)
        elif SCALES[word] < 1000:
            group *= SCALES[word]
        else:
            total, group = total + group * SCALES[word], 0
    return Decimal(total + group)
