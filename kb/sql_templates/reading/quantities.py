"""Gives the numbers of a text to a template's parameters, where the comparison agrees with the SQL's."""

import re
from dataclasses import dataclass
from decimal import Decimal

from kb.language.numbers import find_numbers
from kb.sql_templates.filling import Origin, Value
from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.sheet import Role, Sheet
from kb.sql_templates.reading.wording import bounds
from kb.sql_templates.reading.words import root
from kb.sql_templates.template import ParameterType

_SIGN = re.compile(r"(?:(?<![\w-])[-−]|\b(?:minus|negative) )[$€£¥]?$", re.IGNORECASE)


@dataclass(frozen=True)
class Quantity:
    value: Decimal
    start: int
    end: int


def find_quantities(text: str) -> list[Quantity]:
    """With their signs. Digits that run into letters, as in 3rd or 5kg, are left to be accounted for as words."""
    found = []
    for number in find_numbers(text):
        if not text[number.end : number.end + 1].isalnum():
            sign = _SIGN.search(text[: number.start])
            value, start = (-number.value, sign.start()) if sign else (number.value, number.start)
            found.append(Quantity(value, start, number.end))
    return found


def take_numbers(sheet: Sheet) -> None:
    low_end = False
    for quantity in find_quantities(sheet.text):
        places = sheet.within(quantity.start, quantity.end)
        if not sheet.free(places):
            continue
        operator, comparison = _comparison(sheet, places)
        if low_end and sheet.at(places.start - 1) == "and":
            operator = "<="
        if low_end := sheet.at(places.start - 1) == "between":
            operator, comparison = ">=", [places.start - 1]
        ranks = sheet.at(places.start - 1) in lexicon.HIGH | lexicon.LOW | {"number", "which", "first"}
        if sheet.at(places.start) == "one" and len(places) == 1 and not (operator or ranks):
            continue
        sheet.claim([*places, *comparison], Role.NUMBER)
        name = _compared(sheet, operator, places) if operator else _bare(sheet, places)
        if name is None:
            sheet.object_to(sorted([*comparison, *places]), "number", f"{operator} {quantity.value}")
            continue
        use = sheet.vocabulary.shape.parameters[name]
        if not use.in_limit:
            everything = sorted([*comparison, *places])
            sheet.thresholds[name] = range(everything[0], everything[-1] + 1)
            if operator != use.operator and (operator or use.operator in lexicon.COMPARISONS.keys() - {"="}):
                sheet.object_to(everything, "comparison", f"{name} {operator}")
        elif sheet.at(places.start - 1) in ("number", "first"):
            if quantity.value == 1 or sheet.at(places.start - 1) == "first":
                sheet.claim([places.start - 1], Role.NUMBER)
            else:
                sheet.object_to([places.start - 1, *places], "position")
        _set(sheet, name, quantity)


def _set(sheet: Sheet, name: str, quantity: Quantity) -> None:
    typed = sheet.text[quantity.start : quantity.end]
    parameter = sheet.vocabulary.template.parameters[name]
    if parameter.admits(quantity.value):
        sheet.values[name] = Value(name=name, origin=Origin.QUESTION, words=(typed,), number=quantity.value)
    else:
        sheet.doubts[name] = f"I cannot use {typed} here. Please give {bounds(parameter)}."


def _comparison(sheet: Sheet, places: range) -> tuple[str, list[int]]:
    for operator, (before, after) in lexicon.COMPARISONS.items():
        for found in sheet.phrases(before):
            if found.stop == places.start and sheet.free(found):
                return operator, list(found)
        # A unit may stand between: "20 kg or more".
        for found in sheet.phrases(after) if after else ():
            ends = not sheet.at(found.stop).isdigit() and sheet.at(found.stop) != "than"
            if 0 <= found.start - places.stop <= 1 and sheet.free(found) and ends:
                return operator, list(found)
    if sheet.at(places.start - 1) == "than" and (word := sheet.at(places.start - 2)) in lexicon.SCALED:
        operator, scales = lexicon.SCALED[word]
        known = any(sheet.vocabulary.phrases.get((root(scale),)) for scale in scales.split())
        return operator, [places.start - 2, places.start - 1] if known else [places.start - 1]
    return "", []


def _open(sheet: Sheet) -> list[str]:
    names = sheet.vocabulary.parameters(ParameterType.INTEGER, ParameterType.NUMBER)
    return [name for name in names if name not in sheet.values and name not in sheet.doubts]


def _compared(sheet: Sheet, operator: str, places: range) -> str | None:
    uses = sheet.vocabulary.shape.parameters
    names = [name for name in _open(sheet) if not uses[name].in_limit]
    names = [name for name in names if uses[name].operator == operator] or names
    if len(names) > 1:
        names = _nearest_named(sheet, names, places)
    return names[0] if len(names) == 1 else None


def _bare(sheet: Sheet, places: range) -> str | None:
    uses = sheet.vocabulary.shape.parameters
    limits = [name for name in _open(sheet) if uses[name].in_limit]
    others = [name for name in _open(sheet) if not uses[name].in_limit]
    typed = sheet.text[: sheet.words[places.start].start]
    unit = sheet.words[places.stop].root if places.stop < len(sheet.words) else ""
    measured = typed.endswith(tuple("$€£¥")) or sheet.at(places.stop) in lexicon.CURRENCY | {"percent"}
    after = sheet.at(places.start - 1) in ("in", "of", "with", "at", "on") and not unit
    if limits and not measured and not after and not (others and _nearest_named(sheet, others, places, reach=1)):
        return limits[0]
    if len(others) > 1:
        others = _nearest_named(sheet, others, places)
    return others[0] if len(others) == 1 else None


def _nearest_named(sheet: Sheet, names: list[str], places: range, reach: int = 4) -> list[str]:
    for place in [places.stop, *range(places.start - 1, places.start - 1 - reach, -1)]:
        meaning = sheet.vocabulary.phrases.get((sheet.words[place].root,)) if sheet.at(place) else None
        if meaning and (owners := [name for name in names if name in meaning.parameters]):
            return owners
    return []
