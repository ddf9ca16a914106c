from datetime import date, datetime
from typing import Any

from django import template
from django.utils.dateformat import format as format_date

from kb.chat.charts import charts_for
from kb.chat.tables import columns_of, quote_of
from kb.documents.blocks import cells
from kb.review.agents import Agent

register = template.Library()
register.filter(quote_of)


@register.filter
def day_for(moment: str, agent: Agent) -> date:
    """The day of an ISO date or time, in the agent's time zone."""
    parsed = datetime.fromisoformat(moment)
    return (parsed.astimezone(agent.zone) if parsed.tzinfo else parsed).date()


@register.filter
def moment_for(moment: str, agent: Agent) -> str:
    return (
        format_date(datetime.fromisoformat(moment).astimezone(agent.zone), "j F Y, H:i")
        + f" ({agent.settings.timezone})"
    )


@register.inclusion_tag("chat/table.html")
def result_table(part: dict[str, Any]) -> dict[str, Any]:
    columns = columns_of(part)
    rows = [[(column.shown[i], column.is_measure) for column in columns] for i in range(len(part["rows"]))]
    return {"columns": columns, "rows": rows, "charts": charts_for(part)}


@register.inclusion_tag("chat/table.html")
def document_table(markdown: str) -> dict[str, Any]:
    heading, *rows = (cells(line) for line in markdown.split("\n"))
    return {
        "columns": [{"heading": name} for name in heading],
        "rows": [[(cell, False) for cell in row] for row in rows if set(row) != {"---"}],
    }
