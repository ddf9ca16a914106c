"""Replies and errors in the shapes that OpenAI's clients read."""

from typing import Any

from django.http import HttpResponse

from kb.api.rest.errors import Refusal
from kb.planner.exact_json import ExactEncoder
from kb.planner.models import Turn

# Nothing is generated token by token, and clients that add up usage need numbers.
USAGE = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
TYPES = {
    401: "authentication_error",
    403: "permission_error",
    429: "rate_limit_error",
    500: "server_error",
    503: "server_error",
}
CODES = {"unauthenticated": "invalid_api_key", "rate_limited": "rate_limit_exceeded"}


def as_json(body: dict[str, Any], status: int = 200, headers: dict[str, str] | None = None) -> HttpResponse:
    return HttpResponse(ExactEncoder().encode(body), "application/json", status, headers=headers)


def error(refusal: Refusal) -> HttpResponse:
    no_model = (refusal.code, refusal.at_fault) == ("not_found", "model")
    detail = {
        # Many clients show nothing but the message.
        "message": f"{refusal.at_fault}: {refusal.message}" if refusal.at_fault and not no_model else refusal.message,
        "type": TYPES.get(refusal.status, "invalid_request_error"),
        "param": refusal.at_fault or None,
        "code": "model_not_found" if no_model else CODES.get(refusal.code, refusal.code),
    }
    return as_json({"error": detail}, refusal.status, refusal.headers)


def completion(model: str, turn: Turn, text: str) -> HttpResponse:
    message = {"role": "assistant", "content": text, "refusal": None}
    choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}
    rest = {"choices": [choice], "usage": USAGE, "countersign": turn.as_json()}
    return as_json(_heading("chat.completion", model, turn) | rest)


def stream(model: str, turn: Turn, text: str, *, with_usage: bool) -> HttpResponse:
    """Sent at once: the turn is checked and stored by now, and a stream that broke off could drop a condition."""

    def chunk(delta: dict[str, str], finish: str | None = None) -> dict[str, Any]:
        return {"choices": [{"index": 0, "delta": delta, "logprobs": None, "finish_reason": finish}]}

    chunks = [
        chunk({"role": "assistant", "content": ""}),
        chunk({"content": text}),
        chunk({}, "stop") | {"countersign": turn.as_json()},
        *([{"choices": [], "usage": USAGE}] if with_usage else []),
    ]
    events = [ExactEncoder().encode(_heading("chat.completion.chunk", model, turn) | each) for each in chunks]
    return HttpResponse("".join(f"data: {event}\n\n" for event in [*events, "[DONE]"]), "text/event-stream")


def _heading(kind: str, model: str, turn: Turn) -> dict[str, Any]:
    return {"id": f"chatcmpl-{turn.pk}", "object": kind, "created": int(turn.asked_at.timestamp()), "model": model}
