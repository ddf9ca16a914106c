"""How many questions one user may ask in any minute.

Each question is counted in Valkey, for all processes, and in this process too. So when Valkey is down or has come back
empty, asking goes on, and each process still holds the user to the limit.
"""

import logging
import math
import secrets
import threading
from contextlib import suppress
from time import monotonic

import redis
from django.conf import settings

from kb.errors import Busy
from kb.operations.valkey import valkey

WINDOW = 60  # in seconds
# After a failure Valkey is left alone for this long, or every question would wait for one that hangs.
REST = 5

# Returns the milliseconds to wait, or 0 once the question is counted. The clock is Valkey's, since machines' differ.
_COUNT = """
local clock, window, limit = redis.call('TIME'), tonumber(ARGV[1]), tonumber(ARGV[2])
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window)
local oldest = redis.call('ZRANGE', KEYS[1], -limit, -limit, 'WITHSCORES')
if oldest[2] then return oldest[2] + window - now end
redis.call('ZADD', KEYS[1], now, ARGV[3])
redis.call('PEXPIRE', KEYS[1], window)
return 0
"""

log = logging.getLogger(__name__)


class Limits:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._asked: dict[int, dict[str, float]] = {}  # by user: each ticket's time, oldest first
        self._resting_until = -math.inf

    def count(self, user_id: int) -> str:
        """Raises Busy past the limit. Otherwise returns a ticket, with which `refund` takes the question back."""
        if (limit := settings.KB_QUESTIONS_A_MINUTE) is None:
            return ""
        ticket = secrets.token_hex(8)
        if wait := self._count_here(user_id, limit, ticket) or self._count_shared(user_id, limit, ticket):
            self._forget(user_id, ticket)
            seconds = math.ceil(wait)
            questions = "1 question" if limit == 1 else f"{limit:,} questions"
            delay = "1 second" if seconds == 1 else f"{seconds} seconds"
            raise Busy(f"You can ask {questions} a minute. Please ask again in {delay}.", 429, seconds)
        return ticket

    def refund(self, user_id: int, ticket: str) -> None:
        self._forget(user_id, ticket)
        if ticket and monotonic() >= self._resting_until:
            with suppress(redis.RedisError):
                valkey().zrem(_key(user_id), ticket)

    def _count_here(self, user_id: int, limit: int, ticket: str) -> float:
        with self._lock:
            now = monotonic()
            recent = {each: at for each, at in self._asked.get(user_id, {}).items() if now - at < WINDOW}
            self._asked[user_id] = recent
            if len(recent) >= limit:
                return WINDOW - (now - list(recent.values())[-limit])
            recent[ticket] = now
            return 0

    def _count_shared(self, user_id: int, limit: int, ticket: str) -> float:
        if monotonic() < self._resting_until:
            return 0
        try:
            return int(str(valkey().eval(_COUNT, 1, _key(user_id), str(WINDOW * 1000), str(limit), ticket))) / 1000
        except redis.RedisError as error:
            self._resting_until = monotonic() + REST
            log.warning("Valkey does not answer (%s). Until it does, each process counts questions by itself.", error)
            return 0

    def _forget(self, user_id: int, ticket: str) -> None:
        with self._lock:
            self._asked.get(user_id, {}).pop(ticket, None)


def _key(user_id: int) -> str:
    return f"kb:asked:{user_id}"
