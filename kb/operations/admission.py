"""Whether a question is taken now. Every way in over the network puts `admitted` around `answer`."""

import random
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from prometheus_client import Counter, Gauge

from kb.accounts.models import User
from kb.errors import Busy
from kb.operations.limits import Limits

TURNED_AWAY = Counter("kb_questions_turned_away", "Questions that were not taken.", ["cause"])
CAUSES = {429: TURNED_AWAY.labels("limit"), 503: TURNED_AWAY.labels("overload")}
IN_HAND = Gauge("kb_questions_in_hand", "Questions in this process now.", ["state"])


def places() -> int:
    """A waiting question holds a thread too, so a quarter of the threads is kept for pages and health checks."""
    threads = int(settings.KB_THREADS)
    return max(1, threads - max(1, threads // 4))


class Line:
    """This process's questions in the order that they came. The first few run, and the rest wait."""

    def __init__(self) -> None:
        self._moved = threading.Condition()
        self._questions: deque[object] = deque()

    def running(self) -> int:
        return min(len(self._questions), int(settings.KB_QUESTIONS_AT_ONCE))

    def waiting(self) -> int:
        return max(0, len(self._questions) - int(settings.KB_QUESTIONS_AT_ONCE))

    def join(self) -> object:
        question = object()

        def has_turn() -> bool:
            return bool(self._questions.index(question) < settings.KB_QUESTIONS_AT_ONCE)

        with self._moved:
            if len(self._questions) < places():
                self._questions.append(question)
                if self._moved.wait_for(has_turn, settings.KB_QUESTION_WAIT_SECONDS):
                    return question
                self._questions.remove(question)
        # Spread out, so that those who were turned away together do not come back together.
        raise Busy(
            "Many people are asking at the moment. Please ask again in a few seconds.", 503, random.randint(2, 5)
        )

    def leave(self, question: object) -> None:
        with self._moved:
            self._questions.remove(question)
            self._moved.notify_all()


limits, line = Limits(), Line()
IN_HAND.labels("running").set_function(line.running)
IN_HAND.labels("waiting").set_function(line.waiting)


@contextmanager
def admitted(user: User) -> Iterator[None]:
    """Raises Busy on entry. A question that is turned away does not count towards the user's limit."""
    ticket = ""
    try:
        ticket = limits.count(user.pk)
        question = line.join()
    except Busy as busy:
        limits.refund(user.pk, ticket)
        CAUSES[busy.status].inc()
        raise
    try:
        yield
    finally:
        line.leave(question)
