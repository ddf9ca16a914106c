"""On an open agent, the chat model may answer alone."""

from kb.planner.plan import Found
from kb.planner.reply import Reply
from kb.planner.trace import Trace
from kb.review.scope import Scope


def answer_alone(scope: Scope, question: str, everything: list[Found], refused: Reply, trace: Trace) -> Reply | None:
    """None if the refusal stands."""
    return None
