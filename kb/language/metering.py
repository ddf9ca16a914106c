"""What one question has asked of the chat model, and what that came to."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from decimal import Decimal


@dataclass(frozen=True)
class Call:
    """One request to the provider."""

    prompt: str
    model: str
    sent: list[dict[str, str]]  # the messages as they left, masked
    reply: str  # as the model wrote it, placeholders and all
    tokens_in: int
    tokens_out: int
    cost: Decimal
    started: float  # by time.perf_counter
    milliseconds: float
    error: str = ""
    estimated: bool = False  # the server did not count the tokens


@dataclass
class Meter:
    allowed: bool = True
    calls: list[Call] = field(default_factory=list)
    seconds: float = 0  # spent on the provider, pauses included
    outer: "Meter | None" = None

    def chain(self) -> list["Meter"]:
        return [self, *(self.outer.chain() if self.outer else [])]


_current: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def metered(allowed: bool = True) -> Iterator[Meter]:
    """Spans one question. Inside another span, that one's ban and budgets hold too. A new thread starts outside."""
    meter = Meter(allowed, outer=_current.get())
    token = _current.set(meter)
    try:
        yield meter
    finally:
        _current.reset(token)


def meters() -> list[Meter]:
    meter = _current.get()
    return meter.chain() if meter else []
