"""The record of one question's way. It names only what the asker may see."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from kb.language import chat
from kb.review.content import UNSTORABLE
from kb.review.scope import Scope

# Of one prompt or reply, in characters. A model that babbles must not fill the database.
LONGEST_KEPT = 60_000


@dataclass(frozen=True)
class Note:
    text: str
    # The revision that the note is about, so that an old trace can hide it once the asker may no longer see it.
    revision_id: int | None = None
    kept: bool | None = None
    score: float | None = None
    flagged: bool = False


@dataclass
class Span:
    stage: str
    started: float = 0  # in milliseconds since the question came
    milliseconds: float = 0
    notes: list[Note] = field(default_factory=list)
    calls: list[chat.Call] = field(default_factory=list)


@dataclass
class Trace:
    spans: list[Span] = field(default_factory=list)
    on_stage: Callable[[str], None] | None = None
    # Revisions whose words a model was shown, besides those that notes are about.
    held: set[int] = field(default_factory=set)
    # The question that was declined, as it would stand alone.
    declined: str = ""
    origin: float = field(default_factory=time.perf_counter)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        if self.on_stage:
            self.on_stage(name)
        start = time.perf_counter()
        span = Span(name, self._since_origin(start))
        self.spans.append(span)
        try:
            yield
        finally:
            span.milliseconds = round(1000 * (time.perf_counter() - start), 1)

    @contextmanager
    def metering(self, scope: Scope) -> Iterator[None]:
        """Goes around all of a question's stages. Each call is filed under the last that began before it."""
        with chat.metered(allowed=scope.agent.settings.outside_models) as meter:
            try:
                yield
            finally:
                for call in meter.calls:
                    begun = [span for span in self.spans if span.started <= self._since_origin(call.started)]
                    (begun or self.spans[:1])[-1].calls.append(call)

    def note(
        self, text: str, revision_id: int | None = None, *, kept: bool | None = None, score: float | None = None
    ) -> None:
        self.spans[-1].notes.append(Note(_storable(text), revision_id, kept, score and round(score, 3)))

    def flag(self, text: str, revision_id: int | None = None) -> None:
        note = Note(_storable(text), revision_id, flagged=True)
        if not any(note in span.notes for span in self.spans):
            self.spans[-1].notes.append(note)

    def holding(self, revision_ids: Iterable[int | None]) -> None:
        """Call it with what goes into a prompt, so that an old trace hides the prompt when it must."""
        self.held.update(filter(None, revision_ids))

    def as_json(self) -> list[dict[str, Any]]:
        noted = {note.revision_id for span in self.spans for note in span.notes if note.revision_id}
        # A later prompt can repeat an earlier reply, so each call counts as holding all that the question touched.
        holds = sorted(self.held | noted)
        return [asdict(span) | {"calls": [self._call(call, holds) for call in span.calls]} for span in self.spans]

    def _call(self, call: chat.Call, holds: list[int]) -> dict[str, Any]:
        return asdict(call) | {
            "sent": [message | {"content": _storable(message["content"])} for message in call.sent],
            "reply": _storable(call.reply),
            "error": _storable(call.error),
            "cost": f"{call.cost:f}",
            "started": self._since_origin(call.started),
            "milliseconds": round(call.milliseconds, 1),
            "holds": holds,
        }

    def _since_origin(self, moment: float) -> float:
        return round(1000 * (moment - self.origin), 3)


def _storable(text: str) -> str:
    rest = f"… ({len(text) - LONGEST_KEPT:,} more characters are not kept)" if len(text) > LONGEST_KEPT else ""
    return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text[:LONGEST_KEPT]) + rest
