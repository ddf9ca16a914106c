"""The sentences, clauses and table cells of a passage, each with the subject that it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kb.briefs.attribution import Owner, owner_by_name, owner_by_place, owner_by_table, split_between
from kb.briefs.figures import Sort, find_figures
from kb.briefs.names import Subjects
from kb.documents import blocks
from kb.documents.instructions import dictates_a_reply, is_aimed_at_a_model
from kb.documents.passages import Passage

_CELL = re.compile(r"(?<=\| )(?:\\\||[^|])*?(?= \|)")
_PARTY_COLUMN = re.compile(r"(?:supplier|vendor|provider|company|bidder|firm|maker)(?: name)?", re.IGNORECASE)
_COLUMN_OF_SUMS = re.compile(r"fee|price|cost|charge|month|annual|year|total|amount|one-off|set-?up|recurring", re.I)


@dataclass(frozen=True)
class Statement:
    passage: Passage
    start: int  # in the document's stored text
    end: int
    text: str
    owner: Owner
    label: str = ""  # what a cell's row and column call it, or the words that a clause shares with the one before


def statements_of(passage: Passage, document: str, subjects: Subjects) -> list[Statement]:
    """`document` is the whole stored text, since what came before a sentence bears on who it is about."""
    found = _cells if passage.table_header else _sentences
    return [each for each in found(passage, document, subjects) if each.owner.subjects]


def _sentences(passage: Passage, document: str, subjects: Subjects) -> Iterator[Statement]:
    instructing = False
    for first, last in blocks.statements(passage.text):
        text, start = passage.text[first:last], passage.start + first
        instructing = is_aimed_at_a_model(text) or (instructing and dictates_a_reply(text))
        if instructing:
            continue
        if clauses := split_between(text, subjects):
            for begins, ends, label in clauses:
                owner = owner_by_name(text[begins:ends], passage, subjects)
                yield Statement(passage, start + begins, start + ends, text[begins:ends], owner, label)
        elif subjects.named(text):
            yield Statement(passage, start, start + len(text), text, owner_by_name(text, passage, subjects))
        else:
            owner = owner_by_place(text, start, passage, document, subjects)
            yield Statement(passage, start, start + len(text), text, owner)


def _cells(passage: Passage, document: str, subjects: Subjects) -> Iterator[Statement]:
    header = blocks.cells(passage.table_header)
    rows = [blocks.cells(row) for row in document[passage.unit_start : passage.unit_end].split("\n")[2:]]
    by_column = any(subjects.named(name) for name in header[1:])
    parties = [
        column
        for column, name in enumerate(header)
        if _PARTY_COLUMN.fullmatch(name) or any(_is_a_name(row[column], subjects) for row in rows if column < len(row))
    ]
    for first, last in blocks.lines(passage.text):
        row, start = passage.text[first:last], passage.start + first
        cells = list(_CELL.finditer(row))
        if len(cells) != len(header) or is_aimed_at_a_model(row):
            continue
        sums = sum(any(each.sort == Sort.MONEY for each in find_figures(cell[0])) for cell in cells)
        lead = next((column for column in range(len(cells)) if column not in parties), 0)
        for column, cell in enumerate(cells):
            if not cell[0] or column in parties or (column == 0 and len(cells) > 1):
                continue
            row_name = cells[lead][0] if lead < column and not find_figures(cells[lead][0]) else ""
            label = ": ".join(filter(None, [row_name, header[column]]))
            naming = [header[column]] * by_column + [cells[each][0] for each in parties]
            if naming:
                owner = owner_by_table(naming, f"{row_name}. {cell[0]}", passage, subjects)
            elif subjects.named(f"{header[0]}. {label}. {cell[0]}"):
                owner = owner_by_name(f"{label}: {cell[0]}", passage, subjects)
                if not owner.subjects:
                    owner = owner_by_table([header[0]], f"{label}. {cell[0]}", passage, subjects)
            else:
                owner = owner_by_place(f"{label}: {cell[0]}", start, passage, document, subjects)
            if not naming and sums > 1 and not _COLUMN_OF_SUMS.search(header[column]):
                owner = replace(owner, doubt="The row has several amounts, and no column says whose each is.")
            yield Statement(passage, start + cell.start(), start + cell.end(), cell[0], owner, label)


def _is_a_name(cell: str, subjects: Subjects) -> bool:
    """Little but a subject's name, as in a table with a row for each supplier."""
    rests = [cell[each.end :] for each in subjects.mentions(cell) if not cell[: each.start].strip("* ")]
    return any(not re.search(r" [a-z]", rest) and not _COLUMN_OF_SUMS.search(rest) for rest in rests)
