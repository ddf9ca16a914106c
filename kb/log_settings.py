"""What is logged, and in which format."""

import logging
import os
from typing import Any

from kb.errors import Problem


def read_log_format() -> str:
    if (name := os.environ.get("KB_LOG_FORMAT") or "text") not in ("text", "json"):
        raise Problem(f"KB_LOG_FORMAT must be text or json, not {name!r}.")
    return name


def _reword(record: logging.LogRecord) -> bool:
    """Keeps what is expected from reading like a fault."""
    if record.name == "django.security.DisallowedHost":
        record.msg = record.getMessage().replace("to ALLOWED_HOSTS", "to KB_ALLOWED_HOSTS")
        record.args = record.exc_info = None
    request = getattr(record, "request", None)
    if record.name == "django.request" and getattr(record, "status_code", 0) in (429, 503) and request is not None:
        # A server that turns a question away is working as it should.
        record.levelno, record.levelname = logging.WARNING, "WARNING"
    return not (getattr(request, "path", "") == "/readyz" and getattr(record, "status_code", 0) == 503)


def logging_for(log_format: str) -> dict[str, Any]:
    # A program that reads the log also gets a line for each request and job. A person at a terminal is spared them.
    level = "INFO" if log_format == "json" else "WARNING"
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {
            "text": {
                "class": "kb.operations.logs.LineFormatter",
                "format": "{asctime} {levelname} {name}: {message}",
                "style": "{",
            },
            "json": {"class": "kb.operations.logs.JSONFormatter"},
        },
        "handlers": {
            "stderr": {
                "class": "logging.StreamHandler",
                "formatter": log_format,
                "level": level,
                "filters": [_reword],
            }
        },
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "kb.accounts": {"level": level},
            "kb.operations": {"level": level},
            # Django's own handlers print nothing with DEBUG off, and mail the rest.
            "django": {"handlers": [], "level": "WARNING"},
            # Below this level it logs each request with its access key.
            "botocore": {"level": "WARNING"},
            # It warns of every request that waits for a thread, as the first ones always do.
            "waitress.queue": {"level": "ERROR"},
        },
    }
