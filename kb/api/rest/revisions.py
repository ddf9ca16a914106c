"""A revision as staff are shown it."""

from datetime import datetime
from typing import Annotated, Any

from django.utils import timezone
from pydantic import Field

from kb.accounts.models import User
from kb.api.rest import content
from kb.api.rest.shapes import Given, described_as
from kb.curated_qa.content import QAContent
from kb.documents.content import DocumentContent
from kb.planner.workflow import WorkflowContent
from kb.review import permissions
from kb.review.agents import AgentSettings, agents_for
from kb.review.console import status
from kb.review.models import Revision, RevisionQuerySet, Schedule, State
from kb.review.permissions import Action
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.template import TemplateContent

NewContent = QAContent | TemplateContent | WorkflowContent | SourceContent | AgentSettings
# The last is for content with marks in it.
MarkedContent = Annotated[dict[str, Any], described_as(NewContent | DocumentContent | dict[str, Any])]

STATUS_NAMES = {each: name for name, each in status.STATUSES.items()} | {
    status.REPLACED: "replaced",
    status.UNPUBLISHED: "unpublished",
}
StatusName = Annotated[str, Field(json_schema_extra={"enum": list(STATUS_NAMES.values())})]


class RevisionSummary(Given):
    kind: str
    key: str
    number: int
    title: str
    state: State
    status: StatusName = Field(description="The state, or for an approved revision what became of it.")
    content_hash: str = Field(description="Send it as `seen_hash` to act on exactly this content.")
    author: str
    created_at: datetime
    submitted_at: datetime | None
    decided_at: datetime | None
    decided_by: str | None


class Signature(Given):
    by: str
    at: datetime
    self_approved: bool
    override: str


class JobProgress(Given):
    state: str = Field(description="`waiting`, `running`, `done` or `failed`.")
    stage: str
    percent: int
    error: str


class RevisionDetail(RevisionSummary):
    content: MarkedContent = Field(
        description='Fields at their defaults are left out. `{"restricted": PATH}` stands for what you may not read.'
    )
    hidden_in_bundle: int = Field(description="Of an agent: how many items of its bundle you may not see.")
    joins: list[str] = Field(description="The agents whose bundles it asked to join, of those that you may use.")
    flags: list[str] = Field(description="What a reviewer should look out for.")
    indexed: bool
    indexing: JobProgress | None
    approvals: list[Signature]
    rejection: str
    publish_at: datetime | None
    allowed: list[Action] = Field(description="What you may do to it now.")


def with_status(revisions: RevisionQuerySet) -> RevisionQuerySet:
    return status.with_standing(revisions, timezone.localdate()).select_related("item", "author", "decided_by")


def summary(revision: Revision) -> RevisionSummary:
    """Takes a revision from `with_status`."""
    return RevisionSummary(
        kind=revision.item.kind,
        key=revision.item.key,
        number=revision.number,
        title=revision.title,
        state=revision.state,
        status=STATUS_NAMES[status.of_revision(revision)],
        content_hash=revision.content_hash,
        author=revision.author.username,
        created_at=revision.created_at,
        submitted_at=revision.submitted_at,
        decided_at=revision.decided_at,
        decided_by=revision.decided_by.username if revision.decided_by else None,
    )


def summary_now(revision: Revision) -> RevisionSummary:
    """After a change that the actor was allowed to make. It holds no content, which takes a scope of its own."""
    return summary(with_status(Revision.objects.filter(pk=revision.pk)).get())


def detail(revision: Revision, viewer: User) -> RevisionDetail:
    found = with_status(Revision.objects.filter(pk=revision.pk)).get()
    usable = {agent.slug for agent in agents_for(viewer)}
    return RevisionDetail(
        **dict(summary(found)),
        content=content.as_seen(found, viewer),
        hidden_in_bundle=content.hidden_in_bundle(found, viewer),
        joins=[slug for slug in found.joins if slug in usable],
        flags=found.flags or [],
        indexed=found.indexed,
        indexing=JobProgress.model_validate(found.indexing, from_attributes=True) if found.indexing else None,
        approvals=[
            Signature(by=each.by.username, at=each.at, self_approved=each.own, override=each.override)
            for each in found.approvals.select_related("by").order_by("at")
        ],
        rejection=found.rejection,
        publish_at=Schedule.objects.filter(revision=found).values_list("at", flat=True).first(),
        allowed=sorted(permissions.allowed(found, viewer)),
    )
