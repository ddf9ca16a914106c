"""The chat model, through any OpenAI-compatible server. Nothing is sent anywhere unless KB_CHAT_MODEL is set."""

import json
import re
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from django.conf import settings
from pydantic import BaseModel, ValidationError

from kb.language.chat_attempts import Order, complete
from kb.language.chat_failures import ChatFailure, Unavailable, Unreadable
from kb.language.chat_requests import Choice
from kb.language.chat_schemas import response_format
from kb.language.masking import Masked
from kb.language.metering import Call, Meter, metered, meters
from kb.switches.state import models_are_stopped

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
    "model_name",
]

M = TypeVar("M", bound=BaseModel)

LONGEST_REPLY = 200_000  # in characters

_PROMPTS = Path(__file__).with_name("prompts")
_ABOUT_PLACEHOLDERS = (
    "\nA placeholder such as [EMAIL_1] stands for a hidden value. Where you need one, copy it exactly."
)
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Reply(Generic[M]):
    value: M
    text: str  # as the model wrote it, placeholders and all
    tokens: int  # in and out
    seconds: float
    model: str = ""  # the one that answered, which may be the fallback


def model_name() -> str:
    """Empty when there is no chat model."""
    return str(settings.KB_CHAT_MODEL)


def enabled() -> bool:
    """Whether a model is set, allowed for the question in hand, and not stopped. The last can change at any moment."""
    return bool(model_name()) and all(meter.allowed for meter in meters()) and not models_are_stopped()


def may_send(sensitivity: int) -> bool:
    """Whether content of this level is within the operator's ceiling."""
    return bool(sensitivity <= settings.KB_CHAT_SENSITIVITY)


def ask(prompt: str, material: str, schema: type[M]) -> Reply[M]:
    """`prompt` names a file in prompts/, with its version. Raises Unavailable or Unreadable.

    The material leaves masked, and the value has the originals back. It has the schema's shape, and deserves no
    other trust.
    """
    if not (model_name() and all(meter.allowed for meter in meters())):
        raise Unavailable("Outside models are not allowed here." if model_name() else "No chat model is set.")
    masked, wanted = Masked(material), response_format(schema)
    instructions = (_PROMPTS / f"{prompt}.md").read_text(encoding="utf-8")
    if masked.text != material:
        instructions += _ABOUT_PLACEHOLDERS
    # The schema is in the text too, for servers that ignore response_format.
    shape = json.dumps(wanted["json_schema"]["schema"])
    instructions += f"\nReply with one JSON object of this schema, and nothing else:\n{shape}"
    leaving = _LONE_SURROGATE.sub("\ufffd", masked.text)
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": leaving}]
    started = time.monotonic()
    choice, call = complete(Order(prompt, messages, wanted))
    try:
        value = _read(choice, schema, masked)
    except Unreadable as failure:
        for meter in meters():
            meter.calls[-1] = replace(call, reply=call.reply[:LONGEST_REPLY], error=str(failure))
        raise
    return Reply(value, call.reply, call.tokens_in + call.tokens_out, time.monotonic() - started, call.model)


def _read(choice: Choice, schema: type[M], masked: Masked) -> M:
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise Unreadable("The chat model declined to answer.")
    if choice.finish_reason == "length":
        raise Unreadable("The chat model's reply was cut off.")
    if len(text := choice.message.content or "") > LONGEST_REPLY:
        raise Unreadable("The chat model's reply is too long.")
    # Without response_format, models put their thoughts, a sentence or a code fence around the object.
    text = _THINKING.sub("", text)
    try:
        return schema.model_validate_json(masked.restore(text[text.find("{") : text.rfind("}") + 1]))
    except ValidationError:
        raise Unreadable("The chat model's reply is not in the form that was asked for.") from None
