"""What the queue's list says of each revision, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count

from kb.accounts.models import User
from kb.review.console.comparing import widens
from kb.review.desk.models import Assignment, Comment
from kb.review.models import Approval, Impact, Revision


@dataclass(frozen=True)
class Entry:
    revision: Revision
    own: bool
    is_change: bool
    widens: bool
    broken_cases: int
    approvers: list[User]
    assignee: User | None
    comments: int

    @property
    def choice(self) -> str:
        """As `deciding.read_choices` reads it."""
        return f"{self.revision.pk}:{self.revision.content_hash}:{self.assignee.pk if self.assignee else ''}"

    @property
    def needs_a_look(self) -> bool:
        return bool(self.revision.flags or self.widens or self.broken_cases)


def entries(page: Iterable[Revision], viewer: User) -> list[Entry]:
    revisions = list(page)
    written = Revision.contributors.through.objects.filter(revision__in=revisions, user=viewer)
    own = set(written.values_list("revision", flat=True))
    last = Revision.objects.filter(item__in=[each.item_id for each in revisions]).last_published()
    published = {each.item_id: each for each in last.only("item", "groups", "sensitivity")}
    measured = Impact.objects.filter(revision__in=revisions).values_list("content_hash", "broken_cases")
    broken = dict(measured)
    assigned = Assignment.objects.filter(revision__in=revisions).select_related("to")
    assignees = {each.revision_id: each.to for each in assigned}
    counts = dict(Comment.objects.filter(revision__in=revisions).values_list("revision").annotate(Count("pk")))
    approvers = defaultdict(list)
    for approval in Approval.objects.filter(revision__in=revisions).select_related("by"):
        approvers[approval.revision_id].append(approval.by)
    return [
        Entry(
            revision=each,
            own=each.pk in own,
            is_change=each.item_id in published,
            widens=each.item_id in published and widens(published[each.item_id], each),
            broken_cases=broken.get(each.content_hash) or 0,
            approvers=approvers[each.pk],
            assignee=assignees.get(each.pk),
            comments=counts.get(each.pk, 0),
        )
        for each in revisions
    ]
