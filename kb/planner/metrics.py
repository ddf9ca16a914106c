"""What Prometheus is told of each answer. Labels are fixed words: never a question, an asker or an agent."""

from time import perf_counter

from prometheus_client import Counter, Histogram

from kb.planner.reply import Reply
from kb.planner.trace import Trace

BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)

QUESTIONS = Counter("kb_questions", "Questions that got a reply.", ["outcome", "reason"])
PARTS = Counter("kb_answer_parts", "Parts of answers, by their layer.", ["kind"])
SECONDS = Histogram("kb_question_seconds", "Time from a question's first stage to its stored reply.", buckets=BUCKETS)
STAGES = Histogram("kb_stage_seconds", "Time in each stage of a question.", ["stage"], buckets=BUCKETS)
CALLS = Counter("kb_chat_model_calls", "Requests to the chat model for questions.", ["result"])
TOKENS = Counter("kb_chat_model_tokens", "Their tokens, in and out.")


def count(reply: Reply, trace: Trace) -> None:
    QUESTIONS.labels(reply.outcome, reply.reason or "none").inc()
    SECONDS.observe(perf_counter() - trace.origin)
    for part in reply.parts:
        PARTS.labels(part.kind).inc()
    for span in trace.spans:
        STAGES.labels(span.stage).observe(span.milliseconds / 1000)
        for call in span.calls:
            CALLS.labels("failed" if call.error else "answered").inc()
            TOKENS.inc(call.tokens_in + call.tokens_out)
