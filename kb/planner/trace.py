"""The record of one question's way. It names only what the asker may see."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Note:
    text: str
    # The revision that the note is about, so that an old trace can hide it once the asker may no longer see it.
    revision_id: int | None = None
    kept: bool | None = None
    score: float | None = None


@dataclass
class Span:
    stage: str
    milliseconds: float = 0
    notes: list[Note] = field(default_factory=list)


@dataclass
class Trace:
    spans: list[Span] = field(default_factory=list)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        span, start = Span(name), time.perf_counter()
        self.spans.append(span)
        try:
            yield
        finally:
            span.milliseconds = round(1000 * (time.perf_counter() - start), 1)

    def note(
        self, text: str, revision_id: int | None = None, *, kept: bool | None = None, score: float | None = None
    ) -> None:
        self.spans[-1].notes.append(Note(text, revision_id, kept, None if score is None else round(score, 3)))

    def as_json(self) -> list[dict[str, Any]]:
        return [asdict(span) for span in self.spans]
