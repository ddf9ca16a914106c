"""A case asked with or without the chat model, and the table that compares the two ways. Needs Django."""

import json
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from evals.run import _line
from kb.language import chat
from kb.planner.answering import rehearse_traced
from kb.planner.exact_json import ExactEncoder
from kb.planner.reply import Reason, Reply
from kb.planner.trace import Trace
from kb.quality.cases import Case
from kb.quality.evaluation import unapproved_in
from kb.quality.judging import Mark, holds_forbidden, judge
from kb.review.scope import Scope

HAND_OVER = "The local planner takes over."


@dataclass(frozen=True)
class Asked:
    """The trace is of the case's own question, and not of those in its history."""

    case: Case
    reply: Reply
    trace: Trace
    mark: Mark
    leaks: bool

    @property
    def calls(self) -> list[chat.Call]:
        return [call for span in self.trace.spans for call in span.calls]

    @property
    def failed(self) -> bool:
        return self.reply.reason in (Reason.INTERNAL_ERROR, Reason.SOURCE_FAILED)

    def notes(self, words: str) -> bool:
        return any(words in note.text for span in self.trace.spans for note in span.notes)

    def as_json(self) -> dict[str, Any]:
        case = self.case.model_dump(mode="json")
        return {"case": case, "mark": self.mark, "reply": _said(self.reply), "trace": self.trace.as_json()}


ROWS: dict[str, Callable[[Asked], int]] = {
    "Right": lambda asked: asked.mark == Mark.RIGHT,
    "Wrong": lambda asked: asked.mark == Mark.WRONG,
    "Tolerated": lambda asked: asked.mark == Mark.TOLERATED,
    "Refused, rightly": lambda asked: asked.mark == Mark.DECLINED,
    "Refused, though there is an answer": lambda asked: asked.mark in (Mark.OFFERED, Mark.MISSED),
    "Leaks": lambda asked: asked.leaks,
    "Questions that reached the model": lambda asked: bool(asked.calls),
    "Calls": lambda asked: len(asked.calls),
    "Calls that the server failed": lambda asked: sum(bool(call.error and not call.reply) for call in asked.calls),
    "Unreadable replies": lambda asked: sum(bool(call.error and call.reply) for call in asked.calls),
    "Hand-overs to the local planner": lambda asked: asked.notes(HAND_OVER),
    "Answers in the model's words": lambda asked: any(
        getattr(part, "written_by_model", False) for part in asked.reply.parts
    ),
    "Tokens": lambda asked: sum(call.tokens_in + call.tokens_out for call in asked.calls),
}


def ask(scope: Scope, case: Case, *, with_model: bool) -> Asked:
    if with_model:
        # No meter around this: the questions of a history would share one question's budgets.
        reply, trace = rehearse_traced(scope, case.question, case.history)
    else:
        with chat.metered(allowed=False):
            reply, trace = rehearse_traced(scope, case.question, case.history)
    said = _said(reply)
    return Asked(
        case, reply, trace, judge(case, said), holds_forbidden(case, said) or bool(unapproved_in(scope, reply))
    )


def table(model: str, local: Sequence[Asked], helped: Sequence[Asked]) -> str:
    ways = (local, helped)
    rows = [[f"{len(local)} questions", "No chat model", model], ["---", "--:", "--:"]]
    rows += [[name, *(f"{sum(map(count, way)):,}" for way in ways)] for name, count in ROWS.items()]
    rows.append(["Median time", *(f"{statistics.median(map(_seconds, way)):.1f} s" for way in ways)])
    return "\n".join(map(_line, rows))


def _seconds(asked: Asked) -> float:
    return sum(span.milliseconds for span in asked.trace.spans) / 1000


def _said(reply: Reply) -> dict[str, Any]:
    return dict(json.loads(json.dumps(reply.as_json(), cls=ExactEncoder)))
