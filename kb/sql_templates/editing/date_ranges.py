"""Conditions on dates that a period can stand for."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from sqlglot import exp

from kb.sql_templates.editing.clauses import called, compared
from kb.sql_templates.fields import Resolution

DAY = timedelta(days=1)
MONTHS_IN = {"year": 12, "quarter": 3, "month": 1}
FORMATS = {
    **dict.fromkeys(("%Y", "YYYY", "yyyy"), "year"),
    **dict.fromkeys(("%m", "MM", "mm"), "month"),
    **dict.fromkeys(("%Y-%m", "YYYY-MM", "yyyy-mm"), "year-month"),
}
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T](?:(00:00(?::00(?:\.0+)?)?)|(23:59:59(?:\.9+)?)))?")


@dataclass(frozen=True)
class Range:
    """One condition or two. Of two, the first gives way to the period's start and the second to its end."""

    subject: exp.Expr
    tests: tuple[exp.Expr, ...]
    start: date | None
    end: date | None  # exclusive
    # Whether a bound was a day's first moment and is now the whole day, which differs where there is a time of day.
    whole_days: bool = False


def ranges_in(tests: list[exp.Expr], found: Resolution) -> Iterator[Range]:
    """Takes conditions that are joined by AND."""
    pieces: dict[Hashable, list[Range]] = defaultdict(list)
    months: dict[Hashable, list[tuple[exp.Expr, int]]] = defaultdict(list)
    for test in tests:
        try:
            piece = _bounded(test) or _calendar(test)
        except (ValueError, OverflowError):  # no such day
            continue
        if piece and not found.describe(piece.subject).aggregates:
            pieces[found.describe(piece.subject).meaning].append(piece)
        elif named := _month_number(test):
            months[found.describe(named[0]).meaning].append((test, named[1]))
    for meaning, alike in pieces.items():
        first, last = min(alike, key=lambda each: each.start is None), max(alike, key=lambda each: each.start is None)
        if len(alike) == 2 and first.end is None and last.start is None and first.start and last.end:
            if first.start < last.end:
                widened = first.whole_days or last.whole_days
                yield Range(first.subject, first.tests + last.tests, first.start, last.end, widened)
        elif len(alike) == 1 and len(months[meaning]) == 1 and first.start and _is_a_year(first):
            test, month = months[meaning][0]
            start = first.start.replace(month=month)
            yield Range(first.subject, (*first.tests, test), start, start + relativedelta(months=1))
        elif len(alike) == 1 and not months[meaning]:
            yield first


def is_about_dates(subject: exp.Expr, fixed: exp.Expr) -> bool:
    """Such a literal is a period or nothing: a month's number is no threshold, and a day is no value to name."""
    return _part(subject) is not None or any(
        re.match(r"\d{4}-\d\d-\d\d", each.name) for each in fixed.find_all(exp.Literal)
    )


def _month_number(test: exp.Expr) -> tuple[exp.Expr, int] | None:
    if not (sides := compared(test)) or sides[1] is not exp.EQ or not (part := _part(sides[0])):
        return None
    number = sides[2].name if isinstance(sides[2], exp.Literal) else ""
    return (part[1], int(number)) if part[0] == "month" and re.fullmatch(r"0?[1-9]|1[0-2]", number) else None


def _is_a_year(piece: Range) -> bool:
    return (
        piece.start is not None
        and piece.end == piece.start + relativedelta(years=1)
        and f"{piece.start:%m%d}" == "0101"
    )


def _bounded(test: exp.Expr) -> Range | None:
    if isinstance(test, exp.Between):
        subject = test.this
        start, end = _edge(test.args["low"], after=False), _edge(test.args["high"], after=True)
        if start and end and start[0] < end[0] and _is_a_moment(subject):
            return Range(subject, (test,), start[0], end[0], end[1])
        return None
    if not (sides := compared(test)) or not _is_a_moment(sides[0]):
        return None
    subject, operator, fixed = sides
    if not (edge := _edge(fixed, after=operator in (exp.GT, exp.LTE))):
        return None
    if operator is exp.EQ:
        return Range(subject, (test,), edge[0], edge[0] + DAY, whole_days=True)
    opens = operator in (exp.GT, exp.GTE)
    return Range(subject, (test,), edge[0] if opens else None, None if opens else edge[0], edge[1])


