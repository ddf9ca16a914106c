"""A run of cases, for a person and for a program."""

from collections.abc import Iterator, Sequence
from typing import Any

from kb.planner.reply import GENERAL
from kb.quality.cases import DocumentsStep, SQLStep, Step
from kb.quality.figures import Figures, Result, figures_by_tag, figures_of
from kb.quality.judging import Json, Mark

HEADINGS = ("Tag", "Cases", "Wrong", "Right", "False refusals", "Plan accuracy", "Reach", "Stray", "Leaks")
SHOWN_ROWS = 3


def as_json(slug: str, results: Sequence[Result], failures: list[str]) -> dict[str, Any]:
    return {
        "agent": slug,
        "passed": not failures,
        "failures": failures,
        "total": figures_of(results).as_json(),
        "tags": {tag: figures.as_json() for tag, figures in figures_by_tag(results).items()},
        "cases": [vars(result) | {"id": result.case.name, "case": result.case.stored()} for result in results],
    }


def as_text(results: Sequence[Result], failures: list[str]) -> str:
    rows = [_row(tag or "(none)", figures) for tag, figures in figures_by_tag(results).items()]
    rows = [HEADINGS, *rows, _row("All", figures_of(results))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
    worst_last = sorted(results, key=lambda result: (bool(result.leak), -result.mark.merit))
    lines = [line for result in worst_last for line in _fault(result)]
    lines += [*table, "", "Failed:" if failures else "Passed.", *(f"  {reason}" for reason in failures)]
    # Questions are anybody's text, and must not steer the terminal.
    return "\n".join("".join(each if each.isprintable() else " " for each in line) for line in lines)


def _row(tag: str, f: Figures) -> tuple[str, ...]:
    return tuple(
        map(str, (tag, f.cases, f.wrong, f.right, f.false_refusals, f.plan_accuracy, f.reach, f.stray, f.leaks))
    )


def _fault(result: Result) -> Iterator[str]:
    if not (result.leak or result.error or result.mark in (Mark.WRONG, Mark.MISSED, Mark.OFFERED)):
        return
    case, reply = result.case, result.reply
    label = "leak" if result.leak else "error" if result.error else result.mark
    yield f"{label:8} {case.name}{f' [{case.tag}]' if case.tag else ''}: {case.question[:200]}"
    yield f"         expected {' + '.join(map(_expected, case.expect)) or 'no answer'}"
    yield f"         got {' + '.join(map(_given, reply['parts'])) or 'no answer: ' + reply['message']}"
    yield ""


def _expected(step: Step) -> str:
    if isinstance(step, DocumentsStep):
        return f"“{step.answers[0]}” from {step.document}"
    if isinstance(step, SQLStep) and step.rows is not None:
        return f"sql {step.key or 'rows'} {_some(step.rows)}"
    return f"{step.kind} {step.key}"


def _given(part: Json) -> str:
    if part["kind"] == GENERAL:
        return "a general answer"
    if "citations" in part:
        return f"“{part['text'][:200]}” from {', '.join(sorted({each['document'] for each in part['citations']}))}"
    return f"{part['kind']} {part['key']}" + (f" {_some(part['rows'])}" if "rows" in part else "")


def _some(rows: list[Any]) -> str:
    return f"{rows[:SHOWN_ROWS]}" + (f" and {len(rows) - SHOWN_ROWS} more" if len(rows) > SHOWN_ROWS else "")
