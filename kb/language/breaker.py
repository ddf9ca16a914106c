"""A model that keeps failing is left alone for a while, so that questions do not each wait for it. Kept by process."""

import threading
from time import monotonic

MOST_FAILURES = 3  # in a row, each after its retries
REST = 30  # seconds
LONGEST_REST = 900


class Breaker:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._failures = 0
        self._until: float | None = None

    def admits(self) -> bool:
        """After a rest, one caller is let through to try, and the others keep away."""
        with self._lock:
            if self._until is None:
                return True
            if monotonic() < self._until:
                return False
            self._until = monotonic() + REST
            return True

    def answered(self) -> None:
        with self._lock:
            self._failures, self._until = 0, None

    def failed(self, retry_after: float | None) -> None:
        with self._lock:
            self._failures += 1
            if rest := max(REST if self._failures >= MOST_FAILURES else 0, retry_after or 0):
                self._until = monotonic() + min(rest, LONGEST_REST)


breakers: dict[str, Breaker] = {}  # by model


def breaker_of(model: str) -> Breaker:
    return breakers.setdefault(model, Breaker())
