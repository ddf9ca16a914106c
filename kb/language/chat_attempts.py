"""Getting an answer from the provider: retries, then the fallback model, within the deadline and the budgets."""

import logging
import random
from dataclasses import dataclass, replace
from importlib import import_module
from time import perf_counter, sleep
from typing import Any

from django.conf import settings

from kb.language import budgets
from kb.language.breaker import breaker_of
from kb.language.chat_failures import Unavailable
from kb.language.chat_requests import Choice, Completion, Fault, Rejected, send
from kb.language.metering import Call, meters
from kb.switches.state import MODELS_STOPPED, models_are_stopped

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 8  # in seconds

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    prompt: str
    messages: list[dict[str, str]]
    response_format: dict[str, Any]


@dataclass(frozen=True)
class _Dialect:
    takes_format: bool = True
    limit: str = "max_tokens"


dialects: dict[tuple[str, str], _Dialect] = {}  # what last worked, by model and prompt


def complete(order: Order) -> tuple[Choice, Call]:
    """Raises Unavailable. Every request is filed with the question's meter, the answered one last."""
    import_module("openai")  # which takes seconds, and they are not the provider's
    models = list(dict.fromkeys(filter(None, [settings.KB_CHAT_MODEL, settings.KB_CHAT_FALLBACK_MODEL])))
    started = perf_counter()
    left = [settings.KB_CHAT_QUESTION_SECONDS - meter.seconds for meter in meters()]
    deadline = started + min(left, default=settings.KB_CHAT_TIMEOUT * len(models))
    causes = []
    try:
        for place, model in enumerate(models):
            # A model that hangs must leave the fallback its share of the time.
            share = (deadline - perf_counter()) / (len(models) - place)
            try:
                return _from_model(order, model, perf_counter() + share)
            except Unavailable as failure:
                causes.append(str(failure))
    finally:
        for meter in meters():
            meter.seconds += perf_counter() - started
    raise Unavailable(" The fallback model failed too. ".join(dict.fromkeys(causes)))


def _from_model(order: Order, model: str, deadline: float) -> tuple[Choice, Call]:
    if perf_counter() >= deadline:
        raise Unavailable("This question's time for the chat model is spent (KB_CHAT_QUESTION_SECONDS).")
    breaker = breaker_of(model)
    if not breaker.admits():
        raise Unavailable("The chat model has been failing, and is not asked for a while.")
    dialect, retries = dialects.get((model, order.prompt), _Dialect()), 0
    while True:
        try:
            answer = _attempt(order, model, dialect, min(settings.KB_CHAT_TIMEOUT, deadline - perf_counter()))
        except Rejected as fault:
            if fault.renames_limit and dialect.limit == "max_tokens":
                dialect = replace(dialect, limit="max_completion_tokens")
            elif dialect.takes_format:
                dialect = replace(dialect, takes_format=False)
            else:
                # The breaker is not told: one asker's overlong question must not switch the model off for all.
                raise Unavailable(str(fault)) from None
        except Fault as fault:
            backoff = min(FIRST_PAUSE * 2**retries, LONGEST_PAUSE) * random.uniform(0.75, 1)
            pause = max(backoff, fault.retry_after or 0)
            if not fault.passing or retries >= settings.KB_CHAT_RETRIES or perf_counter() + pause >= deadline:
                breaker.failed(fault.retry_after)
                log.warning("%s: %s", model, fault)
                raise Unavailable(str(fault)) from None
            retries += 1
            sleep(pause)
        else:
            breaker.answered()
            dialects[model, order.prompt] = dialect
            return answer


def _attempt(order: Order, model: str, dialect: _Dialect, seconds: float) -> tuple[Choice, Call]:
    # Before each request, so that a stop also ends retries and the fallback.
    if models_are_stopped():
        raise Unavailable(MODELS_STOPPED)
    request = {"model": model, "messages": order.messages, dialect.limit: settings.KB_CHAT_REPLY_TOKENS}
    if dialect.takes_format:
        request["response_format"] = order.response_format
    expected = budgets.estimate("".join(message["content"] for message in order.messages))
    held = budgets.reserve(model, expected)
    started = perf_counter()

    def file(reply: str, tokens_in: int, tokens_out: int, estimated: bool, error: str = "") -> Call:
        cost, taken = budgets.cost_of(model, tokens_in, tokens_out), (perf_counter() - started) * 1000
        call = Call(
            order.prompt, model, order.messages, reply, tokens_in, tokens_out, cost, started, taken, error, estimated
        )
        for meter in meters():
            meter.calls.append(call)
        budgets.settle(held, tokens_in + tokens_out, cost)
        return call

    try:
        completion = send(request, seconds)
    except Fault as fault:
        file("", expected if fault.billed else 0, 0, fault.billed, str(fault))
        raise
    choice = completion.choices[0]
    reply = choice.message.content or choice.message.refusal or ""
    return choice, file(reply, *_tokens(completion, expected, reply))


def _tokens(completion: Completion, expected: int, reply: str) -> tuple[int, int, bool]:
    """In, out, and whether either is an estimate. Some servers report zeros, and some only a total."""
    usage = completion.usage
    tokens_out = usage.completion_tokens or budgets.estimate(reply)
    tokens_in = usage.prompt_tokens or max(0, (usage.total_tokens or 0) - tokens_out) or expected
    # A model's hidden reasoning may show in the total alone.
    tokens_out = max(tokens_out, (usage.total_tokens or 0) - tokens_in)
    return tokens_in, tokens_out, not (usage.prompt_tokens and usage.completion_tokens)
