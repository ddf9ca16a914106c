"""How a question fits one template."""

from dataclasses import dataclass
from enum import StrEnum

from kb.review.models import Revision
from kb.sql_templates.filling import Filling


class Fit(StrEnum):
    FITS = "fits"  # the template answers the whole question
    NEEDS_VALUE = "needs_value"  # the right template, but a value is missing, ambiguous or out of range
    CANNOT_HONOUR = "cannot_honour"  # a question for this template, with words that it cannot honour
    UNRELATED = "unrelated"


@dataclass(frozen=True)
class Reading:
    revision: Revision
    fit: Fit
    score: float  # from 0 to 1
    phrasing: str  # the nearest example question
    filling: Filling
    unused: tuple[str, ...] = ()  # the asker's words that were not honoured
    missing: tuple[str, ...] = ()  # parameter names
    message: str = ""  # for the asker
    why: str = ""  # for the trace
    down: bool = False  # its source could not be read
