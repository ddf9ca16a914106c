"""The one way in which someone with no writing role puts an item before a reviewer."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from kb.audit.chain import lock
from kb.errors import Forbidden, Problem, Stale
from kb.planner.conversations import shown
from kb.planner.models import Turn
from kb.planner.proposals import ProposedStep
from kb.planner.saved_plans.composing import CHANGED, compose
from kb.planner.saved_plans.models import SavedPlan
from kb.planner.stock import Stock, stock_of
from kb.planner.workflow import WorkflowContent
from kb.review import drafting, kinds
from kb.review.models import OPEN, Item, Revision, State
from kb.review.references import validate_for
from kb.review.scope import Scope
from kb.switches.state import require_running

# For each asker, over all agents.
MOST_WAITING = 3
MOST_A_DAY = 10


def save_plan(scope: Scope, turn: Turn, name: str) -> SavedPlan:
    """Submits the turn's proposal for review, in the asker's name. Saving a turn again changes nothing."""
    if (turn.conversation.asker_id, turn.conversation.agent_id) != (scope.asker.pk, scope.agent.item_id):
        raise Forbidden("This conversation is someone else's, or with another agent.")
    if saved := SavedPlan.objects.filter(turn=turn).first():
        return saved
    require_running(scope.agent.slug)
    if (reply := shown(scope, [turn])[0].reply) is None:
        raise Stale(CHANGED)
    if not reply.get("proposal"):
        raise Problem("This reply has no plan to save.")
    _require_room(scope)
    stock = stock_of(scope)
    # This reads sources and runs models, so it comes before the lock that every change waits for.
    content = compose(scope, stock, [ProposedStep(**step) for step in reply["proposal"]], name)
    with transaction.atomic():
        lock()
        if not Turn.objects.select_for_update(no_key=True).filter(pk=turn.pk).values_list("pk").first():
            raise Stale("This conversation has been deleted.")
        if saved := SavedPlan.objects.filter(turn=turn).first():
            return saved
        _require_room(scope)
        workflow = _with_same_steps(scope, stock, content) or _submit(scope, content)
        return SavedPlan.objects.create(turn=turn, asker=scope.asker, agent_id=scope.agent.item_id, workflow=workflow)


def _require_room(scope: Scope) -> None:
    own = SavedPlan.objects.filter(asker=scope.asker)
    waiting = own.filter(told_at=None, workflow__revisions__state__in=OPEN).values("workflow").distinct()
    if waiting.count() >= MOST_WAITING:
        raise Problem(f"You have {MOST_WAITING} workflows waiting for review. Save this one when one is decided.")
    if own.filter(saved_at__gt=timezone.now() - timedelta(days=1)).count() >= MOST_A_DAY:
        raise Problem(f"You can save up to {MOST_A_DAY} workflows a day. Save this one tomorrow.")


def _with_same_steps(scope: Scope, stock: Stock, content: WorkflowContent) -> Item | None:
    in_review = Revision.objects.of(kinds.WORKFLOW).filter(state=State.SUBMITTED, joins__contains=[scope.agent.slug])
    known = [*stock.workflows.values(), *in_review.visible_to(scope.asker)]
    return next((each.item for each in known if each.read(WorkflowContent).steps == content.steps), None)


def _submit(scope: Scope, content: WorkflowContent) -> Item:
    kind, key = kinds.named(kinds.WORKFLOW), drafting.free_key(kinds.WORKFLOW, content.questions[0])
    validate_for(scope.asker, kind, key, content, None)
    item = Item.objects.create(kind=kind.name, key=key)
    draft = drafting.store(drafting.next_revision(item, scope.asker), content, [scope.agent.slug], scope.asker)
    drafting.freeze(draft, scope.asker, inline=True)
    return item