def _is_a_moment(node: exp.Expr) -> bool:
    if called(node) == "date" and len(node.expressions) == 1:
        node = node.expressions[0]
    return isinstance(node.this if isinstance(node, exp.Cast) else node, exp.Column)


def _edge(node: exp.Expr, *, after: bool) -> tuple[date, bool] | None:
    """The midnight at or after a literal, and whether that takes in more of its day. Other times of day have none."""
    if isinstance(node, exp.Cast):
        node = node.this
    elif called(node) == "date" and len(node.expressions) == 1:
        node = node.expressions[0]
    moment = _MOMENT.fullmatch(node.name) if node.is_string else None
    if not moment or (moment[3] and not after):
        return None
    day = date.fromisoformat(moment[1])
    return (day + DAY, not moment[3]) if after else (day, False)


def _calendar(test: exp.Expr) -> Range | None:
    if isinstance(test, exp.Between):
        low, high = (_named(test.this, test.args[side]) for side in ("low", "high"))
        return Range(low[0], (test,), low[1], high[2]) if low and high and low[1] < high[2] else None
    if not (sides := compared(test)) or not (named := _named(sides[0], sides[2])):
        return None
    column, start, end = named
    bounds: dict[type[exp.Expr], tuple[date | None, date | None]] = {
        exp.EQ: (start, end),
        exp.GTE: (start, None),
        exp.GT: (end, None),
        exp.LT: (None, start),
        exp.LTE: (None, end),
    }
    return Range(column, (test,), *bounds[sides[1]])


def _named(subject: exp.Expr, fixed: exp.Expr) -> tuple[exp.Expr, date, date] | None:
    """The column, and the year, quarter or month that a literal names when it is compared with this part of it."""
    if not (part := _part(subject)):
        return None
    unit, column = part
    text = fixed.name if isinstance(fixed, exp.Literal) else ""
    if unit == "year" and re.fullmatch(r"\d{4}", text):
        start, months = date(int(text), 1, 1), 12
    elif unit == "year-month" and re.fullmatch(r"\d{4}-\d\d", text):
        start, months = date.fromisoformat(f"{text}-01"), 1
    elif unit.startswith("start of ") and (edge := _edge(fixed, after=False)):
        start, months = edge[0], MONTHS_IN.get(unit.removeprefix("start of "), 0)
        if not months or start.day != 1 or (start.month - 1) % months:
            return None
    else:
        return None
    return column, start, start + relativedelta(months=months)


def _part(node: exp.Expr) -> tuple[str, exp.Expr] | None:
    """Which part of which column an expression takes. The part is "" where it is none that a period could stand for."""
    node = node.this if isinstance(node, exp.Cast) else node
    name, arguments = called(node), node.expressions
    if isinstance(node, exp.Extract):
        unit, column = node.this.name.lower(), node.expression
    elif name in ("year", "quarter", "month", "week", "day", "dayofweek", "weekday", "hour") and arguments:
        unit, column = name, arguments[0]
    elif name in ("date_part", "date_trunc") and len(arguments) > 1:
        unit, column = ("start of " if name == "date_trunc" else "") + arguments[0].name.lower(), arguments[1]
    elif name == "strftime" and len(arguments) > 1:
        unit, column = FORMATS.get(arguments[0].name, ""), arguments[1]
    elif name in ("to_char", "date_format") and len(arguments) > 1:
        unit, column = FORMATS.get(arguments[1].name, ""), arguments[0]
    else:
        return None
    # A third argument shifts the date, or says that it is kept as a number.
    return unit if isinstance(column, exp.Column) and len(arguments) <= 2 else "", column
