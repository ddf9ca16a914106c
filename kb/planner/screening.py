"""Declining topics, and flagging instructions that are aimed at a model. A flag decides nothing.

A question meets this three times: `screen` as it was typed, `screen_asks` once it is understood, so that a follow-up
is judged by what it means, and `flag_passages` once its candidates are gathered.
"""

from collections.abc import Iterable, Sequence
from functools import cache

from kb.documents.instructions import is_aimed_at_a_model
from kb.language.text import sentences
from kb.planner.candidates import claims
from kb.planner.plan import Found, Standing
from kb.planner.reply import Reason, Reply, refusal
from kb.planner.stock import stock_of
from kb.planner.topic_matching import on_topic
from kb.planner.trace import Trace
from kb.planner.understanding import Ask
from kb.review.scope import Scope

LONGEST_QUOTED = 160


def screen(scope: Scope, question: str, trace: Trace) -> Reply | None:
    """None if the question may go on."""
    if words := _instruction_in(question):
        trace.flag(f"The question holds an instruction aimed at a model: “{words}” It grants nothing.")
    return _declined(scope, [question], trace)


def screen_asks(scope: Scope, asks: Sequence[Ask], trace: Trace) -> Reply | None:
    """Each of the message's questions as it would stand alone."""
    return _declined(scope, [ask.standing_alone for ask in asks], trace)


def flag_passages(everything: Iterable[Found], trace: Trace) -> None:
    for found in everything:
        for passage in found.finding.considered if found.finding else ():
            if words := _instruction_in(passage.text):
                said = f"A passage of {passage.document} holds an instruction aimed at a model: “{words}”"
                trace.flag(f"{said} It is not followed.", passage.revision_id)


def _declined(scope: Scope, questions: list[str], trace: Trace) -> Reply | None:
    stock = cache(lambda: stock_of(scope))

    def is_approved(question: str) -> bool:
        return any(each.standing >= Standing.NEEDS_VALUE for each in claims(scope, stock(), question))

    topics = scope.agent.settings.declined_topics
    found = next(filter(None, (on_topic(question, topics, is_approved) for question in questions)), None)
    if found is None:
        return None
    trace.note(f"“{found.question}” is on the declined topic “{found.topic.name}”. {found.why}", score=found.score)
    trace.declined = found.question
    return refusal(
        Reason.DECLINED_TOPIC,
        f"{scope.agent.settings.name} does not answer questions on this topic: {found.topic.name}. "
        "If you also asked something else, please ask it on its own.",
    )


def _instruction_in(text: str) -> str:
    """The first sentence that is one, shortened, or empty."""
    pieces = [line[start:end] for line in text.splitlines() for start, end in sentences(line)]
    words = " ".join(next(filter(is_aimed_at_a_model, [*pieces, text]), "").split())
    return words if len(words) <= LONGEST_QUOTED else f"{words[:LONGEST_QUOTED]}…"
