"""What is published, and what is kept."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field, StrictInt

from kb.accounts.models import TokenScope
from kb.api.rest.operations import Call, operation
from kb.api.rest.revisions import RevisionSummary, summary_now
from kb.api.rest.writing import Seen
from kb.quality.recalls.recalling import recall
from kb.review import deleting, publishing
from kb.review.console.finding import find_revision
from kb.review.content import Strict
from kb.review.permissions import STAFF

Why = Annotated[str, Field(min_length=1, max_length=2000)]


def _written_out(moment: object) -> object:
    if not (isinstance(moment, str) and "T" in moment.upper()):
        raise ValueError("Write a time with its offset, like 2027-01-31T09:00:00+11:00.")
    return moment


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise ValueError("This time is outside the years 1 to 9999.") from None


class Approving(Seen):
    publish_at: Annotated[AwareDatetime, BeforeValidator(_written_out), AfterValidator(_in_utc)] | None = Field(
        None, description="Left out, it is published at once."
    )
    override: str = Field("", max_length=2000, description="Why to approve it, if it breaks stored cases.")


class Rejecting(Seen):
    reason: Why


class Grounds(Strict):
    reason: Why


class Recalling(Strict):
    message: Why = Field(description="What was wrong, and what those who were given it should do.")
    also: list[StrictInt] = Field([], description="The numbers of other revisions that say the same, to recall too.")


@operation(TokenScope.REVIEW, *STAFF)
def approve_revision(request: Call, kind: str, key: str, number: int, body: Approving) -> RevisionSummary:
    """Approve a revision.

    Its `status` then says whether it is `published`, `scheduled`, or still `submitted` and short of a second approver.
    """
    revision = find_revision(request.user, kind, key, number)
    publishing.approve(revision, actor=request.user, **dict(body))
    return summary_now(revision)


@operation(TokenScope.REVIEW, *STAFF)
def reject_revision(request: Call, kind: str, key: str, number: int, body: Rejecting) -> RevisionSummary:
    """Reject a revision."""
    revision = find_revision(request.user, kind, key, number)
    publishing.reject(revision, actor=request.user, seen_hash=body.seen_hash, reason=body.reason)
    return summary_now(revision)


@operation(TokenScope.REVIEW, *STAFF)
def unschedule_revision(request: Call, kind: str, key: str, number: int) -> RevisionSummary:
    """Cancel a scheduled publication."""
    revision = find_revision(request.user, kind, key, number)
    publishing.unschedule(revision, actor=request.user)
    return summary_now(revision)


@operation(TokenScope.REVIEW, *STAFF)
def retire_revision(request: Call, kind: str, key: str, number: int, body: Grounds) -> RevisionSummary:
    """Stop serving an item."""
    revision = find_revision(request.user, kind, key, number)
    publishing.retire(revision, actor=request.user, reason=body.reason)
    return summary_now(revision)


@operation(TokenScope.REVIEW, *STAFF)
def restore_revision(request: Call, kind: str, key: str, number: int, body: Grounds) -> RevisionSummary:
    """Return to a revision that was published before."""
    revision = find_revision(request.user, kind, key, number)
    publishing.restore(revision, actor=request.user, reason=body.reason)
    return summary_now(revision)


@operation(TokenScope.REVIEW, *STAFF)
def recall_revision(request: Call, kind: str, key: str, number: int, body: Recalling) -> RevisionSummary:
    """Recall a wrong answer for good, and tell everyone who was given it."""
    revision = find_revision(request.user, kind, key, number)
    recall(revision, actor=request.user, message=body.message, also=body.also)
    return summary_now(revision)


@operation(TokenScope.REVIEW, *STAFF)
def delete_item(request: Call, kind: str, key: str, number: int, body: Grounds) -> RevisionSummary:
    """Delete the files and text of all a document's revisions."""
    revision = find_revision(request.user, kind, key, number)
    deleting.delete(revision, actor=request.user, reason=body.reason)
    return summary_now(revision)


@operation(TokenScope.REVIEW, *STAFF)
def place_hold(request: Call, kind: str, key: str, number: int, body: Grounds) -> None:
    """Keep a document from being deleted."""
    deleting.place_hold(find_revision(request.user, kind, key, number), actor=request.user, reason=body.reason)


@operation(TokenScope.REVIEW, *STAFF)
def release_hold(request: Call, kind: str, key: str, number: int, body: Grounds) -> None:
    """Release a document's hold."""
    deleting.release_hold(find_revision(request.user, kind, key, number), actor=request.user, reason=body.reason)
