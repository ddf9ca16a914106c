"""Periods as people write them, read against the agent's today."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date

from kb.sql_templates.filling import Period
from kb.sql_templates.reading.dates import DAY, MONTHS, SO_FAR, TO, Clock, Mention, atoms_in

# The open ends of "before March" and "after March": dates that every engine can hold.
DAWN, DUSK = date(1000, 1, 1), date(9999, 1, 1)
ALL_TIME = Period(start=DAWN, end=DUSK)


def find_periods(
    text: str, today: date, fiscal_start: int | None = None, *, day_first: bool | None = None
) -> list[Mention]:
    """In the order written. Weeks start on Monday, and a range includes its last day or month."""
    text = re.sub("[‐‑‒–—−]", "-", re.sub(r"\s", " ", text)).replace("’", "'")
    clock = Clock(today, fiscal_start or 1, day_first)
    atoms: list[Mention] = []
    for atom in sorted(atoms_in(text, clock), key=lambda each: (each.start - each.end, each.start)):
        if all(atom.end <= other.start or other.end <= atom.start for other in atoms):
            atoms.append(atom)
    joined: list[Mention] = []
    for atom in sorted(atoms, key=lambda each: each.start):
        if joined and (whole := _range(text, joined[-1], atom)):
            joined[-1] = whole
        else:
            joined.append(atom)
    return [_open_ended(text, mention, today) for mention in _share_years(text, joined)]


def spell(period: Period) -> str:
    """With the month as a word, so that the reader sees how a date was taken."""
    first, last = period.start, period.end - DAY
    if period == ALL_TIME:
        return "all time"
    if first == DAWN:
        return f"up to {_spell_day(last)}"
    if period.end == DUSK:
        return f"from {_spell_day(first)}"
    if first == last:
        return _spell_day(first)
    if first.year != last.year:
        return f"{_spell_day(first)} to {_spell_day(last)}"
    month = "" if first.month == last.month else f" {MONTHS[first.month - 1]}"
    return f"{first.day}{month} to {_spell_day(last)}"


def _spell_day(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def _range(text: str, left: Mention, right: Mention) -> Mention | None:
    between = text[left.end : right.start].strip().lower()
    opening = re.search(r"\b(from|between) (?:the (?:start|beginning) of )?$", text[: left.start], re.IGNORECASE)
    paired = between == "and" and opening is not None and opening[1].lower() == "between"
    if not (paired or re.fullmatch(TO, between)):
        return None
    span = opening.start() if opening else left.start, right.end
    choices = []
    for first in left.choices:
        for last in right.choices:
            with suppress(ValueError):
                start, end = first.start, last.end
                if left.in_year:
                    starts = (left.in_year(last.start.year + step).start for step in (1, 0, -1))
                    start = next(each for each in starts if each <= last.start)
                elif right.in_year:
                    ends = (right.in_year(start.year + step).end for step in (0, 1, 2))
                    end = next(each for each in ends if each > start)
                if start < end:
                    choices.append(Period(start=start, end=end))
    return Mention(*span, tuple(choices))


def _share_years(text: str, mentions: list[Mention]) -> list[Mention]:
    """In "March and April 2024", the year is March's too."""
    for i in reversed(range(len(mentions) - 1)):
        left, right = mentions[i], mentions[i + 1]
        listed = re.fullmatch(r",? ?(?:and|or|&|vs\.?|versus)? ", text[left.end : right.start], re.IGNORECASE)
        if listed and left.in_year and right.choices and not right.in_year:
            with suppress(ValueError):
                mentions[i] = Mention(left.start, left.end, (left.in_year(right.choices[0].start.year),))
    return mentions


def _open_ended(text: str, mention: Mention, today: date) -> Mention:
    rules: list[tuple[str, str, Callable[[Period], tuple[date, date]]]] = [
        (r"since(?: the (?:start|beginning) of)? ", "", lambda p: (p.start, today + DAY)),
        (r"(?:on or after|starting(?: from| in| on)?) ", "", lambda p: (p.start, DUSK)),
        (
            r"(?:on or before|up to|up until|until|till)(?: and including)?(?: the end of)? ",
            "",
            lambda p: (DAWN, p.end),
        ),
        (r"(?:before|prior to|earlier than) ", "", lambda p: (DAWN, p.start)),
        (r"(?:after|later than) ", "", lambda p: (p.end, DUSK)),
        ("(?:from )?", r" (?:onwards?|(?:and|or) (?:later|after))\b", lambda p: (p.start, DUSK)),
        ("", r" (?:and|or) (?:earlier|before)\b", lambda p: (DAWN, p.end)),
        ("from ", rf" {SO_FAR}\b", lambda p: (p.start, today + DAY)),
        ("", rf",? (?:{SO_FAR}|ytd)\b", lambda p: (p.start, min(p.end, today + DAY))),
        (r"so far(?: in| for)? ", "", lambda p: (p.start, min(p.end, today + DAY))),
        (r"(?:the )?week (?:of|beginning|starting|commencing) ", "", _week_of),
    ]
    for before, after, bounds in rules:
        opening = re.search(rf"\b{before}$", text[: mention.start], re.IGNORECASE) if before else None
        start = opening.start() if opening else mention.start
        closing = re.match(after, text[mention.end :], re.IGNORECASE)
        if closing and (opening or re.fullmatch(before, "")):
            choices = tuple(Period(start=a, end=b) for a, b in map(bounds, mention.choices) if a < b)
            return replace(mention, start=start, end=mention.end + closing.end(), choices=choices, in_year=None)
    return mention


def _week_of(period: Period) -> tuple[date, date]:
    monday = period.start - DAY * period.start.weekday()
    return (monday, monday + DAY * 7) if period.end - period.start == DAY else (monday, monday)
