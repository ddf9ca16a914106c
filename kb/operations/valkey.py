"""The broker's Valkey, for small shared facts. Whoever uses it must carry on without it."""

from functools import cache

import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.retry import Retry

PATIENCE = 0.5  # in seconds


def valkey() -> redis.Redis:
    return _client(settings.CELERY_BROKER_URL)


@cache
def _client(broker: str) -> redis.Redis:
    # Celery and redis-py spell a socket's address differently.
    url = broker.replace("redis+socket://", "unix://", 1).replace("virtual_host=", "db=")
    return redis.Redis.from_url(
        url,
        socket_timeout=PATIENCE,
        socket_connect_timeout=PATIENCE,
        retry=Retry(NoBackoff(), 0),
        decode_responses=True,
    )
