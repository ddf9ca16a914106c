"""The queue, and what a reviewer reads before deciding."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from kb.accounts.models import TokenScope, User
from kb.api.rest.items import Searching, narrowed
from kb.api.rest.operations import Call, operation
from kb.api.rest.paging import Filter, Page
from kb.api.rest.revisions import RevisionSummary, summary, with_status
from kb.api.rest.shapes import Given, KindName, described_as
from kb.quality.impact.actions import run_preview
from kb.quality.store import TESTERS
from kb.review import impacts
from kb.review.console import comparing
from kb.review.console.finding import find_revision, find_revisions
from kb.review.desk import queueing
from kb.review.models import Revision, State
from kb.review.permissions import STAFF


class QueueFilters(Searching):
    kind: Annotated[Filter, described_as(KindName)] = ""
    assignee: Filter = Field("", max_length=150, description="Only what is assigned to the user of this name.")


class QueueEntry(RevisionSummary):
    own: bool = Field(description="You wrote some of it.")
    is_change: bool
    widens: bool = Field(description="It admits people whom the published revision keeps out.")
    broken_cases: int
    approved_by: list[str]
    assignee: str | None
    comments: int


class QueuePage(Page[QueueEntry]):
    pass


class ComparedFact(Given):
    label: str
    text: str
    published: str | None = Field(description="What the published revision says, if that differs.")


class Comparison(Given):
    published: int | None = Field(description="The number of the revision that it is compared with.")
    facts: list[ComparedFact]


class Preview(Given):
    needed: bool = Field(description="Stored cases are at stake, so approval waits until the preview is ready.")
    state: impacts.Stand
    broken_cases: int


@operation(TokenScope.READ, *STAFF)
def list_queue(request: Call, query: QueueFilters) -> QueuePage:
    """List what waits for review, the oldest first."""
    waiting = with_status(Revision.objects.visible_to(request.user).filter(state=State.SUBMITTED))
    if query.assignee:
        waiting = waiting.filter(assignment__to__username__iexact=query.assignee)
    found = narrowed(waiting, query, request.user).defer("content").order_by("submitted_at", "pk")
    return QueuePage.of(request, query, found, lambda page: _entries(page, request.user))


@operation(TokenScope.READ, *STAFF)
def compare_revision(request: Call, kind: str, key: str, number: int) -> Comparison:
    """Read a revision in words, beside what is published."""
    revision = find_revision(request.user, kind, key, number)
    published = find_revisions(request.user, kind, key).last_published().exclude(pk=revision.pk).first()
    facts = [
        ComparedFact(
            label=row.fact.label,
            text="".join(run.text for run in row.after) if row.changed else row.fact.text,
            published="".join(run.text for run in row.before) if row.changed else None,
        )
        for row in comparing.rows(revision, request.user, published)
    ]
    return Comparison(published=published.number if published else None, facts=facts)


@operation(TokenScope.READ, *STAFF)
def get_preview(request: Call, kind: str, key: str, number: int) -> Preview:
    """See how a revision's impact preview stands."""
    return _preview(find_revision(request.user, kind, key, number))


@operation(TokenScope.WRITE, *TESTERS, status=202)
def start_preview(request: Call, kind: str, key: str, number: int) -> Preview:
    """Run a revision's impact preview, on the worker."""
    revision = find_revision(request.user, kind, key, number)
    run_preview(revision, actor=request.user)
    return _preview(revision)


def _entries(page: list[Revision], viewer: User) -> Iterator[QueueEntry]:
    for entry in queueing.entries(page, viewer):
        yield QueueEntry(
            **dict(summary(entry.revision)),
            own=entry.own,
            is_change=entry.is_change,
            widens=entry.widens,
            broken_cases=entry.broken_cases,
            approved_by=[user.username for user in entry.approvers],
            assignee=entry.assignee.username if entry.assignee else None,
            comments=entry.comments,
        )


def _preview(revision: Revision) -> Preview:
    status = impacts.status_of(revision)
    return Preview(needed=impacts.is_needed(revision), state=status.stand, broken_cases=status.broken)
