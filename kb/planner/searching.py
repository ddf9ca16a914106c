"""A search whose passages leave the server. It is screened and recorded as an answer is, so that recalls reach it."""

from kb.documents.citing import cite
from kb.errors import Problem
from kb.planner import conversations, screening
from kb.planner.answering import passages_for
from kb.planner.models import Turn
from kb.planner.plan import Memory
from kb.planner.reply import DocumentsPart, Outcome, Reason, Reply, refusal
from kb.planner.running import cited
from kb.planner.stages import LONGEST_QUESTION
from kb.planner.trace import Trace
from kb.review.agents import Mode
from kb.review.content import UNSTORABLE
from kb.review.scope import Scope
from kb.switches.state import require_running


def recorded_search(scope: Scope, query: str, most: int) -> Turn:
    """The passages are the citations of the reply's one part, best first."""
    require_running(scope.agent.slug)
    if scope.agent.settings.mode == Mode.VERIFIED_ONLY:
        raise Problem(f"{scope.agent.settings.name} gives only verified answers, so it has no documents to search.")
    query, trace = UNSTORABLE.sub(" ", query).strip(), Trace()
    if not 0 < len(query) <= LONGEST_QUESTION:
        raise Problem(f"A search takes 1 to {LONGEST_QUESTION:,} characters, and this has {len(query):,}.")
    with trace.stage("screen"):
        declined = screening.screen(scope, query, trace)
    reply = declined or _found(scope, query, most, trace)
    # A stop also holds back a search that was on its way.
    require_running(scope.agent.slug)
    return conversations.store(scope, None, query, reply, trace, Memory(question=query))


def _found(scope: Scope, query: str, most: int, trace: Trace) -> Reply:
    with trace.stage("candidates"):
        trace.note("This was a search of the documents. Nothing judged whether its passages answer the question.")
        passages = [each for each in passages_for(scope, query) if each.text][:most]
        citations = cited(scope, [cite(each, (each.start, each.end)) for each in passages])
    if not citations:
        return refusal(Reason.NO_VERIFIED_ANSWER, "The search found no passages.")
    return Reply(Outcome.ANSWERED, parts=[DocumentsPart(text=citations[0].quote, citations=citations, conflicts=[])])
