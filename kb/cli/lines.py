"""The lines that `--jsonl` reads."""

import json
from datetime import datetime

from pydantic import BaseModel

from kb.accounts.actions import named
from kb.errors import Problem
from kb.review.content import validated
from kb.review.scope import Scope, scope_for


class Line(BaseModel):
    question: str
    user: str
    history: list[str] = []
    now: datetime | None = None

    def scope(self, slug: str) -> Scope:
        return scope_for(named(self.user), slug, self.now)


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
