"""Amounts of money and lengths of time, with whatever keeps two of them from being compared."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum

from kb.language.numbers import Number, find_numbers


class Sort(StrEnum):
    MONEY = "money"
    DURATION = "duration"
    TEXT = "text"


_CODES = "GBP|EUR|USD|AUD|NZD|CAD|SGD|CHF|JPY|INR|ZAR|CNY|SEK|NOK|DKK|HKD"
_CURRENCY = rf"(?:\b(?:US|AU|NZ|CA|HK|SG|A|C|S))?\$|[£€¥₹]|\b(?:{_CODES})\b"
# A bare dollar sign stays as it is: it could be any country's.
_CURRENCIES = {"£": "GBP", "€": "EUR", "₹": "INR", "US$": "USD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "C$": "CAD"}
_CURRENCIES |= {"pound": "GBP", "euro": "EUR", "dollar": "$"}
_SIGN = re.compile(rf"({_CURRENCY}) ?$")
_NAMED = re.compile(rf" ?({_CODES}|€(?! ?\d)|pound|euro|dollar)s?(?!\w)")
_IN_LABEL = re.compile(rf"\(({_CURRENCY})(?:\)|,| per | a |/)")
_SCALE = re.compile(r"(m|bn)\b", re.IGNORECASE)
_LENGTH = re.compile(r"\)?[ -]((?:business |working )?(?:hour|day|week|month|year))s?\b", re.IGNORECASE)
_LENGTH_IN_LABEL = re.compile(r"\((?:in )?(hour|day|week|month|year)s\)", re.IGNORECASE)
_SAME_LENGTH = {"year": (12, "month"), "week": (7, "day"), "working day": (1, "business day")}
_RANGE = re.compile(rf" ?(?:[-–—]|to|and) ?(?:{_CURRENCY})? ?| or ")
_NOTHING = re.compile(
    r"\bno (?:[\w-]+ ){0,3}?(?:fee|charge|cost)s?\b|\bfree of charge\b|(?:(?<=\bis )|(?<=\bare ))(?:free|waived)\b"
    r"|^(?:none|nil|free|waived|included)\.?$",
    re.IGNORECASE,
)
_EDGE = re.compile(r"[,;] | (?:and|or|plus|then|but|with|after|followed by) ")
_QUALIFIERS = {
    "from": r"from|(?:start|begin)\w* (?:at|from)|at least|as (?:low|little) as|more than|over|minimum(?: of)?",
    "up to": r"up to|at most|no more than|less than|under|capped at|maximum(?: \w+){0,3}",
    "about": r"about|around|approx\w*\.?|roughly|typically|usually|estimated(?: \w+){0,3}|circa|~",
}
_ADVERBS = {
    "day": "daily",
    "week": "weekly",
    "month": "monthly|pcm",
    "quarter": "quarterly",
    "year": r"annual|annually|yearly|per annum|p\.a",
}
_PERIODS = {
    unit: rf"(?:\b(?:a|per|each|every) (?:calendar )?|/ ?){unit}\b|\b(?:{words})\b" for unit, words in _ADVERBS.items()
}
_PERIODS["month"] += r"|/ ?mo\b"
# Monthly reports are not a monthly sum.
_OF_SOMETHING_ELSE = re.compile(
    r"\b(?:daily|weekly|monthly|quarterly|annual|yearly) (?=[a-z])"
    r"(?!(?:\w+(?<!s) )?(?:fee|price|cost|charge|rate|licen[cs]e|subscription|payment|plan|rent|total|at|is)s?\b)",
    re.IGNORECASE,
)
_BILLED = re.compile(r", (?:billed|paid|payable|invoiced|charged) [\w ]+")
_PER = re.compile(
    r"(?:\b(?:per|for each|for every) |/)(?!(?:calendar|day|week|month|quarter|year|annum|mo)\b)([a-z]{2,})", re.I
)
_TAXES = {
    "excluding tax": r"(?:\b(?:ex|excl?|excluding|excludes|exclusive of|plus|before)\.?|\+) ?(?:VAT|GST|tax)\b",
    "including tax": r"\b(?:inc|incl|including|includes|inclusive of)\.? (?:VAT|GST|tax)\b",
}
_CONDITION = re.compile(
    r"\b(?:if|unless|provided|subject to|depending|only (?:for|when|on)|on conditions|for the first|first year)\b", re.I
)


@dataclass(frozen=True)
class Figure:
    sort: Sort
    amount: Decimal  # in `unit`; the lower end of a range
    unit: str  # a currency, or a length of time; empty for "no fee"
    written: str
    start: int
    end: int
    qualifier: str = ""  # from, up to, about or range
    per: str = ""
    period: str = ""
    tax: str = ""
    conditional: bool = False

    @property
    def words(self) -> str:
        """For people to read. `find_figures` reads it back as the same figure."""
        qualifier = "" if self.qualifier == "range" else self.qualifier
        parts = [qualifier, self.written, self.per and f"per {self.per}", self.period and f"a {self.period}", self.tax]
        return " ".join(filter(None, parts)) + (", on conditions" if self.conditional else "")


def find_figures(text: str, label: str = "") -> list[Figure]:
    """`label` is a table cell's row and column, which may hold the currency, the period or "from"."""
    found = [*filter(None, (_figure(text, label, *ends) for ends in _numbers(text)))]
    found += [Figure(Sort.MONEY, Decimal(0), "", "no charge", *match.span()) for match in _NOTHING.finditer(text)]
    return [_qualified(figure, text, label, len(found) == 1) for figure in sorted(found, key=lambda each: each.start)]


