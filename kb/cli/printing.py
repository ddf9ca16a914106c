"""Replies for a person at a terminal. Stored text is never read as markup or as terminal control."""

import re
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from kb.chat.copying import ALONE, approval, place
from kb.chat.tables import columns_of, quote_of
from kb.planner.reply import GENERAL
from kb.review.audience import AUDIENCES

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_reply(reply: dict[str, Any]) -> None:
    console = Console(soft_wrap=True)
    if reply["message"]:
        console.print(_text(reply["message"]))
    for option in reply["options"]:
        console.print(_text(f"  - {option['question']}"))
    for result in reply["search_results"]:
        console.print(
            _text(f"Search result, not an answer: {place(result['title'], result)}: {quote_of(result)}", "dim")
        )
    for i, part in enumerate(reply["parts"]):
        console.print(_text("\n" * bool(i) + part["text"]))
        if part["kind"] == "sql":
            _print_rows(console, part)
        for line in _provenance(part):
            console.print(_text(line, "dim"))


def print_passages(passages: list[dict[str, Any]]) -> None:
    console = Console(soft_wrap=True)
    for passage in passages:
        console.print(_text(place(passage["document"], passage), "bold"))
        console.print(_text(passage["text"] + "\n"))
    if not passages:
        console.print("No passages.")


def _print_rows(console: Console, part: dict[str, Any]) -> None:
    if not part["rows"]:
        console.print("No rows.")
        return
    table = Table()
    columns = columns_of(part)
    for column in columns:
        table.add_column(_text(column.heading), justify="right" if column.is_measure else "left", overflow="fold")
    for row in zip(*(column.shown for column in columns), strict=True):
        table.add_row(*map(_text, row))
    console.print(table)
    if part["truncated"]:
        console.print(f"Only the first {len(part['rows']):,} rows are shown.")


def _provenance(part: dict[str, Any]) -> list[str]:
    if part["kind"] == GENERAL:
        return [ALONE]
    if not part["verified"]:
        return [
            *(_origin(part, each) for each in part["citations"]),
            *("Its review is overdue." for each in part["citations"] if each["review_overdue"]),
            *(f"{place(each['title'], each)} says otherwise: {quote_of(each)}" for each in part["conflicts"]),
        ]
    by = approval(part)
    lines = [f"Verified: {by[0].lower()}{by[1:]} on {part['approved_at'][:10]}", AUDIENCES[part["audience"]]]
    if part["valid_until"]:
        lines.append(f"Valid until {part['valid_until']}")
    if "ran_at" in part:
        lines.append(f"Run at {part['ran_at']}")
    if source := part.get("source"):
        lines.append(f"Source: {place(source['title'], source)}")
    return lines


def _origin(part: dict[str, Any], citation: dict[str, Any]) -> str:
    where = place(citation["title"], citation)
    if part.get("written_by_model"):
        return f"Written by a model, not verified. From {where}: “{citation['quote']}”"
    return f"Quoted, not verified: {where}"


def _text(words: str, style: str = "") -> Text:
    return Text(_CONTROL.sub("", words), style)
