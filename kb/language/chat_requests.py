"""One request to the provider, and what its answer or its failure means."""

import asyncio
import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from django.conf import settings
from pydantic import BaseModel, Field, ValidationError, ValidatorFunctionWrapHandler, field_validator

LONGEST_BODY = 4_000_000  # in bytes

_HINTS = {401: " Check OPENAI_API_KEY.", 404: " Check KB_CHAT_MODEL and OPENAI_BASE_URL."}
_NO_COMPLETION = "The provider's reply is not a chat completion. Check OPENAI_BASE_URL."


class Fault(Exception):
    """`passing`: the same request may work later. `billed`: the model may have read it."""

    def __init__(
        self, message: str, *, passing: bool = False, billed: bool = False, retry_after: float | None = None
    ) -> None:
        super().__init__(message)
        self.passing, self.billed, self.retry_after = passing, billed, retry_after


class Rejected(Fault):
    """The server works, but will not take this request."""

    def __init__(self, message: str, *, renames_limit: bool) -> None:
        super().__init__(message)
        self.renames_limit = renames_limit


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = Field(default=None, ge=0, le=10**8)
    completion_tokens: int | None = Field(default=None, ge=0, le=10**8)
    total_tokens: int | None = Field(default=None, ge=0, le=10**8)


class Completion(BaseModel):
    """The openai package does not validate what a server returns."""

    choices: list[Choice] = Field(min_length=1)
    usage: Usage = Usage()

    @field_validator("usage", mode="wrap")
    @classmethod
    def _or_uncounted(cls, given: object, read: ValidatorFunctionWrapHandler) -> Any:
        try:
            return read(given)
        except ValidationError:
            return Usage()


def send(request: dict[str, Any], seconds: float) -> Completion:
    """Raises Fault."""
    try:
        return Completion.model_validate_json(asyncio.run(_post(request, seconds)))
    except ValidationError:
        raise Fault(_NO_COMPLETION, billed=True) from None


async def _post(request: dict[str, Any], seconds: float) -> bytes:
    """Asynchronous for the sake of one deadline: the client's own timeout starts again with each byte that arrives."""
    import httpx2
    import openai

    client = openai.AsyncOpenAI(
        base_url=settings.OPENAI_BASE_URL,
        # The client insists on a key, though local servers need none.
        api_key=settings.OPENAI_API_KEY or "none",
        timeout=None,
        max_retries=0,
        # A redirect would take the text to a host that the operator did not name.
        http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
    )
    create = client.chat.completions.with_streaming_response.create
    body = bytearray()
    try:
        async with client, asyncio.timeout(seconds), create(**request) as response:
            async for piece in response.iter_bytes():
                body += piece
                if len(body) > LONGEST_BODY:
                    raise Fault(_NO_COMPLETION, billed=True)
    except TimeoutError:
        raise Fault(f"The chat model did not answer within {round(seconds, 1):g} seconds.", billed=True) from None
    except openai.APIStatusError as error:
        status = error.status_code
        message = f"The chat model's provider answered with error {status}.{_HINTS.get(status, '')}"
        # Some servers call a response_format that they do not know an error of their own.
        if status in (400, 413, 422) or (status in (500, 501) and "response_format" in str(error.body)):
            raise Rejected(message, renames_limit="max_completion_tokens" in str(error.body)) from None
        wait = retry_after(error.response.headers.get("Retry-After", ""))
        raise Fault(message, passing=status in (408, 409, 429) or status >= 500, retry_after=wait) from None
    except openai.OpenAIError:
        raise Fault("The chat model's provider cannot be reached.", passing=True) from None
    except httpx2.HTTPError:
        raise Fault("The provider's reply broke off.", passing=True, billed=True) from None
    return bytes(body)


def retry_after(header: str) -> float | None:
    """In seconds from now. The header holds either those or a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header.strip()):
        return float(header)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(header)
        return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    return None
