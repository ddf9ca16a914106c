"""Checks of the servers that the operator has named. Nothing else is called."""

from collections.abc import Iterator
from contextlib import suppress

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend

from kb.language.chat_requests import Fault, Rejected, send
from kb.operations.doctor.findings import Finding, cause, fault, ok, skipped
from kb.switches.state import MODELS_STOPPED, models_are_stopped

PATIENCE = 30  # in seconds


def chat_model() -> Iterator[Finding]:
    if not settings.KB_CHAT_MODEL:
        yield skipped("KB_CHAT_MODEL is not set.")
    elif models_are_stopped():
        yield skipped(MODELS_STOPPED)
    else:
        for model in dict.fromkeys(filter(None, [settings.KB_CHAT_MODEL, settings.KB_CHAT_FALLBACK_MODEL])):
            try:
                _greet(model)
            except Fault as error:
                remedy = "Check OPENAI_BASE_URL, OPENAI_API_KEY, the model's name and the provider's status."
                yield fault(f"{model}: {error}", remedy)
            else:
                yield ok(f"{model} answers.")


def _greet(model: str) -> None:
    request = {"model": model, "messages": [{"role": "user", "content": "Reply with OK."}]}
    try:
        send(request | {"max_tokens": 16}, PATIENCE)
    except Rejected as rejection:
        if not rejection.renames_limit:
            raise
        # Such models reason before they reply, and some fail if they are cut off.
        send(request | {"max_completion_tokens": settings.KB_CHAT_REPLY_TOKENS}, PATIENCE)


def mail() -> Iterator[Finding]:
    if not settings.SMTP:
        yield skipped("KB_SMTP_URL is not set.")
        return
    server = EmailBackend(**settings.SMTP)
    try:
        server.open()
    except OSError as error:
        remedy = "Check the scheme, host, port, user and password in KB_SMTP_URL."
        yield fault(f"The mail server does not admit us: {cause(error)}.", remedy)
    else:
        yield ok("The mail server admits us. Nothing was sent.")
    finally:
        with suppress(OSError):
            server.close()