def around(text: str, figure: Figure) -> tuple[str, str]:
    """The words of the figure's own clause, before it and after it."""
    return _EDGE.split(text[: figure.start])[-1], _EDGE.split(text[figure.end :])[0]


def _numbers(text: str) -> Iterator[tuple[Number, Number]]:
    """Each number twice, or the two ends of a range."""
    waiting = find_numbers(text)
    while waiting:
        first = waiting.pop(0)
        joint = _RANGE.fullmatch(text, first.end, waiting[0].start) if waiting else None
        ranged = joint and ("and" not in joint[0] or "between" in text[: first.start].lower())
        yield first, waiting.pop(0) if ranged else first


def _figure(text: str, label: str, first: Number, last: Number) -> Figure | None:
    start, end, amount = first.start, last.end, first.value
    # 1.200,50 and 1 200 are another country's way to write thousands, and would be misread.
    foreign = re.match(r"[.,]\d| \d{3}\b", text[end:]) or re.fullmatch(r"[1-9]\d*\.\d{3}", text[start:end])
    if foreign or re.search(r"\d $", text[:start]):
        return None
    ranged = "" if first is last else "range"
    sign = _SIGN.search(text, max(0, start - 5), start)
    beside = _LENGTH.match(text, end)
    if not sign and (length := beside or _LENGTH_IN_LABEL.search(label)):
        times, unit = _SAME_LENGTH.get(length[1].lower(), (1, length[1].lower()))
        written = f"{text[start:end]} {length[1]}{'' if last.value == 1 else 's'}"
        return Figure(Sort.DURATION, amount * times, unit, written, start, beside.end() if beside else end, ranged)
    if scale := _SCALE.match(text, end):
        end, amount = scale.end(), amount * (10**6 if scale[1].lower() == "m" else 10**9)
    named = _NAMED.match(text, end)
    currency = named or sign or _IN_LABEL.search(label)
    if not currency or text[end : end + 1] == "%":
        return None
    start, end = sign.start() if sign else start, named.end() if named else end
    written = text[start:end] if named or sign else f"{currency[1]}{' ' * currency[1].isalpha()}{text[start:end]}"
    return Figure(Sort.MONEY, amount, _CURRENCIES.get(currency[1], currency[1]), written, start, end, ranged)


def _qualified(figure: Figure, text: str, label: str, alone: bool) -> Figure:
    before, after = around(text, figure)
    figure = replace(figure, conditional=bool(_CONDITION.search(f"{text} {label}")))
    qualifier = figure.qualifier or _first(_QUALIFIERS, [before], r"(?<!\w)(?:{}):? ?(?:just |only )?$")
    if figure.sort == Sort.DURATION:
        return replace(figure, qualifier=qualifier)
    if not figure.unit:
        return figure
    qualifier = qualifier or _first(_QUALIFIERS, [label], r"(?<!\w)(?:{})(?:\)|:|$)")
    if re.search(r"\b(?:minimum|starting|base)\b", f"{before} {label}", re.I) or re.match(
        r"\+(?! ?\w)| or more", after
    ):
        qualifier = qualifier or "from"
    billed = _BILLED.match(text, figure.end + len(after))
    places = [after, _OF_SOMETHING_ELSE.sub("", before), label, billed[0] if billed else "", text if alone else ""]
    per = next(filter(None, map(_PER.search, places)), None)
    return replace(
        figure,
        qualifier=qualifier,
        per=per[1].lower() if per else "",
        period=_first(_PERIODS, places[:-1]),
        tax=_first(_TAXES, [after, text, label]),
    )


def _first(patterns: Mapping[str, str], places: list[str], frame: str = "{}") -> str:
    """The name of the pattern that matches earliest, in the first place where any does."""
    for place in places:
        found = {name: re.search(frame.format(pattern), place, re.IGNORECASE) for name, pattern in patterns.items()}
        if starts := [(match.start(), name) for name, match in found.items() if match]:
            return min(starts)[1]
    return ""
