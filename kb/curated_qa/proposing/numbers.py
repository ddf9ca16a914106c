"""Numbers that an answer states and its passage does not."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

from kb.curated_qa.content import QAContent
from kb.language.codes import find_codes
from kb.language.numbers import find_numbers

_STEP = re.compile(r"^[ \t]*\d{1,2}[.)](?=[ \t])", re.MULTILINE)
_MINUS = re.compile(r"(?<![\w%)])[-−][$£€]?\Z")
# Before digits these look like the letters of a code, but name a currency.
_CURRENCY = re.compile(r"\b(?:AUD|CAD|CHF|EUR|GBP|INR|JPY|NZD|SGD|USD|ZAR)(?= ?\d)")
_PRONOUN = re.compile(r"\b(?:no|any|every|the|this|that|which|each|new|old|another)[ -]one\b|\bone another", re.I)
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")


def unsupported(content: QAContent) -> list[str]:
    """As the answer writes them. "Ten" is 10 and 6,000 is 6000; a code such as BC-200 counts as a whole.

    It compares values, and not what they measure. With no evidence there is nothing to compare with.
    """
    if content.evidence is None:
        return []
    quote = content.evidence.quote
    supported = {value for _, value, _ in _figures(quote)}
    # "BC 200" in the passage supports both the code and the number.
    supported |= {code.name for code in find_codes(quote, {code.prefix for code in find_codes(content.answer)})}
    stated = sorted(_figures(_PRONOUN.sub(" ", _STEP.sub(" ", content.answer))), key=lambda figure: figure[0])
    return list(dict.fromkeys(written for _, value, written in stated if value not in supported))


def _figures(text: str) -> Iterator[tuple[int, Decimal | str, str]]:
    """Each with its place, its value, and how it is written."""
    text = _CURRENCY.sub("   ", "".join(str(unicodedata.decimal(each, each)) for each in text))
    rest = list(text)
    for code in find_codes(text):
        if not code.spaced:
            yield code.start, code.name, text[code.start : code.end]
            rest[code.start : code.end] = "x" * (code.end - code.start)
    for number in find_numbers("".join(rest)):
        whole = _DIGITS.match(text, number.start)
        if whole and whole.end() > number.end:
            continue  # such as 2.4.1 or 9,6, which is compared as it is written
        sign = _MINUS.search(text, max(0, number.start - 2), number.start)
        start = sign.start() if sign else number.start
        yield start, -number.value if sign else number.value, text[start : number.end]
        rest[number.start : number.end] = " " * (number.end - number.start)
    for match in _DIGITS.finditer("".join(rest)):
        yield match.start(), match[0], match[0]
