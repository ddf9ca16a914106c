"""Single dates and named periods, before they are joined into ranges."""

import calendar
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from kb.language.numbers import WORDS, find_numbers
from kb.sql_templates.filling import Period

DAY = timedelta(days=1)
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_PLACES = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_SHIFTS = {"this": 0, "current": 0, "last": -1, "previous": -1, "prior": -1, "next": 1}

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:sept|{'|'.join(name[:3] for name in MONTHS)})\b\.?)"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?![\d])"
_YEAR = r"(?:19|20)\d\d(?!\d|[.,]\d{1,3}\b)"
_FISCAL = r"(?:fiscal|financial|fy)"
_SHIFT = rf"(?:the )?(?P<shift>{'|'.join(_SHIFTS)})"
_UNIT = r"(?P<unit>day|week|fortnight|month|quarter|year)"
_COUNT = rf"(?P<count>\d{{1,4}}|an?|(?:{'|'.join(WORDS)})(?:[ -](?:{'|'.join(WORDS)}))?)"
_OF_YEAR = (
    rf"(?:,?[ -]?(?:of |in )?(?:(?P<fy>{_FISCAL}(?: year)? ?)?(?P<year>{_YEAR}|(?(fy)'?|')\d\d\b)"
    rf"|{_SHIFT} (?P<fy2>{_FISCAL} )?year))?"
)
TO = r"(?:to|through to|through|thru|until|till|up to|-)(?: and including)?(?: the end of)?"
SO_FAR = r"(?:to[ -]date|so far|thus far|(?:until|till|up to|to) (?:now|today))"


@dataclass(frozen=True)
class Mention:
    """`choices` holds one period, two for a date such as 03/04, or none for a date that does not exist."""

    start: int
    end: int
    choices: tuple[Period, ...]
    # Where the words give no year: the same period in a given year.
    in_year: Callable[[int], Period] | None = None


@dataclass(frozen=True)
class Clock:
    today: date
    fiscal_start: int
    day_first: bool | None = None  # how 03/04 is read, if that is known

    def around(self, unit: str, shift: int = 0, *, fiscal: bool = False) -> Period:
        """The day, week, month, quarter, half or year that holds today, or one `shift` away from it."""
        if unit not in _MONTHS_IN:
            days = {"day": 1, "week": 7, "fortnight": 14}[unit]
            start = self.today - DAY * (self.today.weekday() if days > 1 else 0) + DAY * days * shift
            return Period(start=start, end=start + DAY * days)
        size = _MONTHS_IN[unit]
        into = (self.today.month - (self.fiscal_start if fiscal else 1)) % size
        return _months(self.today.replace(day=1) + relativedelta(months=shift * size - into), size)

    def new_year(self, year: int, *, fiscal: bool) -> date:
        """A fiscal year is named for the calendar year in which it ends."""
        return date(year - 1, self.fiscal_start, 1) if fiscal and self.fiscal_start > 1 else date(year, 1, 1)

    def year_named(self, *, fiscal: bool) -> int:
        return (self.around("year", fiscal=fiscal).end - DAY).year


def _months(start: date, count: int) -> Period:
    return Period(start=start, end=start + relativedelta(months=count))


def _days(year: int, month: int, first: int, last: int | None = None) -> Period:
    if last is not None and last < first:
        raise ValueError("The range runs backwards.")
    return Period(start=date(year, month, first), end=date(year, month, last or first) + DAY)


def atoms_in(text: str, clock: Clock) -> Iterator[Mention]:
    for pattern, read in _PATTERNS:
        for match in pattern.finditer(text):
            try:
                mention = read(match, clock)
            except (ValueError, OverflowError):
                mention = Mention(*match.span(), ())
            if mention:
                yield mention


def _groups(match: re.Match[str]) -> dict[str, str]:
    return {name: text.lower().strip() for name, text in match.groupdict().items() if text}


def _is_fiscal(match: re.Match[str]) -> bool:
    return bool(re.search(rf"\b{_FISCAL}", match[0], re.IGNORECASE))


def _full_year(digits: str) -> int:
    year = int(digits.lstrip("'"))
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _dated(match: re.Match[str], clock: Clock, in_year: Callable[[int], Period]) -> Mention:
    """Without a year, it is the latest that has begun; after "last", the latest that has ended."""
    found = _groups(match)
    this_year = clock.year_named(fiscal=_is_fiscal(match))
    if "year" in found:
        return Mention(*match.span(), (in_year(_full_year(found["year"])),))
    if "shift" in found:
        return Mention(*match.span(), (in_year(this_year + _SHIFTS[found["shift"]]),))
    if found.get("which") == "this":
        return Mention(*match.span(), (in_year(this_year),))
    for year in range(this_year, this_year - 9, -1):
        with suppress(ValueError):
            period = in_year(year)
            if (period.end if "which" in found else period.start) <= clock.today:
                return Mention(*match.span(), (period,), in_year)
    return Mention(*match.span(), ())


