"""What a cell's text means: a list, a date or an audience."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from unicodedata import normalize

from dateutil import parser

from kb.curated_qa.sheets.columns import bare
from kb.curated_qa.sheets.tables import Cell, quoted

# Stands in an export for evidence that its reader may not see. No key looks like it.
RESTRICTED = "(restricted)"

_PADDING = " \t\n\r\x0b\x0c\xa0\u2007\u202f\u3000\u200b\ufeff"
_NOTHING = ("", "na", "none", "null")
_NO_DATE = (*_NOTHING, "never", "always", "ongoing", "noexpiry")
_TIME = r"(?:[T ,]+\d{1,2}:\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d)){_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{{4}}|\d\d){_TIME}")
_AUDIENCES = {
    **dict.fromkeys(["customer", "customers", "customerfacing", "fitforcustomers", "external", "public"], "customer"),
    **dict.fromkeys(["internal", "internalonly", "staff", "staffonly", "employees", ""], "internal"),
}


def tidy(text: str) -> str:
    return re.sub("\r+\n?", "\n", text).strip(_PADDING).strip()


def lines(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(tidy, text.splitlines()))))


def phrasings(text: str, *, several: bool, exact: bool = False) -> list[str]:
    """One to a line. `several` is for a column whose name promises a list, which bars may also part."""
    found = lines(text)
    if exact or not found:
        return found
    if listed := _json_list(tidy(text)):
        return listed
    if len(found) == 1:
        return lines("\n".join(re.split(r"\|" if several and "|" in text else r"(?<=[?？])\s*[;|]", found[0])))
    wrapped = found[-1].endswith("?") and all(line[0].islower() for line in found[1:]) and found[0][0].isupper()
    if wrapped and not several and not any(line.endswith("?") for line in found[:-1]):
        return [" ".join(found)]
    return lines("\n".join(re.sub(r"^[-*•]\s+", "", line) for line in found))


def names(text: str) -> list[str]:
    """One to a line, or else parted by commas, semicolons or bars."""
    return _json_list(text) or lines(text if "\n" in text else re.sub("[,;|]", "\n", text))


def loosely(name: str) -> str:
    """What the spellings of one group's name have in common."""
    return " ".join(normalize("NFKC", name).casefold().split()).rstrip(".")


def _json_list(text: str) -> list[str]:
    if text.startswith("["):
        with suppress(ValueError, RecursionError):
            if all(isinstance(each, str) for each in json.loads(text)):
                return lines("\n".join(json.loads(text)))
    return []


def is_nothing(text: str) -> bool:
    return len(text) < 5 and bare(text) in _NOTHING


def audience(text: str) -> str:
    if len(text) > 40 or bare(text) not in _AUDIENCES:
        raise ValueError(f"{quoted(text)} is no audience. Write customer or internal.")
    return _AUDIENCES[bare(text)]


def day_order(cells: Iterable[Cell]) -> bool | None:
    """Whether the day comes first, if some dates can be read only one way and they all agree."""
    found = [_YEAR_LAST.fullmatch(_digits(cell)) for cell in cells if cell.day is None]
    orders = {int(each[1]) > 12 for each in found if each and (int(each[1]) > 12) != (int(each[2]) > 12)}
    return orders.pop() if len(orders) == 1 else None


def day(cell: Cell, day_first: bool | None) -> date | None:
    text = _digits(cell)
    if cell.day or (len(text) < 12 and bare(text) in _NO_DATE):
        return cell.day
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, found.groups())
        if day_first is None and first != second and max(first, second) <= 12:
            raise ValueError(
                f"{quoted(text)} could have the day or the month first. Write it as YYYY-MM-DD, or say which comes "
                "first (on the command line, with --dates)."
            )
        if day_first is False or (day_first is None and second > 12):
            first, second = second, first
        text = f"{year + 2000 * (year < 100)}-{second}-{first}"
    with suppress(ValueError, OverflowError):
        if found := _YEAR_FIRST.fullmatch(text):
            return date(*map(int, filter(None, found.groups())))
        if re.fullmatch(r"[3-7]\d{4}(\.0+)?", text):  # a date that lost its format: days since Excel's epoch
            return date(1899, 12, 30) + timedelta(int(text[:5]))
        if len(text) < 60 and re.search("[A-Za-z]{3}", text) and re.search(r"\d{4}|^\d\d?-[A-Za-z]{3}-\d\d$", text):
            # A part that the text leaves out would differ between the two.
            one, other = (
                parser.parse(text, default=datetime(2000 + n, n, n), dayfirst=True, ignoretz=True)  # noqa: DTZ001
                for n in (1, 3)
            )
            if one == other and re.search(rf"(?<!\d)0?{one.day}(?!\d)", text):
                return one.date()
    raise ValueError(f"{quoted(cell.text)} is not a real, whole date. Write it as YYYY-MM-DD.")


def _digits(cell: Cell) -> str:
    return normalize("NFKC", tidy(cell.text)).removeprefix("'")
