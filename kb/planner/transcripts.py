"""Follow-ups from a client that names no conversation, and sends all its earlier questions each time."""

import json
from collections.abc import Sequence

from django.utils.crypto import salted_hmac

from kb.language import chat
from kb.matching.matcher import stored_for
from kb.planner import candidates, conversations, screening
from kb.planner.answering import answer, answer_from
from kb.planner.model_material import previous_question
from kb.planner.models import Turn
from kb.planner.plan import Memory
from kb.planner.reply import Reason
from kb.planner.stages import LONGEST_QUESTION, MOST_ASKS
from kb.planner.stock import Stock, stock_of
from kb.planner.trace import Trace
from kb.planner.understanding import Ask, understand
from kb.review.content import UNSTORABLE
from kb.review.scope import Scope

MOST_REREAD = 4
MOST_CONVERSATIONS = 50  # the asker's latest, in which a transcript is looked for

Choice = tuple[str, str] | None


def answer_last(scope: Scope, questions: Sequence[str], *, pick: Choice = None) -> Turn:
    """Answers the last question, and stores that turn alone.

    Each turn is marked with the transcript that led to it, so the next question usually finds its context stored.
    """
    *earlier, question = questions
    if not earlier:
        turn = answer(scope, question, pick=pick)
    elif (before := _turn_of(scope, earlier)) is None:
        memory, lent = _reread(scope, earlier[-MOST_REREAD:])
        turn = answer_from(scope, question, memory, lent=lent, pick=pick)
    elif before == before.conversation.turns.last():
        turn = answer(scope, question, before.conversation, pick=pick)
    else:
        memory, lent = _as_left_by(scope, before)
        turn = answer_from(scope, question, memory, lent=lent, pick=pick)
    # A stopped agent read nothing, so its turn is no context for the next question.
    if turn.reply["reason"] != Reason.STOPPED:
        Turn.objects.filter(pk=turn.pk).update(memory=turn.memory | {"transcript": _mark(questions)})
    return turn


def _mark(questions: Sequence[str]) -> str:
    return salted_hmac("transcript", json.dumps(list(questions)), algorithm="sha256").hexdigest()


def _turn_of(scope: Scope, questions: Sequence[str]) -> Turn | None:
    recent = conversations.conversations_of(scope)[:MOST_CONVERSATIONS]
    marked = Turn.objects.filter(conversation__in=recent, memory__transcript=_mark(questions))
    return marked.select_related("conversation").last()


def _as_left_by(scope: Scope, turn: Turn) -> tuple[Memory, list[int | None]]:
    """The memory, which lapses with the turn's reply, and the revisions that may have lent it words."""
    if not conversations.shown(scope, [turn])[0].reply:
        return Memory(), []
    lent = turn.conversation.turns.values_list("revisions", flat=True)
    return Memory.model_validate(turn.memory), [pk for each in lent for pk in each]


def _reread(scope: Scope, questions: Sequence[str]) -> tuple[Memory, list[int | None]]:
    """The same, from the questions' words. Nothing is planned, run or stored, and no chat model is called."""
    stock, memory, lent = stock_of(scope), Memory(), list[int | None]()
    with chat.metered(allowed=False):
        for question in questions:
            memory = _after(scope, stock, UNSTORABLE.sub(" ", question).strip(), memory)
            lent += [memory.answer_id, memory.template_id]
    return memory, lent


def _after(scope: Scope, stock: Stock, question: str, memory: Memory) -> Memory:
    if not question or len(question) > LONGEST_QUESTION:
        return memory
    if stored_for(question, stock.questions):
        asks = [Ask(question, (question,))]
    else:
        asks = understand(question, previous_question(memory), stock.questions)
    if len(asks) > MOST_ASKS:
        return memory
    trace = Trace()
    with trace.stage("candidates"):
        if screening.screen(scope, question, trace) or screening.screen_asks(scope, asks, trace):
            return Memory(question=trace.declined)
        found = candidates.gather(scope, stock, asks, memory, trace)
    return candidates.remember(found[-1]) if found else memory
