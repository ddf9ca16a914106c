"""What the demo keeps between starts, in a file that only the data folder's owner can read."""

import os
from datetime import date, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings
from pydantic import BaseModel, ValidationError

from kb.errors import Problem


class Account(BaseModel):
    # An id alone could be a real person's in a database that was made anew.
    user_id: int
    created_at: datetime
    password: str
    password_hash: str


class Memory(BaseModel):
    accounts: dict[str, Account] = {}
    database: str = ""  # the location of the generated source
    current_on: date | None = None


def read() -> Memory:
    try:
        return Memory.model_validate_json(_file().read_bytes())
    except FileNotFoundError:
        return Memory()
    except ValidationError:
        raise Problem(f"{_file()} is damaged. Delete it, and the demo makes new sign-ins.") from None


def write(memory: Memory) -> None:
    with NamedTemporaryFile("w", dir=settings.KB_HOME, delete=False) as draft:
        draft.write(memory.model_dump_json(indent=2))
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(_file())


def _file() -> Path:
    return Path(settings.KB_HOME) / "demo.json"
