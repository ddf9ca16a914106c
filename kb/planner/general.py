"""On an open agent, the chat model may answer alone. It is sent the question, and no content."""

import json

from pydantic import BaseModel, ConfigDict

from kb.language import chat
from kb.planner.plan import Found
from kb.planner.reply import GeneralPart, Outcome, Reason, Reply
from kb.planner.trace import Trace
from kb.review.agents import Mode
from kb.review.content import UNSTORABLE
from kb.review.scope import Scope

PROMPT = "general.v1"
LONGEST_ANSWER = 4000


class GeneralAnswer(BaseModel):
    model_config = ConfigDict(extra="forbid")

    answer: str


def answer_alone(scope: Scope, question: str, everything: list[Found], refused: Reply, trace: Trace) -> Reply | None:
    """None if the refusal stands. It weighs only what the asker may see, so a hidden item changes nothing."""
    if scope.agent.settings.mode != Mode.OPEN or not chat.enabled():
        return None
    if refused.reason != Reason.NO_VERIFIED_ANSWER or not everything or any(map(_is_claimed, everything)):
        return None
    material = {"message": question, "questions": [found.ask.standing_alone for found in everything]}
    try:
        reply = chat.ask(PROMPT, json.dumps(material, ensure_ascii=False), GeneralAnswer)
    except chat.ChatFailure as failure:
        trace.note(f"No general answer. {failure}")
        return None
    text = UNSTORABLE.sub("", reply.value.answer).strip()
    if not 0 < len(text) <= LONGEST_ANSWER:
        trace.note("The chat model's general answer is too long." if text else "The chat model has no general answer.")
        return None
    trace.note("Nothing approved applies, so the chat model answered alone. Nothing checked its answer.")
    return Reply(Outcome.ANSWERED, parts=[GeneralPart(text=text)])


def _is_claimed(found: Found) -> bool:
    if any(each.standing.blocks or each.down for each in found.candidates):
        return True
    # Near passages with no confidence were held back by a rule, as when a document with more authority may differ.
    finding = found.finding
    return bool(finding and (finding.text or (finding.results and finding.confidence is None)))
