"""One list of allowed actions draws the console's buttons and guards every change."""

from enum import StrEnum

from kb.accounts.models import Role, User
from kb.errors import Forbidden
from kb.review import kinds, policy
from kb.review.models import OPEN, STOPPED, Revision, Schedule, State
from kb.review.references import newly_hidden_from

# Who may open the console's items at all.
STAFF = tuple(Role)
NOT_AN_APPROVER = "An agent that uses this item names its approver groups, and you are not in one of them."
RESUBMIT = "Edit it, and submit it for review."


class Action(StrEnum):
    EDIT = "edit"
    TEACH = "teach"
    SUBMIT = "submit"
    WITHDRAW = "withdraw"
    APPROVE = "approve"
    REJECT = "reject"
    RETIRE = "retire"
    RESTORE = "restore"
    UNSCHEDULE = "unschedule"
    RECALL = "recall"
    DELETE = "delete"
    HOLD = "hold"
    RELEASE = "release"


RETENTION = {Action.DELETE, Action.HOLD, Action.RELEASE}


def obstacle(action: Action, revision: Revision, actor: User) -> str | None:
    """Why the actor may not do this, or None if they may."""
    if not Revision.objects.visible_to(actor).filter(pk=revision.pk).exists():
        return "This item is restricted to people outside your groups or clearance."
    writes = actor.has_role(*revision.kind.writers)
    reviews = actor.has_role(Role.REVIEWER)
    in_review = revision.state == State.SUBMITTED
    match action:
        case Action.EDIT:
            # Or else a reviewer could propose a lesson, and then rewrite the rest of it.
            if not (writes or (reviews and in_review and not _is_lesson(revision))):
                return "Your roles do not let you write this kind of item."
            if revision.state not in OPEN and revision.item.open():
                return "A newer revision is being worked on."
        case Action.TEACH:
            return _obstacle_to_teaching(revision, actor)
        case Action.SUBMIT:
            if not (writes or contributed(actor, revision)):
                return "Your roles do not let you write this kind of item."
            if revision.state != State.DRAFT:
                return "Only a draft can be submitted."
        case Action.WITHDRAW:
            if not (writes or (in_review and contributed(actor, revision) and _is_lesson(revision))):
                return "Your roles do not let you write this kind of item."
            if revision.state not in OPEN:
                return "Only a draft or a revision in review can be withdrawn."
        case Action.APPROVE | Action.REJECT:
            if not reviews or actor.is_operator:
                return "Only a reviewer can decide on a revision."
            if not in_review:
                return "This revision is not in review."
            if action == Action.APPROVE:
                return _obstacle_to_approving(revision, actor)
        case Action.RESTORE:
            if not reviews or actor.is_operator:
                return "Only a reviewer can return to an earlier revision."
            return _obstacle_to_restoring(revision, actor)
        case Action.UNSCHEDULE:
            if not actor.has_role(Role.REVIEWER, Role.ADMIN):
                return "Only a reviewer or an admin can cancel a scheduled publication."
            if not Schedule.objects.filter(revision=revision).exists():
                return "This revision is not scheduled."
        case Action.RECALL:
            if not actor.has_role(Role.REVIEWER, Role.ADMIN):
                return "Only a reviewer or an admin can recall an answer."
            if revision.item.kind == kinds.AGENT:
                return "An agent's settings are not an answer."
            if not revision.publications.exists():
                return "This revision was never published."
        case Action.RETIRE:
            if not actor.has_role(Role.REVIEWER, Role.ADMIN):
                return "Only a reviewer or an admin can retire an item."
            if not revision.publications.last_begun().filter(ending__in=["", *STOPPED]).exists():
                return "This revision is not published."
        case Action.DELETE | Action.HOLD | Action.RELEASE:
            return _obstacle_to_retention(action, revision, actor)
    return None


def allowed(revision: Revision, actor: User) -> set[Action]:
    return {action for action in Action if obstacle(action, revision, actor) is None}


def require(action: Action, revision: Revision, actor: User) -> None:
    if reason := obstacle(action, revision, actor):
        raise Forbidden(reason)


def _obstacle_to_approving(revision: Revision, actor: User) -> str | None:
    rules = policy.rules_for(revision)
    if contributed(actor, revision) and not (rules.allow_own_approval and policy.single_person()):
        return "You wrote some of this revision, so someone else must approve it."
    if not rules.admit(actor):
        return NOT_AN_APPROVER
    # If the agent has come to need only one approver since, the first may finish the job.
    if rules.approvals > 1 and revision.approvals.filter(by=actor).exists():
        return "You have approved this revision. It is waiting for a second approver."
    if not revision.indexed:
        return "This revision has not been indexed."
    if _changes_what_is_hidden(revision, actor):
        return "This revision rests on an item that you may not read, so someone who may must approve it."
    return None


