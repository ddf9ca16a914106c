"""What one table offers a report: its measures, its groupings and its date. Names and types decide, never rows."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from kb.sql_templates.generating.schema import Path, Place, Schema
from kb.sql_templates.layer import Column, Engine
from kb.sql_templates.reading.wording import label
from kb.sql_templates.reading.words import root

MOST_MEASURES = 2  # beside the count of rows
MOST_GROUPINGS = 4


def _roots(text: str) -> frozenset[str]:
    return frozenset(map(root, text.split()))


_IDS = _roots("id key pk fk uuid guid ref reference no nr number num")
_CODES = _IDS | _roots(
    """code zip zipcode postcode postal phone fax year quarter month week day hour date time timestamp at on latitude
    longitude lat lon lng tier level rank grade priority status state type kind class category flag version sequence seq
    position order index line active enabled deleted by to sku ean isbn ssn pin account card iban floor room"""
)
_DURATIONS = frozenset({"years", "months", "weeks", "days", "hours", "lines", "orders", "rooms"})
_AVERAGED = _roots(
    """price rate ratio percent percentage pct per score rating age average avg mean median temperature speed discount
    margin share factor probability min max minimum maximum limit threshold"""
)
_SNAPSHOTS = _roots("balance stock hand inventory headcount cumulative running ytd")
_FREE_TEXT = _roots(
    """description note comment remark text body message summary address street email phone mobile fax url website path
    password hash token secret first middle given postal postcode zip card iban ssn photo image date"""
)
_SIDE_DATES = _roots("birth born dob update modified changed deleted due expiry expires end valid last")
_LABELS = ("name", "full name", "last name", "surname", "title", "label")
_VAGUE = ("total", "amount", "value", "sum")
_TABLE_MARKS = re.compile(r"^(?:tbl|dim|fact|fct|vw|v|t) ")


@dataclass(frozen=True)
class Measure:
    name: str
    function: str  # SUM, AVG or COUNT
    column: str | None = None
    synonyms: tuple[str, ...] = ()


@dataclass(frozen=True)
class Grouping:
    name: str
    place: Place
    path: Path
    key: str | None = None  # keeps apart two rows of the same name
    entity: bool = False  # a column that names the rows of its table


@dataclass(frozen=True)
class Subject:
    table: str
    name: str
    measures: tuple[Measure, ...]
    groupings: tuple[Grouping, ...]
    currency: Grouping | None  # amounts in different currencies are never added up
    date: Grouping | None
    confined_by: tuple[Path, ...]  # to the tables whose row filters stand in for one of its own


def subject_of(schema: Schema, table: str, holds_dates: Callable[[Place], bool]) -> Subject:
    ways = schema.paths(table)
    # With two ways to a table, such as a sender and a recipient, "by customer" would have two meanings.
    paths = {name: each[0] for name, each in ways.items() if len(each) == 1}
    filtered = [way for name, each in ways.items() if schema.layer.tables[name].row_filter for way in each]
    date = _date(schema, table, paths, holds_dates)
    measures = _measures(schema, table, dated=date is not None)
    groupings = _groupings(schema, paths, taken={root(each.name.split()[-1]) for each in measures if each.column})
    currencies = (
        Grouping("currency", (name, column), path)
        for name, path in paths.items()
        if not path or _is_part_of(table, name)
        for column in schema.columns(name)
        if re.search(r"\b(?:currency|ccy)(?: code| id)?$", label(column))
    )
    currency = next(currencies, None) if any(measure.column for measure in measures) else None
    return Subject(
        table,
        plural(noun(table)),
        measures,
        tuple(each for each in groupings if not (currency and "currency" in each.name))[:MOST_GROUPINGS],
        currency,
        date,
        () if schema.layer.tables[table].row_filter else tuple(filtered),
    )


def noun(table: str) -> str:
    """One row of the table."""
    name = _TABLE_MARKS.sub("", label(table.rpartition(".")[2]))
    for ending, single in (
        ("ies", "y"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("xes", "x"),
        ("people", "person"),
    ):
        if name.endswith(ending):
            return name.removesuffix(ending) + single
    return name if name.endswith(("ss", "us", "is")) else name.removesuffix("s") or name


def plural(name: str) -> str:
    if name.endswith(("staff", "stock", "data")):
        return name
    if name.endswith("person"):
        return name.removesuffix("person") + "people"
    if re.search(r"[^aeiou]y$", name):
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


def _column(schema: Schema, place: Place) -> Column:
    return schema.layer.tables[place[0]].columns[place[1]]


def _is_part_of(table: str, other: str) -> bool:
    """As an order's lines are of the order."""
    return noun(table).startswith(f"{noun(other)} ")


