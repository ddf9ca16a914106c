"""What staff say to each other about a revision, and who is to decide on it."""

from datetime import datetime

from pydantic import Field

from kb.accounts.models import TokenScope, User
from kb.api.rest.operations import Call, operation
from kb.api.rest.paging import Page, Paging
from kb.api.rest.shapes import Given
from kb.api.rest.writing import Seen
from kb.errors import Invalid
from kb.review.console.finding import find_revision
from kb.review.content import Strict
from kb.review.desk import assigning, comments
from kb.review.desk.models import Comment
from kb.review.desk.views import TAKING_PART
from kb.review.permissions import STAFF


class NewComment(Strict):
    text: str = Field(description=f"Up to {comments.LONGEST:,} characters.")


class Remark(Given):
    revision: int
    by: str
    at: datetime
    text: str


class CommentPage(Page[Remark]):
    pass


class Assigning(Seen):
    assignee: str | None = Field(description="A reviewer's user name, or null for nobody.")
    seen_assignee: str | None = Field(None, description="Whoever has it now, if anyone does.")


@operation(TokenScope.READ, *STAFF)
def list_comments(request: Call, kind: str, key: str, number: int, query: Paging) -> CommentPage:
    """List the comments on a revision, and on the attempts that led to it."""
    thread = comments.thread(find_revision(request.user, kind, key, number), request.user)
    return CommentPage.of(request, query, thread, lambda page: map(_remark, page))


@operation(TokenScope.WRITE, *TAKING_PART, status=201)
def add_comment(request: Call, kind: str, key: str, number: int, body: NewComment) -> Remark:
    """Comment on a revision."""
    return _remark(comments.comment(find_revision(request.user, kind, key, number), actor=request.user, text=body.text))


@operation(TokenScope.WRITE, *TAKING_PART)
def assign_revision(request: Call, kind: str, key: str, number: int, body: Assigning) -> None:
    """Ask one reviewer to decide on a revision."""
    revision = find_revision(request.user, kind, key, number)
    to = None if body.assignee is None else assigning.reviewers().filter(username__iexact=body.assignee).first()
    if body.assignee is not None and to is None:
        raise Invalid("assignee", "There is no reviewer of this name.")
    seen = User.objects.filter(username__iexact=body.seen_assignee or "").values_list("pk", flat=True).first()
    assigning.assign(revision, actor=request.user, seen_hash=body.seen_hash, to=to, seen_assignee=seen)


def _remark(comment: Comment) -> Remark:
    return Remark(revision=comment.revision.number, by=comment.by.username, at=comment.at, text=comment.text)
