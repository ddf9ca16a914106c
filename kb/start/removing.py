"""Taking the demo out of use. Nothing is deleted, so the audit log and old receipts still make sense."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from kb.accounts import actions
from kb.accounts.models import Role, User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.briefs.actions import withdraw
from kb.errors import Forbidden, Problem
from kb.packs import demo
from kb.review import drafting, kinds, publishing
from kb.review.agents import AgentSettings
from kb.review.models import OPEN, Item, Revision, Schedule
from kb.review.permissions import Action, obstacle
from kb.start.models import PutAway, PutAwayUser

REASON = "The demo was removed."
# Each before what it rests on, so that nothing is suspended on the way.
ORDER = (kinds.AGENT, kinds.WORKFLOW, kinds.QA, kinds.TEMPLATE, kinds.DOCUMENT, kinds.SOURCE)


@dataclass(frozen=True)
class Removal:
    items: int
    users: int
    kept: int  # items of the demo that somebody's own content uses


def is_present() -> bool:
    return bool(demo.demo_users()) and not demo.was_removed()


@transaction.atomic
def remove_demo(*, actor: User) -> Removal:
    """The actor keeps their account, even if it is one of the demo's."""
    if not actor.has_role(Role.ADMIN):
        raise Forbidden("Only an admin can remove the demo.")
    lock()
    if not is_present():
        raise Problem("There is no demo to remove.")
    loaded = demo.demo_items()
    items = sorted(_unused(loaded), key=lambda item: ORDER.index(item.kind))
    # Some of the demo is restricted to its own groups, which this admin need not be in.
    operator = User.objects.operator()
    if (brief := demo.demo_brief()) and not brief.withdrawn_at:
        withdraw(brief.pk, actor=operator)
    for item in items:
        if pending := item.open():
            drafting.withdraw(pending, actor=operator, seen_hash=pending.content_hash)
        for schedule in Schedule.objects.filter(revision__item=item):
            publishing.unschedule(schedule.revision, actor=operator)
        published = item.revisions.last_published().first()
        if published and obstacle(Action.RETIRE, published, operator) is None:
            publishing.retire(published, actor=operator, reason=REASON)
    PutAway.objects.bulk_create(PutAway(revision=each) for each in Revision.objects.filter(item__in=items).only("pk"))
    users = [user for user in demo.demo_users() if user.is_active and user != actor]
    for user in users:
        actions.deactivate(user, actor=actor)
    PutAwayUser.objects.bulk_create(PutAwayUser(user=user) for user in demo.demo_users() if user != actor)
    ids = {"items": [item.pk for item in items], "users": [user.pk for user in users]}
    record(Happening.DEMO_REMOVED, actor=actor, subject=actor, **ids)
    return Removal(len(items), len(users), len(loaded) - len(items))


def _unused(loaded: list[Item]) -> list[Item]:
    """Those that no other item bundles or rests on, directly or through one another."""
    unused = {(item.kind, item.key): item for item in loaded}
    in_use = Revision.objects.filter(
        Q(state__in=OPEN) | Q(pk__in=Revision.objects.live()) | Q(pk__in=Schedule.objects.values("revision"))
    ).select_related("item")
    own_agents = Item.objects.filter(kind=kinds.AGENT).exclude(pk__in=[item.pk for item in loaded])
    joining = in_use.filter(item__in=loaded, joins__overlap=list(own_agents.values_list("key", flat=True)))
    wanted = [(revision.item.kind, revision.item.key) for revision in joining]
    wanted += [name for revision in in_use.exclude(item__in=loaded).iterator() for name in _needs(revision)]
    while wanted:
        if item := unused.pop(wanted.pop(), None):
            wanted += [name for revision in in_use.filter(item=item) for name in _needs(revision)]
    return list(unused.values())


def _needs(revision: Revision) -> list[tuple[str, str]]:
    content = revision.read(revision.kind.schema)
    if isinstance(content, AgentSettings):
        return [(kind, key) for kind, keys in content.bundle.items() for key in keys]
    return [(reference.kind, reference.key) for reference in revision.kind.references(content)]
