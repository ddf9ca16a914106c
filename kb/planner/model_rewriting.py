"""A second reading of a message by the chat model: split into questions, each made to stand alone."""

import json
import re
from dataclasses import replace

from pydantic import BaseModel, ConfigDict, Field

from kb.language import chat
from kb.language.text import fold
from kb.planner import candidates, model_faithfulness
from kb.planner.model_material import earlier_question
from kb.planner.plan import MOST_STEPS, Found, Memory, Standing, Step
from kb.planner.reply import DOCUMENTS
from kb.planner.stock import Stock
from kb.planner.trace import Trace
from kb.planner.understanding import Ask
from kb.review.scope import Scope
from kb.sql_templates.filling import Filling, Origin, Value

PROMPT = "rewriting.v1"
LONGEST = 600  # characters, of a message and of each rewriting


class Rewritten(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    words: str
    alone: str


class Rewriting(BaseModel):
    model_config = ConfigDict(extra="forbid")

    questions: list[Rewritten] = Field(json_schema_extra={"maxItems": 2 * MOST_STEPS})


def reread(scope: Scope, stock: Stock, message: str, memory: Memory, local: list[Found], trace: Trace) -> list[Found]:
    """The candidates for the model's reading if it is faithful and gets further, or `local`. Raises Unavailable."""
    previous = earlier_question(memory)
    settled = len(_approved(local)) == len(local) or any(found.standing == Standing.SUSPENDED for found in local)
    if settled or len(message) > LONGEST or not (previous or model_faithfulness.JOINT.search(message)):
        return local
    try:
        material = json.dumps({"earlier": previous, "message": message}, ensure_ascii=False)
        parts = [(each.words, each.alone) for each in chat.ask(PROMPT, material, Rewriting).value.questions]
    except chat.Unreadable as failure:
        trace.note(f"{failure} The local reading stands.")
        return local
    if not 0 < len(parts) <= 2 * MOST_STEPS or any(len(text) > LONGEST for part in parts for text in part):
        trace.note("The chat model's reading is empty or too long. The local reading stands.")
        return local
    if [fold(alone) for _, alone in parts] == [fold(found.reading) for found in local]:
        return local
    if fault := model_faithfulness.fault(message, previous, parts, stock.questions):
        trace.note(f"The chat model's reading is not faithful. {fault} The local reading stands.")
        return local
    trace.note("The chat model reads the message another way.")
    other = candidates.gather(scope, stock, [Ask(words, (alone,)) for words, alone in parts], memory, trace)
    # A claim that only this reading brings to light must still keep the less governed layers from answering.
    claims = [found for found in other if not found.chosen and _is_claimed(found)]
    if any(found.standing == Standing.SUSPENDED for found in claims) or (claims and not any(map(_is_claimed, local))):
        return [replace(found, ask=replace(found.ask, leans=True)) for found in other]
    if _gets_further(other, local) and _follows(other[0], message, memory):
        return other
    trace.note("That reading gets no further. The local reading stands.")
    return local


def _approved(everything: list[Found]) -> list[Step]:
    return [found.chosen.step for found in everything if found.chosen and found.chosen.step.kind != DOCUMENTS]


def _is_claimed(found: Found) -> bool:
    return any(each.standing.blocks and each.step.kind != DOCUMENTS for each in found.candidates)


def _gets_further(other: list[Found], local: list[Found]) -> bool:
    ours, theirs = _approved(local), _approved(other)
    # Two parts that reach the same step were never two questions.
    if not all(found.chosen for found in other) or len(set(theirs)) < len(theirs) or not set(ours) <= set(theirs):
        return False
    gaps = [found for found in local if not found.chosen]
    if len(theirs) < len(other) and any(found.standing.blocks for found in gaps):
        return False
    return bool(gaps) or len(theirs) > len(ours)


def _follows(first: Found, message: str, memory: Memory) -> bool:
    """Words alone do not show what the last step was, so a follow-up is held against that too."""
    assert first.chosen is not None
    step = first.chosen.step
    if memory.answer_id and step.revision_id == memory.answer_id:
        return first.chosen.stored
    if memory.filling is None or not (fillings := [each.filling for each in (step, *step.steps) if each.filling]):
        return True
    same = step.revision_id == memory.template_id
    return all(_keeps_values(filling, memory.filling, message, same_template=same) for filling in fillings)


def _keeps_values(filling: Filling, earlier: Filling, message: str, *, same_template: bool) -> bool:
    before = {value.name: _content(value) for value in earlier.values if value.origin != Origin.DEFAULT}
    now = {value.name: value for value in filling.values if value.origin != Origin.DEFAULT}
    new = {name for name, value in now.items() if _content(value) != before.get(name)}
    typed = all(stands_in(words, message) for name in new for words in now[name].words)
    return typed and before.keys() <= now.keys() and not (same_template and new and filling.dropped != earlier.dropped)


def _content(value: Value) -> object:
    return frozenset(value.texts), value.period, value.number


def stands_in(words: str, text: str) -> bool:
    return bool(words.strip() and re.search(rf"(?<!\w){re.escape(fold(words))}(?!\w)", fold(text)))
