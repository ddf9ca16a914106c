"""Pairs from tables whose first column names each row. Ledgers and grids of figures give none."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass

from kb.curated_qa.proposing.pairs import LONGEST_ANSWER, Pair, lowered, standing_alone, theme
from kb.documents.blocks import Layout, Shape, cells
from kb.language.codes import find_codes
from kb.language.english import FUNCTION_WORDS
from kb.language.text import fold

MOST_COLUMNS = 9
MOST_ROWS = 200

_NOTHING = ("", "-", "n/a", "tbd", "tbc", "?")
_FIGURE = re.compile(r"[\d\W]+")
_COUNT = re.compile(r"[-+]?[\d,. ]+")
_MONTH = re.compile(rf"\b(?:{'|'.join(calendar.month_name[1:])})\b")
_PRODUCT = re.compile(r"model|product|item|device|unit|part", re.I)
_PROPERTY = re.compile(r"|property|parameter|attribute|specification|spec|feature|characteristic|field", re.I)
_VALUE = re.compile(r"|value|details?|specification|spec", re.I)
_MEANING = re.compile(r"meaning|definition", re.I)
# A column's name that cannot follow "What is the".
_NO_NOUN = re.compile(r"(?:years|months|weeks|days|hours|minutes|notes?|comments?|\w+[^e]ed|\w*available)$", re.I)
_UNIT = re.compile(r"\s*\([^()]*\)$")


@dataclass(frozen=True)
class _Table:
    header: list[str]
    rows: list[str]
    headings: tuple[str, ...]


def rows(layout: Layout, title: str) -> Iterator[Pair]:
    for table in _tables(layout):
        names = [cells(row)[0] for row in table.rows]
        if not _names_its_rows(table, names):
            continue
        for row in table.rows:
            if len(values := cells(row)) == len(table.header):
                for question, answer in _from_row(table, values):
                    alone = standing_alone(question, title, table.headings)
                    if alone and len(answer) <= LONGEST_ANSWER:
                        yield Pair((alone,), answer, row)


def _tables(layout: Layout) -> list[_Table]:
    tables: list[_Table] = []
    for stretch in layout.stretches:
        if stretch.shape == Shape.TABLE:
            found = layout.text[stretch.start : stretch.end].split("\n")
            if stretch.continues and tables:
                tables[-1].rows.extend(filter(cells, found))
            else:
                tables.append(_Table(cells(found[0]), list(filter(cells, found[2:])), stretch.headings))
    return tables


def _names_its_rows(table: _Table, names: list[str]) -> bool:
    if not (2 <= len(table.header) <= MOST_COLUMNS and 0 < len(names) <= MOST_ROWS):
        return False
    if not all(names) or len(set(map(fold, names))) < len(names) or max(map(len, names)) > 200:
        return False
    if len(table.header) > 2 and (not all(table.header[1:]) or len(set(table.header)) < len(table.header)):
        return False
    values = [cell for row in table.rows for cell in cells(row)[1:] if cell]
    counts = sum(bool(_COUNT.fullmatch(cell)) for cell in values) >= 0.8 * len(values)
    if all(map(_FIGURE.fullmatch, names)):
        # Numbers name rows only beside words or amounts, as priorities and tiers do.
        return not counts and len(names) <= 12 and _is_noun(table.header[0])
    return not counts or len(table.header) <= 3 or all(map(_is_code, names))


def _from_row(table: _Table, values: list[str]) -> Iterator[tuple[str, str]]:
    """Each question, with its answer."""
    (kind, *columns), (name, *rest) = table.header, values
    filled = [(column, value) for column, value in zip(columns, rest, strict=True) if fold(value) not in _NOTHING]
    if not filled:
        return
    if fold(kind) == "question" or name.endswith("?"):
        yield from ((name, value) for column, value in filled if len(columns) == 1 or fold(column) == "answer")
    elif _PROPERTY.fullmatch(kind) and (_VALUE.fullmatch(columns[0]) or all(map(_is_code, columns))):
        for column, value in filled:
            # Properties run down the side, so the product is the column's, or else the title's.
            owner = f" of the {column}" if _is_code(column) else ""
            yield _property(name, owner, value), f"{name}{owner}: {value}"
    elif len(columns) == 1 and _MEANING.fullmatch(columns[0]):
        yield f"What does “{name}” mean?", f"{name}: {rest[0]}"
    elif all(map(_is_noun, columns)):
        subject = _subject(kind, name)
        link = " of " if subject.startswith("the ") else " for "
        for column, value in filled:
            counted = value.isdigit() and _is_plural(column) and link == " of " and not _UNIT.search(column)
            asked = f"How many {lowered(column)} does {subject} have?" if counted else _what_is(column, link + subject)
            yield asked, f"{column}{link}{subject}: {value}"
    else:
        # Such columns make sense only side by side.
        answer = "\n".join(f"{column}: {value}" if column else value for column, value in [(kind, name), *filled])
        subject, section = _subject(kind, name), theme(table.headings[-1]) if table.headings else ""
        if any(map(_MEANING.fullmatch, columns)):
            yield f"What does {subject} mean?", answer
        elif _is_code(name) and _is_noun(section) and _is_plural(section):
            yield _what_is(section, f" for {subject}"), answer
        else:
            yield f"What applies to {subject}?", answer


def _property(name: str, owner: str, value: str) -> str:
    if name.endswith(" Day") or (_MONTH.search(value) and name == lowered(name)):
        return f"When is {name}{owner}?"
    return _what_is(name, owner) if _is_noun(name) else f"What applies to “{name}”{owner}?"


def _subject(kind: str, name: str) -> str:
    if _is_code(name) and (not kind or _PRODUCT.fullmatch(kind)):
        return f"the {name}"
    if not _is_noun(kind) or fold(kind) in fold(name) or fold(kind) in ("name", "type", "item"):
        return name if _is_code(name) else f"“{name}”"
    return f"{lowered(kind)} {name if _is_code(name) or _FIGURE.fullmatch(name) else f'“{name}”'}"


def _what_is(noun: str, rest: str) -> str:
    noun = _UNIT.sub("", noun)
    return f"What {'are' if _is_plural(noun) else 'is'} the {lowered(noun)}{rest}?"


def _is_code(name: str) -> bool:
    return any(not code.spaced for code in find_codes(name))


def _is_noun(name: str) -> bool:
    words = fold(_UNIT.sub("", name)).split()
    if (
        not (0 < len(words) <= 6 and words[0][0].isalpha())
        or name.endswith("?")
        or (_NO_NOUN.fullmatch(words[0]) and len(words) == 1)
    ):
        return False
    opens_badly = words[0] in FUNCTION_WORDS and words[0] not in ("least", "most", "first", "last")
    return not (
        opens_badly
        or words[-1] in FUNCTION_WORDS
        or (words[0].endswith("ing") and words[1:2] in (["a"], ["an"], ["the"]))
    )


def _is_plural(noun: str) -> bool:
    head = re.split(r" (?:of|for|in|at|per|on|to) ", fold(noun))[0]
    return head.endswith("s") and not head.endswith(("ss", "us", "is"))
