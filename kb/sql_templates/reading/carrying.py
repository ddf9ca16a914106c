"""What a follow-up takes from the question before it: a period to count from, and values for another template."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from dateutil.relativedelta import relativedelta

from kb.sql_templates.filling import Filling, Origin, Period, Value
from kb.sql_templates.reading.dates import DAY
from kb.sql_templates.reading.periods import DAWN, DUSK
from kb.sql_templates.reading.reader import Reader
from kb.sql_templates.reading.sheet import Role, Sheet
from kb.sql_templates.reading.verbs import read_with_verbs
from kb.sql_templates.template import ParameterType

_STEPS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}
_UNIT = "|".join(_STEPS)
_SAME = rf"(?:that(?: same)?|(?:the )?same) (?P<same>{_UNIT}|period|time)"
_SHIFTED = (
    rf"(?:{_SAME},? (?:of |in )?)?(?:(?P<article>the|a|one) )?(?P<unit>{_UNIT}) "
    r"(?P<way>before|earlier|prior|after|later)(?: to)?(?: (?:that|then))?(?=\s*(?:[?.!,]|$|for\b|in\b|at\b|by\b))"
)
_LEAD = r"\b(?:(?:in|for|during|over) )?"
_SHIFT = re.compile(_LEAD + _SHIFTED, re.IGNORECASE)
_THEN = re.compile(rf"{_LEAD}{_SAME}\b(?P<ago>,? (?:of |in )?(?:last|the previous) year)?", re.IGNORECASE)


@dataclass(frozen=True)
class Earlier:
    """The question before, which another template answered."""

    filling: Filling
    columns: Mapping[str, str | None]  # of its parameters


def read_after(reader: Reader, previous: Filling, message: str) -> Sheet:
    """Reads a message in which "the year before that" or "the same period" counts from the previous period."""
    periods = [value.period for value in previous.values if value.period]
    names = reader.vocabulary.parameters(ParameterType.PERIOD)
    found = _SHIFT.search(message) or _THEN.search(message)
    if found is None or len(periods) != 1 or len(names) != 1:
        return read_with_verbs(reader, message)
    sheet = read_with_verbs(reader, message[: found.start()] + message[found.end() :])
    if Role.PERIOD in sheet.roles.values():
        return reader.read(message)
    if period := _counted_from(periods[0], found, reader.setting.today):
        sheet.values[names[0]] = Value(name=names[0], origin=Origin.CONVERSATION, words=(found[0],), period=period)
    else:
        sheet.doubts[names[0]] = f"Which period do you mean by “{found[0]}”? Please name it."
    return sheet


def _counted_from(period: Period, found: re.Match[str], today: date) -> Period | None:
    """None where there are two readings: after March, "the year before" may be a month or a year."""
    said = {name: text.lower() for name, text in found.groupdict().items() if text}
    if period.start == DAWN or period.end == DUSK:
        return None
    if said.get("same") in _STEPS and period.start + _STEPS[said["same"]] != period.end:
        return None
    if "ago" in said:
        if "last" in said["ago"] and (period.end - DAY).year != today.year:
            return None
        step = -_STEPS["year"]
    elif "unit" in said:
        step = _STEPS[said["unit"]]
        if period.start + step != period.end and "same" not in said and said.get("article", "the") == "the":
            return None
        step = step if said["way"] in ("after", "later") else -step
    else:
        return period
    start, end = period.start + step, period.end + step
    return Period(start=start, end=end) if start < end else None


def carry(reader: Reader, sheet: Sheet, earlier: Earlier) -> list[str]:
    """Gives the sheet the earlier values that it does not mention. Returns those that its template cannot take."""
    vocabulary = reader.vocabulary
    changes_subject = any(value.texts for value in sheet.values.values())
    lost: list[str] = []
    for value in earlier.filling.values:
        if value.origin == Origin.DEFAULT or value.number is not None:
            continue
        names = vocabulary.parameters(ParameterType.PERIOD) if value.period else _takers(reader, value, earlier)
        if len(names) != 1:
            lost += [] if changes_subject else value.texts
        elif names[0] in sheet.pointed or names[0] not in {*sheet.values, *sheet.doubts, *sheet.cleared}:
            if len(value.texts) > 1 and not vocabulary.shape.parameters[names[0]].several:
                lost += value.texts
                continue
            sheet.doubts.pop(names[0], None)
            sheet.values[names[0]] = value.model_copy(update={"name": names[0], "origin": Origin.CONVERSATION})
    if any(value.texts for value in sheet.values.values()):
        sheet.objections = [objection for objection in sheet.objections if objection.key[0] != "pronoun"]
    return lost


def _takers(reader: Reader, value: Value, earlier: Earlier) -> list[str]:
    holders = [name for name, names in reader.setting.names.items() if names.values.issuperset(value.texts)]
    same = [name for name in holders if reader.template.parameters[name].column == earlier.columns.get(value.name)]
    return same or [name for name in holders if name == value.name]
