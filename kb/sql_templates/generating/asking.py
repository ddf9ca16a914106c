"""Candidates from the chat model. It is told names, types and descriptions, and nothing that it writes is trusted."""

import json
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from kb.errors import Invalid
from kb.language import chat
from kb.review.content import UNSTORABLE
from kb.sql_templates.generating.candidates import Candidate
from kb.sql_templates.generating.schema import Schema
from kb.sql_templates.template import TemplateContent

PROMPT = "templates.v1"
MOST_FROM_MODEL = 12
MOST_EXAMPLES = 8
LONGEST_MATERIAL = 60_000  # in characters


class _Closed(BaseModel):
    """Strict structured output wants every field required, and no other allowed."""

    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})


class WrittenParameter(_Closed):
    name: str
    type: str
    column: str | None
    optional: bool
    default: str | int | None


class Written(_Closed):
    title: str
    questions: list[str]
    sql: str
    parameters: list[WrittenParameter]
    droppable: list[str]

    @property
    def heading(self) -> str:
        return UNSTORABLE.sub("", self.title).strip()[:200] or "Untitled"


class WrittenTemplates(_Closed):
    templates: list[Written]


def ask_model(schema: Schema, tables: Sequence[str], covered: Sequence[str]) -> tuple[str, list[Written]]:
    """The model that answered, and what it wrote. Raises ChatFailure.

    `covered` are titles made from the layer's names: real examples may quote values.
    """
    reached = dict.fromkeys(name for table in tables for name in schema.paths(table))
    material = json.dumps(
        {
            "dialect": schema.layer.engine.label,
            "tables": {name: _described(schema, name) for name in reached},
            "already_covered": list(covered),
        },
        ensure_ascii=False,
    )
    if len(material) > LONGEST_MATERIAL:
        raise chat.ChatFailure("These tables are too much to describe to the chat model at once. Choose fewer.")
    reply = chat.ask(PROMPT, material, WrittenTemplates)
    return reply.model, reply.value.templates[:MOST_FROM_MODEL]


def _described(schema: Schema, name: str) -> dict[str, object]:
    table = schema.layer.tables[name]
    references = {join.many[1]: ".".join(join.one) for join in schema.joins.get(name, [])}
    columns = {}
    for column in schema.columns(name):
        about = table.columns[column]
        said = {
            # What follows in parentheses can be data, as in MySQL's enum('a', 'b').
            "type": schema.types[name, column].partition("(")[0],
            "description": about.description,
            "synonyms": about.synonyms,
            "unit": about.unit,
            "references": references.get(column),
        }
        columns[column] = {field: value for field, value in said.items() if value}
    return {"description": table.description, "columns": columns}


def candidate_from(written: Written, source: str, model: str) -> Candidate:
    """Raises Invalid."""
    parameters = {each.name: each.model_dump(exclude={"name"}) for each in written.parameters}
    if len(parameters) < len(written.parameters):
        raise Invalid("parameters", "A parameter is listed twice.")
    for body in parameters.values():
        if body["type"] in ("value", "period") and body["default"] is not None:
            # Only a scan could confirm it, and it would narrow every answer that does not mention it.
            body.update(default=None, optional=True)
    template = TemplateContent.parse(
        {
            "source": source,
            "questions": written.questions[:MOST_EXAMPLES],
            "description": f"{written.heading.rstrip('.')}. First written by the chat model {model}.",
            "sql": written.sql,
            "parameters": parameters,
            "droppable": written.droppable,
        }
    )
    return Candidate(title=written.heading, template=template, by_model=True)
