"""One question's way, from top to bottom. It stores nothing."""

import logging
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from kb.errors import Problem, Stale
from kb.language import chat
from kb.matching.matcher import stored_for
from kb.planner import candidates, general, model_checking, model_planning, proposals, screening
from kb.planner.checking import objection
from kb.planner.choosing import NO_ANSWER, choose
from kb.planner.model_leeway import is_stored
from kb.planner.model_material import previous_question, require_sendable_readings
from kb.planner.model_rewriting import reread
from kb.planner.plan import MOST_STEPS, Found, Memory
from kb.planner.reply import Outcome, Reason, Reply, refusal
from kb.planner.running import cited, run
from kb.planner.stock import Stock, stock_of
from kb.planner.trace import Trace
from kb.planner.understanding import Ask, understand
from kb.review.scope import Scope

LONGEST_QUESTION = 5000
# More questions than this cannot come down to three steps, so they are refused before any is matched.
MOST_ASKS = 2 * MOST_STEPS

log = logging.getLogger(__name__)


@dataclass
class _Progress:
    """What the way has produced so far, which is kept even if it ends early."""

    trace: Trace = field(default_factory=Trace)
    found: list[Found] = field(default_factory=list)


def take_turn(
    scope: Scope,
    question: str,
    memory: Memory,
    pick: tuple[str, str] | None,
    stock: Stock | None,
    on_stage: Callable[[str], None] | None = None,
) -> tuple[Reply, Trace, Memory]:
    progress = _Progress(Trace(on_stage=on_stage))
    try:
        with progress.trace.metering(scope):
            reply = _reply(scope, question.strip(), memory, pick, stock, progress)
    except Exception:
        log.exception("A question to %s failed", scope.agent.slug)
        reply = refusal(Reason.INTERNAL_ERROR, "Something went wrong on our side, so I will not guess. Try again.")
    if progress.trace.declined:
        return reply, progress.trace, Memory(question=progress.trace.declined)
    return reply, progress.trace, candidates.remember(progress.found[-1]) if progress.found else memory


def too_long(question: str) -> str:
    return f"A question can have up to {LONGEST_QUESTION:,} characters, and this has {len(question):,}."


def _reply(
    scope: Scope, question: str, memory: Memory, pick: tuple[str, str] | None, stock: Stock | None, progress: _Progress
) -> Reply:
    trace = progress.trace
    with trace.stage("screen"):
        if len(question) > LONGEST_QUESTION:
            return refusal(Reason.QUESTION_TOO_LONG, too_long(question))
        if all(character.isspace() or unicodedata.category(character) in ("Cc", "Cf") for character in question):
            return refusal(Reason.EMPTY_QUESTION, "The question is empty. Type what you would like to know.")
        if declined := screening.screen(scope, question, trace):
            return declined

    with trace.stage("understand"):
        stock = stock or stock_of(scope)
        if pick or stored_for(question, stock.questions):
            asks = [Ask(question, (question,))]
        else:
            asks = understand(question, previous_question(memory), stock.questions)
        if len(asks) > MOST_ASKS:
            return refusal(Reason.TOO_MANY_STEPS, proposals.TOO_MANY)
        if declined := screening.screen_asks(scope, asks, trace):
            return declined
        for ask in asks:
            trace.note(f"Question: “{ask.readings[0]}”")

    with trace.stage("candidates"):
        if pick:
            progress.found = [candidates.picked(scope, stock, question, *pick, trace)]
        else:
            progress.found = candidates.gather(scope, stock, asks, memory, trace)
        screening.flag_passages(progress.found, trace)

    if chat.enabled() and not pick and not all(is_stored(stock, found) for found in progress.found):
        trace.holding([memory.answer_id, memory.template_id])
        try:
            require_sendable_readings(question, memory, progress.found)
            return _conclusion(scope, stock, question, memory, progress)
        except chat.Unavailable as failure:
            trace.note(f"{failure} The local planner takes over.")
    with chat.metered(allowed=False):
        return _conclusion(scope, stock, question, memory, progress)


def _conclusion(scope: Scope, stock: Stock, question: str, memory: Memory, progress: _Progress) -> Reply:
    """Plan, check and run, with the chat model if it is enabled. Its reading is remembered only if the plan passes."""
    # Asked once: if calls are stopped midway, a plan that the model made must not go on without its check.
    trace, read, with_model = progress.trace, progress.found, chat.enabled()
    with trace.stage("plan"):
        if with_model and (read := reread(scope, stock, question, memory, read, trace)) is not progress.found:
            if declined := screening.screen_asks(scope, [found.ask for found in read], trace):
                return declined
            screening.flag_passages(read, trace)
        everything = proposals.folded(scope, stock, read)
        if with_model:
            planned = model_planning.plan(scope, stock, memory, everything, trace)
            everything = planned or proposals.folded(scope, stock, progress.found)
        plan = choose(everything)
        if len(everything if isinstance(plan, Reply) else plan.steps) > MOST_STEPS:
            return proposals.too_many(scope, stock, everything)
        if isinstance(plan, Reply):
            trace.note("No plan answers the whole question.")
            nearest = [each for found in everything if found.finding for each in found.finding.results]
            refused = replace(plan, search_results=cited(scope, nearest[:MOST_STEPS]))
            return general.answer_alone(scope, question, everything, refused, trace) or refused
        trace.note(f"Steps: {', '.join(step.kind for step in plan.steps)}.")

    with trace.stage("check"):
        problem = objection(scope, stock, plan, everything)
        trace.note(problem or "Each step is a candidate, each value is traced, and no question is left over.")
        if problem or (with_model and not model_checking.approves(question, memory, everything, trace)):
            return refusal(Reason.PLAN_REJECTED, NO_ANSWER)

    with trace.stage("run"):
        progress.found = everything
        try:
            return Reply(Outcome.ANSWERED, parts=run(scope, plan, trace, everything))
        except Problem as failure:
            trace.note(str(failure))
            return refusal(Reason.PLAN_REJECTED if isinstance(failure, Stale) else Reason.SOURCE_FAILED, str(failure))
