"""The chat model, through any OpenAI-compatible server. Nothing is sent anywhere unless KB_CHAT_MODEL is set."""

import asyncio
import json
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from django.conf import settings
from pydantic import BaseModel, ValidationError

from kb.language.chat_failures import ChatFailure, Unavailable, Unreadable
from kb.language.metering import Call, Meter, metered, meters

__all__ = [
    "Call",
    "ChatFailure",
    "Meter",
    "Reply",
    "Unavailable",
    "Unreadable",
    "ask",
    "enabled",
    "may_send",
    "metered",
]

M = TypeVar("M", bound=BaseModel)

LONGEST_REPLY = 200_000  # in characters

_PROMPTS = Path(__file__).with_name("prompts")
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


@dataclass(frozen=True)
class Reply(Generic[M]):
    value: M
    text: str  # as the model wrote it
    tokens: int | None  # in and out, if the server counts them
    seconds: float


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int | None = None


class _Completion(BaseModel):
    """The openai package does not validate what a server returns."""

    choices: list[_Choice]
    usage: _Usage | None = None


def model_name() -> str:
    """Empty when there is no chat model."""
    return str(settings.KB_CHAT_MODEL)


def enabled() -> bool:
    return bool(model_name()) and all(meter.allowed for meter in meters())


def may_send(sensitivity: int) -> bool:
    return bool(sensitivity <= settings.KB_CHAT_SENSITIVITY)


def ask(prompt: str, material: str, schema: type[M]) -> Reply[M]:
    """`prompt` names a file in prompts/, with its version. Raises ChatFailure.

    The reply has the schema's shape, and deserves no other trust.
    """
    if not enabled():
        raise Unavailable("No chat model is set.")
    shape = schema.model_json_schema()
    # The schema is in the text too, for servers that ignore response_format.
    instructions = (_PROMPTS / f"{prompt}.md").read_text(encoding="utf-8")
    instructions += f"\nReply with one JSON object of this schema, and nothing else:\n{json.dumps(shape)}"
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": material}]
    wanted = {"type": "json_schema", "json_schema": {"name": schema.__name__, "schema": shape, "strict": True}}
    started = time.monotonic()
    body = asyncio.run(_send(messages, wanted))
    try:
        completion = _Completion.model_validate_json(body)
        choice = completion.choices[0]
    except (ValidationError, IndexError):
        raise Unavailable("The provider's reply is not a chat completion. Check OPENAI_BASE_URL.") from None
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise Unreadable("The chat model declined to answer.")
    if choice.finish_reason == "length":
        raise Unreadable("The chat model's reply was cut off.")
    text = choice.message.content or ""
    tokens = completion.usage.total_tokens if completion.usage else None
    return Reply(_read(text, schema), text, tokens, time.monotonic() - started)


async def _send(messages: Any, response_format: Any) -> bytes:
    """Asynchronous for the sake of one deadline: the client's own timeout starts again with each byte that arrives."""
    import openai

    client = openai.AsyncOpenAI(
        base_url=settings.OPENAI_BASE_URL,
        # The client insists on a key, though local servers need none.
        api_key=settings.OPENAI_API_KEY or "none",
        timeout=None,
        max_retries=0,
    )
    create = client.chat.completions.with_raw_response.create
    try:
        async with client, asyncio.timeout(settings.KB_CHAT_TIMEOUT):
            try:
                response = await create(model=model_name(), messages=messages, response_format=response_format)
            except (openai.BadRequestError, openai.UnprocessableEntityError):
                # Some servers refuse a response_format that they do not know.
                response = await create(model=model_name(), messages=messages)
            return response.content
    except TimeoutError:
        raise Unavailable(f"The chat model did not answer within {settings.KB_CHAT_TIMEOUT:g} seconds.") from None
    except openai.APIStatusError as error:
        hint = {401: " Check OPENAI_API_KEY.", 404: " Check KB_CHAT_MODEL and OPENAI_BASE_URL."}
        status = error.status_code
        raise Unavailable(f"The chat model's provider answered with error {status}.{hint.get(status, '')}") from None
    except openai.OpenAIError:
        raise Unavailable("The chat model's provider cannot be reached.") from None


def _read(text: str, schema: type[M]) -> M:
    """Without response_format, models put their thoughts, a sentence or a code fence around the object."""
    if len(text) > LONGEST_REPLY:
        raise Unreadable("The chat model's reply is too long.")
    text = _THINKING.sub("", text)
    try:
        return schema.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        raise Unreadable("The chat model's reply is not in the form that was asked for.") from None
