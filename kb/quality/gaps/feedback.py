"""What an asker says of a reply."""

from django.db import transaction
from django.utils import timezone

from kb.accounts.models import User
from kb.audit import chain
from kb.errors import Forbidden, Invalid
from kb.planner.models import Turn
from kb.quality.gaps.models import Feedback, Seen
from kb.review.agents import agents_for
from kb.review.content import UNSTORABLE

LONGEST_COMMENT = 2000


@transaction.atomic
def give_feedback(
    turn: Turn, *, actor: User, helpful: bool | None = None, wants_person: bool = False, comment: str = ""
) -> Feedback:
    """Replaces whatever the asker said of this reply before."""
    comment = comment.replace("\r\n", "\n").strip()
    if len(comment) > LONGEST_COMMENT:
        raise Invalid(
            "comment", f"A comment can have up to {LONGEST_COMMENT:,} characters, and this has {len(comment):,}."
        )
    if UNSTORABLE.search(comment):
        raise Invalid("comment", "This holds a character that is not text.")
    chain.lock()
    agents = [agent.item_id for agent in agents_for(actor)]
    if not Turn.objects.filter(pk=turn.pk, conversation__asker=actor, conversation__agent__in=agents).exists():
        raise Forbidden("You can give feedback only on a reply of your own, from an agent that you may use.")
    said = {"helpful": helpful, "wants_person": wants_person, "comment": comment, "at": timezone.now()}
    Seen.objects.filter(turn=turn).delete()
    return Feedback.objects.update_or_create(turn=turn, defaults=said)[0]
