"""What the queue's card and the revision's page both show: comments and assignment."""

from typing import Any

from django.db.models import QuerySet

from kb.accounts.models import User
from kb.review.desk import assigning, comments
from kb.review.desk.forms import AssignmentForm, CommentForm
from kb.review.desk.models import Assignment
from kb.review.models import Revision, State


def about(revision: Revision, viewer: User) -> dict[str, Any]:
    takes_part = comments.takes_part(viewer, revision) and not revision.deletion_id
    in_review = revision.state == State.SUBMITTED
    assignee = assigning.assignee_of(revision) if in_review else None
    return {
        "revision": revision,
        "comments": list(comments.thread(revision, viewer)),
        "assignee": assignee,
        "comment_form": CommentForm() if takes_part else None,
        "assignment_form": (
            AssignmentForm(among=offered(revision), initial={"assignee": assignee})
            if takes_part and in_review
            else None
        ),
    }


def offered(revision: Revision) -> QuerySet[User]:
    """With whoever has it now, or else the list would seem to say that nobody does."""
    holder = User.objects.filter(pk__in=Assignment.objects.filter(revision=revision).values("to"))
    likely = User.objects.filter(pk__in=assigning.likely_reviewers(revision).values("pk"))
    return (likely | holder).order_by("full_name", "username")