def _obstacle_to_restoring(revision: Revision, actor: User) -> str | None:
    """One person does it, so it must not undo a restriction or get round a rule that came later."""
    if revision.state != State.APPROVED or revision.deletion_id or not revision.publications.exists():
        return "Only a revision that was once published can be brought back."
    if revision.publications.current().exists():
        return "This revision is the published one."
    if revision.recalled:
        return "This revision was recalled, and cannot be brought back."
    # Whether a template fits its database again is not known without a look at it.
    if revision.item.kind == kinds.TEMPLATE and revision.item.publications.last_begun().filter(ending="suspended"):
        return f"This template is suspended. {RESUBMIT}"
    rules, approvals = policy.rules_for(revision), list(revision.approvals.select_related("by"))
    if not rules.admit(actor):
        return NOT_AN_APPROVER
    if rules != policy.Rules() and not rules.are_met_by(approvals) and (approvals or not rules.allow_own_approval):
        return f"This revision was not approved in the way that its agent now requires. {RESUBMIT}"
    last = _published(revision)
    if last and _is_less_restricted(revision, last):
        return f"This revision is less restricted than the last published one. {RESUBMIT}"
    if _changes_what_is_hidden(revision, actor):
        return "This revision rests on an item that you may not read, so someone who may must bring it back."
    return None


def _is_less_restricted(revision: Revision, other: Revision) -> bool:
    more_groups = bool(other.groups) and not (revision.groups and set(revision.groups) <= set(other.groups))
    other_rules = any(revision.content.get(name) != other.content.get(name) for name in policy.FIELDS)
    return more_groups or revision.sensitivity < other.sensitivity or other_rules


def _obstacle_to_teaching(revision: Revision, actor: User) -> str | None:
    lesson = revision.kind.lesson
    if lesson is None or not actor.has_role(*lesson.teachers):
        return "Your roles do not let you teach this kind of item."
    live = revision.item.live()
    if live is None:
        return "Only a published item can be taught."
    if revision.state == State.SUBMITTED and _is_lesson(revision):
        return None
    if revision.item.open():
        return "Another change to this item is being worked on. Wait until it is decided."
    return None if revision == live else "This is not the published revision."


def _obstacle_to_retention(action: Action, revision: Revision, actor: User) -> str | None:
    if not revision.kind.deletable:
        return "Items of this kind are retired, and never deleted."
    if action == Action.DELETE and not actor.has_role(Role.REVIEWER, Role.ADMIN):
        return "Only a reviewer or an admin can delete an item."
    if action != Action.DELETE and not actor.has_role(Role.AUDITOR, Role.ADMIN):
        return "Only an auditor or an admin can place or release a hold."
    held = revision.item.holds.filter(released_at=None).exists()
    if action == Action.RELEASE:
        return None if held else "This item is not on hold."
    if held:
        return "This item is on hold, and cannot be deleted until that is released."
    kept = revision.item.revisions.filter(deletion=None)
    if not kept.filter(pk=revision.pk).exists():
        return "This revision has been deleted."
    if action == Action.DELETE and kept.exclude(pk__in=kept.visible_to(actor)).exists():
        return "This item has a revision that you may not read, so someone who may must delete it."
    return None


def _is_lesson(revision: Revision) -> bool:
    """Whether it changes the field that teaches the matcher, and nothing else."""
    lesson, published = revision.kind.lesson, _published(revision)
    if lesson is None or published is None or revision.joins:
        return False
    new, old = revision.content, published.content
    return {name for name in {*new, *old} if new.get(name) != old.get(name)} == {lesson.field}


def _changes_what_is_hidden(revision: Revision, actor: User) -> bool:
    kind, published = revision.kind, _published(revision)
    before = published.read(kind.schema) if published else None
    return bool(newly_hidden_from(actor, kind, revision.read(kind.schema), before))


def _published(revision: Revision) -> Revision | None:
    return Revision.objects.last_published().filter(item=revision.item_id).first()


def contributed(actor: User, revision: Revision) -> bool:
    return actor.pk == revision.author_id or revision.contributors.filter(pk=actor.pk).exists()
