"""What a person can do about a preview."""

from django.db import transaction

from kb.accounts.models import User
from kb.errors import Forbidden, Invalid
from kb.quality.store import TESTERS
from kb.review import drafting, impacts
from kb.review.kinds import NOT_QUESTIONS
from kb.review.models import OPEN, Revision, State
from kb.review.permissions import Action, obstacle


def may_run(revision: Revision, actor: User) -> bool:
    visible = Revision.objects.visible_to(actor).filter(pk=revision.pk, state__in=OPEN)
    return actor.has_role(*TESTERS) and visible.exists()


def run_preview(revision: Revision, *, actor: User) -> None:
    if not may_run(revision, actor):
        raise Forbidden("An author, analyst, reviewer or admin can preview a draft or a revision in review.")
    impacts.start(revision)


def may_rule_out(revision: Revision, actor: User) -> bool:
    if revision.kind.lesson != NOT_QUESTIONS or revision.state not in OPEN:
        return False
    return any(obstacle(action, revision, actor) is None for action in (Action.EDIT, Action.TEACH))


@transaction.atomic
def rule_out(revision: Revision, question: str, *, actor: User, seen_hash: str) -> Revision:
    """Adds a “not this question” example. A revision in review is replaced by a new one, also in review."""
    revision = drafting.locked(revision, seen_hash)
    if not may_rule_out(revision, actor):
        raise Forbidden("You may not change this revision.")
    question, examples = " ".join(question.split()), revision.content.get(NOT_QUESTIONS.field, [])
    if question in examples:
        raise Invalid("question", "This question is ruled out already.")
    if obstacle(Action.EDIT, revision, actor):
        return drafting.teach(revision, [*examples, question], actor=actor, seen_hash=seen_hash)
    content = revision.kind.schema.parse(revision.content | {NOT_QUESTIONS.field: [*examples, question]})
    taught = drafting.edit(revision, content, actor=actor, seen_hash=seen_hash)
    if revision.state == State.SUBMITTED:
        taught = drafting.submit(taught, actor=actor, seen_hash=taught.content_hash)
    impacts.start(taught)
    return taught
