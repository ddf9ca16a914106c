"""What a request for a completion may say. Only the user's words are read as questions."""

from typing import Any, Literal

from pydantic import ConfigDict, Field, field_validator

from kb.api.rest.asking import Pick
from kb.errors import Invalid
from kb.review.content import Strict


class Lenient(Strict):
    """Clients send settings for sampling and length. None has a meaning here, and none may cut an answer short."""

    model_config = ConfigDict(extra="ignore")


class Message(Lenient):
    role: Literal["user", "assistant", "system", "developer", "tool", "function"]
    content: Any = Field(None, exclude=True)


class StreamOptions(Lenient):
    include_usage: bool | None = None


class Extras(Strict):
    pick: Pick | None = None
    filters: Any = None


class CompletionRequest(Lenient):
    model: str
    messages: list[Message]
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    countersign: Extras = Extras()
    # A client that sets these would misread the reply, so they are refused and not ignored.
    n: int | None = None
    response_format: dict[str, Any] | None = None
    tool_choice: Any = None

    @field_validator("n")
    @classmethod
    def _one_choice(cls, n: int | None) -> int | None:
        if n not in (None, 1):
            raise ValueError("A question has one answer. Leave this out, or set it to 1.")
        return n

    @field_validator("response_format")
    @classmethod
    def _as_text(cls, wanted: dict[str, Any] | None) -> dict[str, Any] | None:
        if wanted and wanted.get("type") != "text":
            raise ValueError("An agent answers in text. Its reply is also given as JSON, in the field “countersign”.")
        return wanted

    @field_validator("tool_choice")
    @classmethod
    def _no_tool(cls, choice: object) -> object:
        if choice not in (None, "none", "auto"):
            raise ValueError("An agent calls no tools. Leave this out, or set it to “auto” or “none”.")
        return choice

    def questions(self) -> list[str]:
        """Oldest first. A picture is refused in the last one, whose meaning it could change, and skipped before."""
        places = [i for i, message in enumerate(self.messages) if message.role == "user"]
        if not places:
            raise Invalid("messages", "Send a message with the role “user”.")
        return [_words(self.messages[i].content, f"messages.{i}.content", last=i == places[-1]) for i in places]


def _words(content: object, field: str, *, last: bool) -> str:
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        raise Invalid(field, "This should be text, or a list of text parts.")
    texts = [part["text"] for part in content if _is_text(part)]
    if last and len(texts) < len(content):
        raise Invalid(field, "An agent reads only text. Send the question without pictures, sound or files.")
    return "\n".join(texts)


def _is_text(part: object) -> bool:
    return isinstance(part, dict) and part.get("type") == "text" and isinstance(part.get("text"), str)
