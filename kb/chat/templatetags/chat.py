import json
from dataclasses import asdict
from typing import Any
from uuid import UUID

from django import template

from kb.chat.charts import charts_for
from kb.chat.copying import copy_of, day_for, moment_for
from kb.chat.tables import columns_of, quote_of
from kb.documents.blocks import cells
from kb.planner.models import Turn
from kb.planner.reply import QAPart
from kb.quality.recalls.alerts import Alert
from kb.review.agents import Agent

register = template.Library()
register.filter(quote_of)
register.filter(day_for)
register.filter(moment_for)


@register.filter
def copy_for(part: dict[str, Any] | QAPart, agent: Agent) -> str:
    return json.dumps(copy_of(part if isinstance(part, dict) else asdict(part), agent), ensure_ascii=False)


@register.filter
def of_turn(alerts: dict[UUID, list[Alert]] | None, turn: Turn) -> list[Alert]:
    return alerts.get(turn.pk, []) if alerts else []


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
