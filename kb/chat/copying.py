"""What the Copy button puts on the clipboard: the exact text, then where it comes from and how long it holds."""

import csv
import io
from datetime import date, datetime
from typing import Any

from django.utils.dateformat import format as format_date

from kb.chat.tables import columns_of, is_number, quote_of
from kb.planner.reply import GENERAL
from kb.review import kinds
from kb.review.agents import Agent
from kb.review.csv_rows import inert

ALONE = "Unverified general answer: a model wrote it alone, from no approved answer or document."


def copy_of(part: dict[str, Any], agent: Agent) -> str:
    if part["kind"] == GENERAL:
        return f"{part['text']}\n\n{ALONE}"
    if not part["verified"]:
        return "\n".join([part["text"], "", *_about_quote(part, agent)])
    lines = [part["text"], ""]
    if part["kind"] == kinds.TEMPLATE:
        lines += [_rows(part), "", f"Run on {moment_for(part['ran_at'], agent)}."]
    if source := part.get("source"):
        lines.append(f"Source: {place(source['title'], source)}")
    else:
        lines.append(f"Source: {agent.settings.name}, {part.get('question') or 'a verified query'}")
    lines.append(f"{approval(part)} on {_day(part['approved_at'], agent)}.")
    if part["kind"] == kinds.QA:
        first, last = (part.get(name) and _day(part[name], agent) for name in ("valid_from", "valid_until"))
        lines.append(f"Valid {f'from {first} ' if first else ''}until {last or 'further notice'}.")
    if part.get("audience") != "customer":
        lines.append("Internal only: not for customers.")
    return "\n".join(lines)


def approval(part: dict[str, Any]) -> str:
    if not part["approved_by"]:
        return "Imported as reviewed elsewhere"
    return f"{'Self-approved' if part.get('self_approved') else 'Approved'} by {', '.join(part['approved_by'])}"


def place(name: str, where: dict[str, Any]) -> str:
    return ", ".join(filter(None, [name, where["page"] and f"page {where['page']}", where.get("section")]))


def day_for(moment: str, agent: Agent) -> date:
    """The day of an ISO date or time, in the agent's time zone."""
    parsed = datetime.fromisoformat(moment)
    return (parsed.astimezone(agent.zone) if parsed.tzinfo else parsed).date()


def moment_for(moment: str, agent: Agent) -> str:
    local = datetime.fromisoformat(moment).astimezone(agent.zone)
    return f"{format_date(local, 'j F Y, H:i')} ({agent.settings.timezone})"


def _day(moment: str, agent: Agent) -> str:
    return format_date(day_for(moment, agent), "j F Y")


def _about_quote(part: dict[str, Any], agent: Agent) -> list[str]:
    written = part.get("written_by_model")
    lines = [f"{'Written by a model' if written else 'Quoted'} from a document. Not a verified answer."]
    for each in part["citations"]:
        since = f", in effect from {_day(each['date'], agent)}" if each["date"] else ""
        overdue = " (its review is overdue)" if each["review_overdue"] else ""
        lines.append(f"Source: {place(each['title'], each)}{since}{overdue}")
        if written:
            lines.append(f"“{each['quote']}”")
    return lines + [f"{place(each['title'], each)} says otherwise: {quote_of(each)}" for each in part["conflicts"]]


def _rows(part: dict[str, Any]) -> str:
    """With tabs between cells, so that they paste into a spreadsheet as a table."""
    if not part["rows"]:
        return "No rows match."
    columns = [
        [
            inert(column.heading),
            *(
                shown if is_number(cell) else inert(shown)
                for cell, shown in zip(column.cells, column.shown, strict=True)
            ),
        ]
        for column in columns_of(part)
    ]
    table = io.StringIO()
    csv.writer(table, csv.excel_tab, lineterminator="\n").writerows(zip(*columns, strict=True))
    cut = f"\nOnly the first {len(part['rows']):,} rows. Do not total them." if part["truncated"] else ""
    return table.getvalue().removesuffix("\n") + cut
