"""A case is a question with its right answer, and a file has one a line. Scripts import this without Django."""

import hashlib
import json
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, FiniteFloat, StringConstraints

from kb.documents.plain_text import decode
from kb.errors import Invalid, Problem
from kb.review.content import Key, Strict, Verbatim

LARGEST_FILE = 20_000_000  # bytes
MOST_STEPS = 50

Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=150)]
Cell = bool | int | FiniteFloat | str | None


def _even(rows: list[list[Cell]]) -> list[list[Cell]]:
    if len({len(row) for row in rows}) > 1 or not all(rows):
        raise ValueError("Every row needs the same number of values, and at least one.")
    return rows


class QAStep(Strict):
    kind: Literal["qa"]
    key: Key


class SQLStep(Strict):
    kind: Literal["sql"]
    key: Key | None = None
    # Without rows, the template that `key` names is right whatever it returns.
    rows: Annotated[list[list[Cell]], AfterValidator(_even)] | None = None
    gold: str = ""  # the query that gave the rows, as a note: it is never run
    exact: bool = False
    distinct: bool = False

    def model_post_init(self, context: object) -> None:
        if self.key is None and self.rows is None:
            raise ValueError("A sql step needs a key, rows or both.")


class DocumentsStep(Strict):
    kind: Literal["documents"]
    document: Key
    answers: Annotated[list[Verbatim], Field(min_length=1)]


Step = QAStep | SQLStep | DocumentsStep
Steps = Annotated[list[Annotated[Step, Field(discriminator="kind")]], Field(max_length=MOST_STEPS)]


class Case(Strict):
    id: Annotated[Label, Field(coerce_numbers_to_str=True)] = ""
    question: str
    expect: Steps  # none means that it must not be answered
    tolerate: Steps = []
    forbid: list[Verbatim] = []
    tag: Label = ""
    user: Label = ""
    history: Annotated[list[str], Field(max_length=20)] = []
    now: datetime | None = None

    @property
    def name(self) -> str:
        """Its id, or else one made from what is asked, which stays the same when lines move."""
        asked = json.dumps([self.question, self.user, self.history, str(self.now)])
        return self.id or hashlib.sha256(asked.encode()).hexdigest()[:12]


def item_of(step: Step) -> tuple[str, str | None]:
    """The kind and key of the item that a step names."""
    return ("document", step.document) if isinstance(step, DocumentsStep) else (step.kind, step.key)


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise Problem(f"{path}: The file is larger than {LARGEST_FILE // 10**6} MB. Split it.")
    try:
        return decode(data)
    except Invalid as invalid:
        raise Problem(f"{path}: {invalid.message}") from None


def read_cases(path: Path) -> dict[str, Case]:
    """Each case, under the place where it stands, as an error names it: `cases.jsonl, line 3`."""
    cases: dict[str, Case] = {}
    lines: dict[str, int] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            case = cases[place] = _parse(line)
        except Problem as problem:
            raise Problem(f"{place}: {problem}") from None
        if (first := lines.setdefault(case.name, number)) != number:
            field = "id" if case.id else "question"
            raise Problem(f"{place}: {field}: Line {first} has the same {field}.")
    return cases


def _parse(line: str) -> Case:
    try:
        data = json.loads(line.lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        raise Problem(f"This is not JSON ({error.msg}, at column {error.colno}). Write one case a line.") from None
    except (ValueError, RecursionError):
        raise Problem("This holds a number that is too long, or is nested too deeply.") from None
    if isinstance(data, dict):
        data = {name: value for name, value in data.items() if value is not None}
    return Case.parse(data)
