"""The chat model's check of a plan that code has passed. It can only refuse."""

import json

from pydantic import BaseModel, ConfigDict, Field, StrictBool

from kb.language import chat
from kb.planner.model_material import described, earlier_question, values_of
from kb.planner.plan import Found, Memory
from kb.planner.trace import Trace

PROMPT = "checking.v1"


class Verdict(BaseModel):
    model_config = ConfigDict(extra="forbid")

    # A small model can talk on until it is cut off, before its verdict.
    reason: str = Field(json_schema_extra={"maxLength": 200})
    answers: StrictBool


def approves(message: str, memory: Memory, everything: list[Found], trace: Trace) -> bool:
    """It is shown the asker's own message, and no rewriting of it. Raises Unavailable."""
    chosen = {found.chosen.step: found.chosen for found in everything if found.chosen}
    steps = [described(candidate) | {"values": values_of(step)} for step, candidate in chosen.items()]
    material = json.dumps({"earlier": earlier_question(memory), "message": message, "steps": steps}, ensure_ascii=False)
    try:
        answers = chat.ask(PROMPT, material, Verdict).value.answers
    except chat.Unreadable as failure:
        trace.note(f"The chat model's check cannot be read. {failure}")
        return False
    trace.note(f"The chat model finds that the plan {'answers' if answers else 'does not answer'} the question.")
    return answers
