"""What staff say to each other about a revision."""

import hashlib

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from kb.accounts.models import Role, User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid
from kb.review import notices
from kb.review.desk.models import Assignment, Comment
from kb.review.models import Revision, State

LONGEST = 2000


def takes_part(user: User, revision: Revision) -> bool:
    """Whether the user's roles let them comment and assign. An auditor only reads."""
    return user.has_role(Role.REVIEWER, Role.ADMIN, *revision.kind.writers)


def sees(user: User, revision: Revision) -> bool:
    return Revision.objects.visible_to(user).filter(pk=revision.pk).exists()


@transaction.atomic
def comment(revision: Revision, *, actor: User, text: str) -> Comment:
    """Tells the revision's writers, its assignee and whoever commented before."""
    lock()
    if not (takes_part(actor, revision) and sees(actor, revision)):
        raise Forbidden("Only reviewers, admins and those who write this kind of item can comment.")
    if Revision.objects.filter(pk=revision.pk, deletion__isnull=False).exists():
        raise Forbidden("This revision has been deleted.")
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise Invalid("text", "Write a comment first.")
    if len(text) > LONGEST:
        raise Invalid("text", f"A comment can have up to {LONGEST:,} characters, and this has {len(text):,}.")
    made = Comment.objects.create(revision=revision, by=actor, text=text)
    digest = hashlib.sha256(f"{revision.salt}{text}".encode()).hexdigest()
    record(Happening.COMMENTED, actor=actor, subject=revision, comment=made.pk, text_hash=digest)
    told = [user for user in _involved(revision).exclude(pk=actor.pk) if user.roles and sees(user, revision)]
    notices.tell(told, "New comment", f"{actor} commented on revision {revision.number}.", revision=revision)
    return made


def thread(revision: Revision, viewer: User) -> QuerySet[Comment]:
    """Its comments, after those on the attempts that led to it: an edit in review makes a new revision."""
    so_far = Revision.objects.filter(item=revision.item_id, number__lte=revision.number)
    settled = so_far.filter(state=State.APPROVED, number__gte=OuterRef("number")).exclude(pk=revision.pk)
    attempts = so_far.visible_to(viewer).exclude(Exists(settled))
    found = Comment.objects.filter(revision__in=attempts).select_related("by", "revision")
    return found.defer("revision__content").order_by("pk")


def erase(revision_ids: list[int]) -> None:
    """A comment may quote what is deleted."""
    Comment.objects.filter(revision__in=revision_ids).delete()


def _involved(revision: Revision) -> QuerySet[User]:
    return User.objects.people().filter(
        Q(pk__in=revision.contributors.values("pk"))
        | Q(pk__in=Assignment.objects.filter(revision=revision).values("to"))
        | Q(pk__in=Comment.objects.filter(revision=revision).values("by"))
    )
