"""The ways to ask. Chat, API and commands all come through `answer`, and previews through `rehearse`."""

from collections.abc import Callable, Sequence

from kb.documents.search import Passage, search
from kb.errors import Problem
from kb.planner import conversations, metrics
from kb.planner.models import Conversation, Turn
from kb.planner.plan import Memory
from kb.planner.reply import Reason, Reply, refusal
from kb.planner.stages import LONGEST_QUESTION, take_turn, too_long
from kb.planner.stock import Stock
from kb.planner.trace import Trace
from kb.review.agents import Mode
from kb.review.content import UNSTORABLE
from kb.review.scope import Scope
from kb.switches.state import AGENT_STOPPED, agent_is_stopped, require_running


def answer(
    scope: Scope,
    question: str,
    conversation: Conversation | None = None,
    *,
    pick: tuple[str, str] | None = None,
    on_stage: Callable[[str], None] | None = None,
) -> Turn:
    """Answers, asks back or refuses, and stores the turn.

    `pick` is the kind and key of an option that was chosen. `on_stage` is told each stage's name as it begins.
    """
    before = conversations.memory_of(scope, conversation)
    return answer_from(scope, question, before, conversation=conversation, pick=pick, on_stage=on_stage)


def answer_from(
    scope: Scope,
    question: str,
    before: Memory,
    *,
    conversation: Conversation | None = None,
    lent: Sequence[int | None] = (),
    pick: tuple[str, str] | None = None,
    on_stage: Callable[[str], None] | None = None,
) -> Turn:
    """As `answer`, from a given memory. `lent` names the revisions outside the conversation whose words it may hold."""
    question = UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", question)
    stopped = refusal(Reason.STOPPED, AGENT_STOPPED)
    if agent_is_stopped(scope.agent.slug):
        reply, trace, memory = stopped, Trace(), before
        with trace.stage("screen"):
            trace.note(AGENT_STOPPED)
    else:
        reply, trace, memory = take_turn(scope, question, before, pick, None, on_stage)
        # A stop also holds back an answer that was on its way.
        if agent_is_stopped(scope.agent.slug):
            reply, memory = stopped, before
    trace.holding(lent)
    picked = ":".join(pick) if pick and reply.parts else ""
    turn = conversations.store(scope, conversation, question[:LONGEST_QUESTION], reply, trace, memory, picked=picked)
    metrics.count(reply, trace)
    return turn


def rehearse(scope: Scope, question: str, history: Sequence[str] = ()) -> Reply:
    """The reply that `answer` would give after the earlier questions. Nothing is stored.

    It works on a stopped agent too, so that staff can test a correction before they resume.
    """
    return rehearse_traced(scope, question, history)[0]


def rehearse_traced(
    scope: Scope, question: str, history: Sequence[str] = (), stock: Stock | None = None
) -> tuple[Reply, Trace]:
    """With the last question's trace. A preview gives its own `stock`, and keeps it for many questions."""
    memory = Memory()
    for each in (*history, question):
        reply, trace, memory = take_turn(scope, UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", each), memory, None, stock)
    return reply, trace


def answer_after(scope: Scope, history: list[str], question: str) -> Turn:
    """Asks the earlier questions first, in the same new conversation."""
    conversation = None
    for earlier in history:
        conversation = answer(scope, earlier, conversation).conversation
    return answer(scope, question, conversation)


def passages_for(scope: Scope, question: str) -> list[Passage]:
    """Search results, which are not an answer. An agent that is verified-only shows none."""
    require_running(scope.agent.slug)
    if len(question) > LONGEST_QUESTION:
        raise Problem(too_long(question))
    if scope.agent.settings.mode == Mode.VERIFIED_ONLY or not question.strip():
        return []
    return search(scope, UNSTORABLE.sub(" ", question))