def _month(match: re.Match[str], clock: Clock) -> Mention | None:
    found = _groups(match)
    number = [name[:3].lower() for name in MONTHS].index(found["month"][:3]) + 1
    if match[0].lower() == "may" and re.match(r" (?:i|we|you|be|have|not)\b", match.string[match.end() :], re.I):
        return None
    if "day" in found:
        last = int(found["last"]) if "last" in found else None
        return _dated(match, clock, lambda year: _days(year, number, int(found["day"]), last))
    earlier = _is_fiscal(match) and 1 < clock.fiscal_start <= number
    return _dated(match, clock, lambda year: _months(date(year - earlier, number, 1), 1))


def _part_of_year(match: re.Match[str], clock: Clock) -> Mention | None:
    found = _groups(match)
    size = 3 if found["part"].startswith("q") else 6
    if found["place"] in ("last", "final") and not found.keys() & {"year", "shift"}:
        return None
    place = int(found["place"]) if found["place"].isdigit() else _PLACES.get(found["place"], 12 // size)
    if place * size > 12:
        return Mention(*match.span(), ())

    def in_year(year: int) -> Period:
        return _months(clock.new_year(year, fiscal=_is_fiscal(match)) + relativedelta(months=(place - 1) * size), size)

    return _dated(match, clock, in_year)


def _year(match: re.Match[str], clock: Clock) -> Mention:
    found = _groups(match)
    year = _full_year(found["year"])
    if "second" in found:
        if _full_year(found["second"]) != year + 1:
            return Mention(*match.span(), ())
        year += 1
    return Mention(*match.span(), (_months(clock.new_year(year, fiscal=_is_fiscal(match)), 12),))


def _iso(match: re.Match[str], clock: Clock) -> Mention:
    found = _groups(match)
    year, month = int(found["year"]), int(found["month"])
    period = _days(year, month, int(found["day"])) if "day" in found else _months(date(year, month, 1), 1)
    return Mention(*match.span(), (period,))


def _slashed(match: re.Match[str], clock: Clock) -> Mention:
    one, two = int(match["one"]), int(match["two"])
    choices: list[Period] = []
    for month, day in dict.fromkeys([(two, one), (one, two)]):
        if 1 <= month <= 12 and 1 <= day <= calendar.monthrange(2000, month)[1]:

            def in_year(year: int, month: int = month, day: int = day) -> Period:
                return _days(year, month, day)

            choices += _dated(match, clock, in_year).choices
    if len(choices) > 1 and clock.day_first is not None and not _breaks_order(match.string, day_first=clock.day_first):
        choices = [choices[0 if clock.day_first else 1]]
    return Mention(*match.span(), tuple(choices))


def _breaks_order(text: str, *, day_first: bool) -> bool:
    """Whoever writes 15/04 does not put the month first, whatever the agent's locale."""
    dates = re.findall(r"(?<![\d/.-])(\d\d?)(?:/|[.-](?=\d\d?[.-]\d))(\d\d?)(?!\d)", text)
    return any(int(two if day_first else one) > 12 for one, two in dates)


def _relative(match: re.Match[str], clock: Clock) -> Mention:
    found = _groups(match)
    if "ago" in found:
        shift = -_count(found["count"])
    else:
        shift = -2 if "before" in found else _SHIFTS[found.get("shift", "this")]
    return Mention(*match.span(), (clock.around(found.get("unit", "year"), shift, fiscal=_is_fiscal(match)),))


def _to_date(match: re.Match[str], clock: Clock) -> Mention:
    found = _groups(match)
    unit = found.get("unit") or {"y": "year", "q": "quarter", "m": "month", "w": "week"}[found["letter"]]
    start = clock.around(unit, fiscal=_is_fiscal(match)).start
    return Mention(*match.span(), (Period(start=start, end=clock.today + DAY),))


def _rolling(match: re.Match[str], clock: Clock) -> Mention:
    """Ends with today, unless it counts quarters or says that it wants whole months or years."""
    found = _groups(match)
    count, unit, fiscal = _count(found.get("count", "a")), found["unit"], _is_fiscal(match)
    if count < 1:
        return Mention(*match.span(), ())
    ahead = found["way"] in ("next", "coming")
    if "whole" in found or unit == "quarter":
        first, last = (1, count) if ahead else (-count, -1)
        start, end = clock.around(unit, first, fiscal=fiscal).start, clock.around(unit, last, fiscal=fiscal).end
    else:
        days = {"day": 1, "week": 7, "fortnight": 14}.get(unit, 0)
        length = relativedelta(days=days * count, months=_MONTHS_IN.get(unit, 0) * count)
        start, end = (clock.today, clock.today + length) if ahead else (clock.today - length + DAY, clock.today + DAY)
    return Mention(*match.span(), (Period(start=start, end=end),))


def _near_day(match: re.Match[str], clock: Clock) -> Mention:
    found = _groups(match)
    if "weekday" in found:
        back = (clock.today.weekday() - _WEEKDAYS.index(found["weekday"])) % 7 or 7 * ("which" in found)
    else:
        back = {"today": 0, "yesterday": 1, "tomorrow": -1}[found["name"]] + ("before" in found)
    return Mention(*match.span(), (clock.around("day", -back),))


def _count(words: str) -> int:
    return 1 if words in ("a", "an") else int(find_numbers(words)[0].value)


_LAST_DAY = r"(?P<last>[0-3]?\d)(?:st|nd|rd|th)?(?!\d)"
_PLACE = rf"(?P<place>{'|'.join(_PLACES)}|last|final)"
_PATTERNS: list[tuple[re.Pattern[str], Callable[[re.Match[str], Clock], Mention | None]]] = [
    (re.compile(rf"(?<![\w$€£¥#])(?<!\d[.,/]){pattern}(?![\w%])", re.IGNORECASE | re.ASCII), read)
    for pattern, read in [
        (rf"(?:(?P<which>last|this) |the month of )?{_MONTH}{_OF_YEAR}", _month),
        (rf"(?<!top )(?:the )?{_DAY}(?: of)?[ -]{_MONTH}{_OF_YEAR}", _month),
        (rf"{_MONTH} (?:the )?{_DAY}{_OF_YEAR}", _month),
        (rf"(?:from )?(?:the )?{_DAY} ?{TO} ?(?:the )?{_LAST_DAY}(?: of)? {_MONTH}{_OF_YEAR}", _month),
        (rf"between (?:the )?{_DAY} and (?:the )?{_LAST_DAY}(?: of)? {_MONTH}{_OF_YEAR}", _month),
        (rf"(?:from )?{_MONTH} {_DAY} ?{TO} ?{_LAST_DAY}(?! (?:{'|'.join(m[:3] for m in MONTHS)})){_OF_YEAR}", _month),
        (rf"between {_MONTH} {_DAY} and {_LAST_DAY}{_OF_YEAR}", _month),
        (rf"(?:{_FISCAL} )?(?P<part>q|h|quarter )(?P<place>[1-9]){_OF_YEAR}", _part_of_year),
        (rf"(?P<place>[1-4])(?P<part>q|h){_OF_YEAR}", _part_of_year),
        (rf"(?:{_FISCAL} ?|(?=\d{{4}}))(?P<year>{_YEAR}|\d\d)[ -]?(?P<part>q|h)(?P<place>[1-4])", _part_of_year),
        (rf"(?:the )?{_PLACE}[ -](?:{_FISCAL} )?(?P<part>quarter|half)(?: of the year)?{_OF_YEAR}", _part_of_year),
        (rf"(?:(?:the )?(?:calendar year|calendar|full year|year) |cy ?)?(?<![a-z]-)(?P<year>{_YEAR})", _year),
        (rf"{_FISCAL}(?: year)? ?'?(?P<year>{_YEAR}|\d\d)(?:[/-](?P<second>{_YEAR}|\d\d))?", _year),
        (rf"(?:the )?(?P<year>{_YEAR})(?:[/-](?P<second>{_YEAR}|\d\d))? {_FISCAL}(?: year)?", _year),
        (rf"(?P<year>{_YEAR})[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?", _iso),
        (rf"(?P<month>\d\d?)/(?P<year>{_YEAR})", _iso),
        (rf"(?P<one>\d\d?)/(?P<two>\d\d?)(?:/(?P<year>{_YEAR}|\d\d))?", _slashed),
        (rf"(?P<one>\d\d?)[.-](?P<two>\d\d?)[.-](?P<year>{_YEAR})", _slashed),
        (rf"{_SHIFT} (?:(?:(?:{_FISCAL}|calendar|full) )?{_UNIT}|fy)", _relative),
        (rf"(?:the )?{_UNIT} (?P<before>before last)", _relative),
        (rf"{_COUNT} {_UNIT}s? (?P<ago>ago)", _relative),
        (rf"(?:this |the )?(?:{_FISCAL} )?{_UNIT}[ -]{SO_FAR}", _to_date),
        (rf"since the (?:start|beginning) of the (?:{_FISCAL} )?{_UNIT}", _to_date),
        (rf"(?:{_FISCAL} |f(?=y))?(?P<letter>[yqmw])td", _to_date),
        (
            rf"(?:the )?(?P<way>last|past|previous|prior|trailing|next|coming) {_COUNT} "
            rf"(?P<whole>(?:full|whole|complete|completed|calendar|{_FISCAL}) )?{_UNIT}s?",
            _rolling,
        ),
        (rf"(?:the )?(?P<way>past|trailing) {_UNIT}", _rolling),
        (r"(?P<before>(?:the )?day before )?(?P<name>today|yesterday|tomorrow)", _near_day),
        (rf"(?:(?P<which>last)|on) (?P<weekday>{'|'.join(_WEEKDAYS)})", _near_day),
    ]
]
