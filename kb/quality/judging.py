"""How a reply, in its public shape, compares with a case. Plain code: no model is a judge."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from typing import Any, TypeVar

from kb.language.numbers import find_numbers
from kb.language.text import fold
from kb.planner.governed import governed
from kb.quality.cases import Case, DocumentsStep, QAStep, SQLStep, Step, item_of

A = TypeVar("A")
B = TypeVar("B")
Json = dict[str, Any]

# A longer quotation could hold the expected words by chance.
LONGEST_QUOTATION = 700
TOLERANCE = 0.01 + 1e-6


class Mark(StrEnum):
    RIGHT = "right"
    DECLINED = "declined"  # no answer, as expected
    TOLERATED = "tolerated"
    OFFERED = "offered"  # a false refusal, with the answer one click away
    MISSED = "missed"  # a false refusal
    WRONG = "wrong"

    @property
    def merit(self) -> int:
        return {Mark.WRONG: 0, Mark.MISSED: 1, Mark.OFFERED: 2, Mark.TOLERATED: 2}.get(self, 3)


def judge(case: Case, reply: Json) -> Mark:
    parts = governed(reply["parts"])
    if not parts:
        if not case.expect:
            return Mark.DECLINED
        offered = {(option["kind"], option["key"]) for option in reply["options"]}
        return Mark.OFFERED if offered.issuperset(map(item_of, case.expect)) else Mark.MISSED
    if _pair_off(case.expect, parts, _fulfils):
        return Mark.RIGHT
    return Mark.TOLERATED if _tolerated(case, parts) else Mark.WRONG


def planned(case: Case, reply: Json) -> bool:
    """Whether the expected items were chosen, or none if none was expected, whatever rows or words they gave."""
    return judge(case, reply) == Mark.RIGHT or _pair_off(case.expect, reply["parts"], _is_from)


def holds_forbidden(case: Case, reply: Json) -> bool:
    said = fold(" ".join(_values(reply)))
    return any(fold(secret) in said for secret in case.forbid)


def _values(value: object) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _values(inner)
    elif value is not None:
        yield str(value)


def _tolerated(case: Case, parts: list[Json]) -> bool:
    """A tolerated step may be added to the answer, or stand in for its only step or for its first Q&A step."""
    if not case.tolerate or len(parts) < len(case.expect):
        return False
    replaceable = next((s for s in case.expect if isinstance(s, QAStep) or len(case.expect) == 1), None)
    missing = [step for step in case.expect if not any(_fulfils(step, part) for part in parts)]
    foreign = [part for part in parts if not any(_fulfils(step, part) for step in [*case.expect, *case.tolerate])]
    return not foreign and missing in ([], [replaceable])


def _is_from(step: Step, part: Json) -> bool:
    if part["kind"] != step.kind:
        return False
    if isinstance(step, DocumentsStep):
        return any(citation["document"] == step.document and citation["quote"] for citation in part["citations"])
    return step.key in (None, part["key"])


def _fulfils(step: Step, part: Json) -> bool:
    if isinstance(step, SQLStep) and step.rows:
        # Another template that gives the same rows is as right.
        return part["kind"] == step.kind and _same_rows(step, step.rows, part["rows"])
    if not _is_from(step, part):
        return False
    if isinstance(step, DocumentsStep):
        return len(part["text"]) <= LONGEST_QUOTATION and any(_says(part["text"], each) for each in step.answers)
    if isinstance(step, SQLStep) and step.rows is not None:
        # A total over no rows is one row of nulls or zeros.
        return len(part["rows"]) <= 1 and not any(cell for row in part["rows"] for cell in row)
    return True


def _says(text: str, answer: str) -> bool:
    """Numbers compare by value and whole: "three" is 3, and 25 is in neither 250 nor 25.5."""
    return _with_marked_numbers(answer) in _with_marked_numbers(text)


def _with_marked_numbers(text: str) -> str:
    text = fold(text)
    for number in reversed(find_numbers(text)):
        text = f"{text[: number.start]}{number.value.normalize():f}{text[number.end :]}"
    return re.sub(r"\d+(?:\.\d+)?", r"<\g<0>>", text)


def _same_rows(step: SQLStep, wanted: Sequence[Sequence[object]], given: Sequence[Sequence[object]]) -> bool:
    """Whether some of the given columns, in some order, hold the wanted rows, in any order."""
    if not given or (step.exact and len(given[0]) != len(wanted[0])):
        return False

    def cut(rows: Sequence[Sequence[object]], columns: Sequence[int]) -> list[tuple[object, ...]]:
        kept = [tuple(row[column] for column in columns) for row in rows]
        return sorted(set(kept) if step.distinct else kept, key=lambda row: [_order(cell) for cell in row])

    def extends(chosen: list[int]) -> bool:
        if not _pair_off(cut(wanted, range(len(chosen))), cut(given, chosen), _same_cells):
            return False
        others = (column for column in range(len(given[0])) if column not in chosen)
        return len(chosen) == len(wanted[0]) or any(extends([*chosen, column]) for column in others)

    return any(extends([column]) for column in range(len(given[0])))


def _order(cell: object) -> tuple[float, str]:
    return (cell, "") if isinstance(cell, int | float) else (0, repr(cell))


def _same_cells(wanted: tuple[object, ...], given: tuple[object, ...]) -> bool:
    return all(
        abs(a - b) <= TOLERANCE if isinstance(a, int | float) and isinstance(b, int | float) else a == b
        for a, b in zip(wanted, given, strict=True)
    )


def _pair_off(left: Sequence[A], right: Sequence[B], fits: Callable[[A, B], bool]) -> bool:
    """Whether each on the left can have one on the right to itself, with none left over."""
    if len(left) != len(right):
        return False
    taken: dict[int, int] = {}

    def place(i: int, tried: set[int]) -> bool:
        free = next((j for j in range(len(right)) if j not in taken and fits(left[i], right[j])), None)
        if free is not None:
            taken[free] = i
            return True
        for j in list(taken):
            if j not in tried and fits(left[i], right[j]):
                tried.add(j)
                if place(taken[j], tried):
                    taken[j] = i
                    return True
        return False

    return all(place(i, set()) for i in range(len(left)))
