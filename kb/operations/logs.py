"""Log lines, as text or as JSON, with the id of the request that caused them."""

import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime

from kb.language.masking import Masked, MaskingFormatter

request_id: ContextVar[str] = ContextVar("request_id", default="")


class LineFormatter(MaskingFormatter):
    def format(self, record: logging.LogRecord) -> str:
        # After the masking, to which an id can look like a secret.
        first, newline, rest = super().format(record).partition("\n")
        return f"{first} [request {known}]{newline}{rest}" if (known := _id_of(record)) else first + newline + rest


class JSONFormatter(logging.Formatter):
    """A record's `facts` become fields of their own. They are not masked, so they hold only numbers and fixed words."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": Masked(record.getMessage()).text,
            "request_id": _id_of(record) or None,
            "process": record.process,
            **getattr(record, "facts", {}),
        }
        if record.exc_info:
            line["exception"] = Masked(self.formatException(record.exc_info)).text
        return json.dumps(line)


def _id_of(record: logging.LogRecord) -> str:
    # Django logs a failed response after the middleware has returned.
    return request_id.get() or str(getattr(getattr(record, "request", None), "request_id", ""))
