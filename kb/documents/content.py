"""What a revision of a document says: which file, and how far to trust it."""

import re
from datetime import date
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, FiniteFloat, StringConstraints

from kb.accounts.models import SENSITIVITIES
from kb.review.content import Content, Groups, Key, Line, Listing

STORED_NAME = re.compile(r"[0-9a-f]{64}\.[a-z0-9]{1,10}")


class Authority(StrEnum):
    """From the most trusted down."""

    OFFICIAL = "official"
    REFERENCE = "reference"
    INFORMAL = "informal"

    @property
    def rank(self) -> int:
        return list(Authority).index(self)


def _stored(name: str) -> str:
    if not STORED_NAME.fullmatch(name):
        raise ValueError("This is not the name of a stored file.")
    return name


def _dates_as_text(value: object) -> object:
    if isinstance(value, list):
        return [_dates_as_text(each) for each in value]
    return value.isoformat() if isinstance(value, date) else value


Scalar = str | bool | int | FiniteFloat
Detail = Annotated[Scalar | list[Scalar], BeforeValidator(_dates_as_text)]


class DocumentContent(Content):
    file: Annotated[str, AfterValidator(_stored)]  # from `store_file`
    filename: Line
    title: Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)] = ""
    groups: Groups = []
    authority: Authority = Authority.OFFICIAL
    effective: date | None = None
    review_by: date | None = None
    supersedes: Key | None = None
    metadata: Annotated[dict[Line, Detail], BeforeValidator(lambda given: {} if given is None else given)] = {}
    sensitivity: Literal["public", "internal", "confidential", "restricted"] = "internal"

    def listing(self) -> Listing:
        level = SENSITIVITIES.index(self.sensitivity)
        return Listing(self.title or self.filename, tuple(self.groups), level, valid_from=self.effective)