def _measures(schema: Schema, table: str, *, dated: bool) -> tuple[Measure, ...]:
    measures: dict[str, Measure] = {}
    for name in schema.columns(table):
        place, words = (table, name), label(name).split()
        column, roots = _column(schema, place), set(map(root, words))
        if not words or not schema.is_number(place) or place in schema.identifiers or column.values:
            continue
        coded = root(words[-1]) in _CODES and words[-1] not in _DURATIONS and not {"per"} & roots
        if root(words[-1]) in _IDS or words[0] in ("is", "has", "id") or (coded and not column.unit):
            continue
        if re.search(r"(?<!pa)(?<!vo)id$", words[-1]) or (dated and roots & _SNAPSHOTS):
            continue
        synonyms = tuple(map(label, column.synonyms))
        called = synonyms[0] if synonyms and label(name) in _VAGUE else label(name).removeprefix("total ")
        each = words[0] == "unit" or re.search(r"%|/|\bper\b|percent", column.unit.lower())
        averaged = (each or roots & _AVERAGED) and words[0] != "total" and words[-1] not in _VAGUE
        called = re.sub(r"^(?:average|avg|mean) ", "", "amount" if called == "total" else called)
        if called in _VAGUE:
            called = f"{noun(table)} {called}"
        others = tuple(synonym for synonym in synonyms if synonym != called)
        measures.setdefault(called, Measure(called, "AVG" if averaged else "SUM", name, others))
    best = sorted(measures.values(), key=lambda each: (each.function != "SUM", -len(each.synonyms)))[:MOST_MEASURES]
    rows = plural(noun(table))
    # In a table called sales, "sales" is the money. In one called stock, a row is nothing that anyone counts.
    claimed = {root(word) for each in best for name in (each.name, *each.synonyms) for word in name.split()[-1:]}
    if not best or (root(rows.split()[-1]) not in claimed and rows != noun(table)):
        best.insert(sum(each.function == "SUM" for each in best), Measure(rows, "COUNT"))
    return tuple(best)


def _groupings(schema: Schema, paths: dict[str, Path], taken: set[str]) -> list[Grouping]:
    ranked = []
    for table, path in paths.items():
        columns = schema.columns(table)
        texts = {label(name): name for name in columns if schema.is_text((table, name))}
        own = noun(table)
        naming = next((texts[each] for each in (f"{own} name", *_LABELS, f"{own} title", own) if each in texts), None)
        for name in columns:
            place, words = (table, name), label(name).split()
            column = _column(schema, place)
            if name == naming:
                if not path:
                    continue
                called = label(column.synonyms[0]).removesuffix(" name") if column.synonyms else own
                key = None if place in schema.identifiers else schema.keys.get(table)
                grouping = Grouping(called, place, path, key, entity=True)
            elif words and (column.values or _is_category(schema, place, words)):
                short = [each for each in map(label, column.synonyms) if each in words or label(name) in _LABELS]
                grouping = Grouping(short[0] if short else label(name), place, path)
            else:
                continue
            worth = 2 * bool(column.values) + bool(column.synonyms) + 2 * grouping.entity + (not path) - len(path)
            ranked.append((worth, grouping))
    groupings = []
    for _, grouping in sorted(ranked, key=lambda each: -each[0]):
        # A second column that is called country would make every question about a country ambiguous.
        names = {
            root(name.split()[-1]) for name in (grouping.name, *map(label, _column(schema, grouping.place).synonyms))
        }
        if taken.isdisjoint(names):
            taken |= names
            groupings.append(grouping)
    return groupings


def _is_category(schema: Schema, place: Place, words: list[str]) -> bool:
    if not schema.is_text(place) or place[1] == schema.keys.get(place[0]) or _looks_dated(schema, place):
        return False
    return root(words[-1]) not in _IDS and _FREE_TEXT.isdisjoint(map(root, words))


def _looks_dated(schema: Schema, place: Place) -> bool:
    """SQLite has no type for dates, so there the name counts too."""
    named = re.search(r"(?:^| )(?:date|day|time|timestamp)$|^date | (?:on|at)$", label(place[1]))
    return schema.is_date(place) or bool(schema.layer.engine == Engine.SQLITE and named and schema.is_text(place))


def _date(schema: Schema, table: str, paths: dict[str, Path], holds_dates: Callable[[Place], bool]) -> Grouping | None:
    for name, path in paths.items():
        if path and not _is_part_of(table, name):
            continue
        for column in schema.columns(name):
            place = (name, column)
            if _looks_dated(schema, place) and _SIDE_DATES.isdisjoint(map(root, label(column).split())):
                return Grouping(label(column), place, path) if holds_dates(place) else None
    return None
