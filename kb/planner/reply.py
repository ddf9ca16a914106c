"""What an asker gets back. `Reply.as_json` is the public shape."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from kb.curated_qa.sources import Source
from kb.planner.governed import GENERAL as GENERAL
from kb.review import kinds
from kb.review.audience import Audience

DOCUMENTS = "documents"


class Outcome(StrEnum):
    ANSWERED = "answered"
    CLARIFY = "clarify"
    REFUSED = "refused"


class Reason(StrEnum):
    EMPTY_QUESTION = "empty_question"
    QUESTION_TOO_LONG = "question_too_long"
    DECLINED_TOPIC = "declined_topic"
    NO_VERIFIED_ANSWER = "no_verified_answer"
    UNSURE = "unsure"
    MISSING_VALUE = "missing_value"
    CANNOT_HONOUR = "cannot_honour"
    PARTLY_COVERED = "partly_covered"
    TOO_MANY_STEPS = "too_many_steps"
    SUSPENDED = "suspended"
    PLAN_REJECTED = "plan_rejected"
    STOPPED = "stopped"
    SOURCE_FAILED = "source_failed"
    INTERNAL_ERROR = "internal_error"


@dataclass(frozen=True)
class Option:
    """An approved question to offer. Asking `question` with this kind and key as the pick gives its answer."""

    kind: str
    key: str
    question: str
    revision_id: int


@dataclass(frozen=True, kw_only=True)
class VerifiedPart:
    kind: str
    key: str
    revision: int
    verified: bool = True
    text: str
    approved_by: list[str]  # empty when the operator imported it as reviewed elsewhere
    self_approved: bool = False
    approved_at: str
    valid_from: str | None = None
    valid_until: str | None
    audience: Audience = "internal"
    revision_id: int


@dataclass(frozen=True, kw_only=True)
class QAPart(VerifiedPart):
    kind: str = kinds.QA
    question: str  # the approved question that the text answers
    source: Source | None


@dataclass(frozen=True, kw_only=True)
class SQLPart(VerifiedPart):
    kind: str = kinds.TEMPLATE
    parameters: dict[str, Any]
    sql: str
    columns: list[str]
    rows: list[list[Any]]
    units: list[str]  # one for each column, empty where it has none
    truncated: bool
    ran_at: str
    source_revision_id: int


@dataclass(frozen=True)
class Citation:
    document: str
    title: str
    version: int
    page: int | None
    section: str
    quote: str
    url: str
    revision_id: int
    date: str | None  # from which the document is in effect
    review_overdue: bool
    table: str  # the whole table, if the quote is a row of one


@dataclass(frozen=True, kw_only=True)
class DocumentsPart:
    kind: str = DOCUMENTS
    verified: bool = False
    text: str
    citations: list[Citation]
    conflicts: list[Citation]  # documents that say otherwise, with no more authority
    written_by_model: bool = False  # otherwise the text is the first citation's quote


@dataclass(frozen=True, kw_only=True)
class GeneralPart:
    """What a chat model says by itself, with no source."""

    kind: str = GENERAL
    verified: bool = False
    text: str
    written_by_model: bool = True


Part = QAPart | SQLPart | DocumentsPart | GeneralPart


@dataclass(frozen=True)
class Reply:
    outcome: Outcome
    reason: Reason | None = None
    message: str = ""
    parts: list[Part] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    search_results: list[Citation] = field(default_factory=list)  # the nearest passages, which are not an answer
    proposal: list[Option] = field(default_factory=list)  # the steps of a plan that was too long to run

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def refusal(reason: Reason, message: str) -> Reply:
    return Reply(Outcome.REFUSED, reason, message)
