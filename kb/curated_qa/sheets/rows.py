"""From a table to its rows' values by role: finds the header, and passes over titles and headings."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from kb.curated_qa.sheets.columns import ASKING, EXPORTED, Header, bare, header_of
from kb.curated_qa.sheets.tables import BLANK, Cell, Notes, Place, Table, quoted
from kb.curated_qa.sheets.values import phrasings, tidy
from kb.errors import Problem

CONTEXT_ONLY = "Answers that Azure gives only as a follow-up were left out, since they do not stand alone"
PROMPTS = "Azure's follow-up prompts are not carried over"
METADATA = "Azure's metadata is not carried over, so its filters no longer apply"
SUGGESTIONS = "Azure's suggested questions are not carried over, since nobody accepted them"
MARKDOWN = "Azure's answers are Markdown. Askers get them as written, marks and all"
CLIENT_FILTER = "QnABot's client filters are not carried over, so give these answers groups if they need them"
HEADINGS = "Headings and remarks with no answer were left out"
_KNOWN_LOSSES = {
    "prompts": PROMPTS,
    "metadata": METADATA,
    "suggestedquestions": SUGGESTIONS,
}


@dataclass
class Row:
    place: Place
    questions: list[str]
    answer: str
    # By role. A role is here if the file has a column for it, even where this row leaves it empty.
    cells: dict[str, Cell] = field(default_factory=dict)
    follows: bool = False  # directly under the row before
    exported: bool = False
    fault: str = ""

    def text(self, role: str) -> str:
        return tidy(self.cells.get(role, BLANK).text)


def has_header(table: Table) -> bool:
    return any(_header(cells) for _, cells in table.rows)


def rows_of(table: Table, sheet: str, notes: Notes) -> Iterator[Row]:
    header: Header | None = None
    usual = Counter(len(cells) for _, cells in table.rows).most_common(1)[0][0]
    before, headed, begun = 0, False, False
    for number, cells in table.rows:
        place = Place(number, sheet)
        found = _header(cells)
        # "Question 1, Answer 1" under a header is a placeholder, and not a second header.
        if found and not (header and any(bare(name)[-1:].isdigit() for name in found.names) and found != header):
            if names := found.repeated():
                raise Problem(f"{place.label} has both {quoted(names[0])} and {quoted(names[1])}. Keep one of them.")
            header, begun = found, False
            continue
        if header is None:
            continue
        filled = {cell for cell in cells if tidy(cell.text)}
        row = _row(place, header, cells, table, notes)
        row.follows, before = begun and number == before + 1, number
        if len(filled) == 1 and not any(question.endswith(("?", "？")) for question in row.questions):
            merged_across = sum(cell in filled for cell in cells) > 1
            if merged_across or (not row.answer and (headed or not row.follows or not row.questions)):
                headed = headed or (not begun and bool(row.questions) and not merged_across)
                if any(each.isalnum() for cell in filled for each in cell.text):
                    notes.add(HEADINGS, place)
                before = 0
                continue
        if row.text("context_only").casefold() == "true":
            notes.add(CONTEXT_ONLY, place)
            before = 0
        elif row.questions or row.answer or row.text("not_questions") or row.fault:
            if table.delimited and _spills(header, cells, usual):
                row.fault = "It has more cells than the header. Put double quotes around text that holds the separator."
            if row.questions and row.answer and cells[header.roles.index("answer")] in _asking(header, cells):
                row.fault = "Its question and answer are one merged cell."
            begun = True
            yield row


def _header(cells: list[Cell]) -> Header | None:
    return header_of([cell.text for cell in cells])


def _asking(header: Header, cells: list[Cell]) -> list[Cell]:
    return [cell for role, cell in zip(header.roles, cells, strict=False) if role in ASKING]


def _spills(header: Header, cells: list[Cell], usual: int) -> bool:
    """Whether a separator within some text cut it short, and moved the rest to the right."""
    named = max(i for i, name in enumerate(header.names) if name) + 1
    if any(tidy(cell.text) for cell in cells[named : named + 1] + cells[len(header.names) :]):
        return True
    after_answer = cells[header.roles.index("answer") + 1 :]
    return len(cells) > max(usual, len(header.names)) and any(tidy(cell.text) for cell in after_answer)


def _row(place: Place, header: Header, cells: list[Cell], table: Table, notes: Notes) -> Row:
    row = Row(place, [], "", exported=not table.delimited and set(EXPORTED) <= set(header.names))
    more: list[str] = []
    azure = header.from_azure
    for name, role, cell in zip(header.names, header.roles, [*cells, *[BLANK] * len(header.names)], strict=False):
        if role is None or (role == "source" and not tidy(cell.text).startswith(("http://", "https://"))):
            if tidy(cell.text) not in ("", "[]"):
                _note_loss(name, azure, place, notes)
            continue
        if cell.flaw:
            row.fault = f"{quoted(name)} {cell.flaw}."
        if role in ASKING:
            found = phrasings(cell.text, several=role != "question", exact=row.exported)
            (more if role == "more_questions" else row.questions).extend(found)
        elif role == "answer":
            row.answer = cell.text if row.exported else tidy(cell.text)
        elif role not in row.cells or not row.text(role):
            row.cells[role] = cell
        elif role != "id":
            row.cells[role] = Cell(f"{row.cells[role].text}\n{cell.text}")
    row.questions += more
    if "pair" in header.roles or (azure and table.delimited):
        row.answer = row.answer.replace("\\r\\n", "\n").replace("\\n", "\n")
        notes.add(MARKDOWN)
    return row


def _note_loss(name: str, azure: bool, place: Place, notes: Notes) -> None:
    if azure and bare(name) in _KNOWN_LOSSES:
        notes.add(_KNOWN_LOSSES[bare(name)], place)
    elif bare(name) == "clientfiltervalues":
        notes.add(CLIENT_FILTER, place)
    else:
        notes.add(f"The column {quoted(name)} is not carried over" if name else "A column with no name was left out")
