"""The lines that `--jsonl` reads."""

import json
from collections.abc import Mapping
from datetime import datetime

from pydantic import BaseModel

from kb.accounts.actions import named
from kb.errors import Problem
from kb.review.content import validated
from kb.review.scope import Scope, read_filters, scope_for


class Line(BaseModel):
    question: str
    user: str
    history: list[str] = []
    now: datetime | None = None
    filters: object = None

    def scope(self, slug: str, filters: Mapping[str, list[str]] | None = None) -> Scope:
        """`filters` are the command's, for the fields that this line does not name."""
        return scope_for(named(self.user), slug, self.now, filters=read_filters(filters) | read_filters(self.filters))


def parse_line(raw: bytes, user: str | None) -> Line:
    try:
        data = json.loads(raw.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Problem("This is not UTF-8 text. Save the file as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise Problem(f"This is not JSON ({error}).") from None
    if isinstance(data, dict):
        data = ({"user": user} if user else {}) | {name: value for name, value in data.items() if value is not None}
    return validated(Line, data)
