"""Who may see a brief, and what they may do to it."""

from django.db.models import Exists, OuterRef, QuerySet

from kb.accounts.models import Role, User
from kb.briefs.models import Brief, Claim
from kb.review import kinds
from kb.review.models import Revision

READERS = (Role.ANALYST, Role.REVIEWER)


def briefs_for(viewer: User) -> QuerySet[Brief]:
    """All or nothing: a title, a gap or a comparison would tell of a document as surely as a quote."""
    if not viewer.has_role(*READERS):
        return Brief.objects.none()
    visible = Revision.objects.visible_to(viewer)
    hidden = Brief.documents.through.objects.filter(brief=OuterRef("pk")).exclude(revision__in=visible.values("pk"))
    agents = visible.of(kinds.AGENT).last_published().values("item")
    return Brief.objects.filter(withdrawn_at=None, agent__in=agents).exclude(Exists(hidden))


def may_withdraw(brief: Brief, actor: User) -> bool:
    return actor.has_role(Role.REVIEWER) or (brief.by_id == actor.pk and brief.accepted_at is None)


def claims_of(brief: Brief) -> QuerySet[Claim]:
    return brief.claims.select_related("revision__item", "decided_by").order_by("fact", "subject", "pk")
