"""Stopping and resuming an agent, a source, every agent, or the chat model. One admin is enough, with no review."""

from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from kb.accounts.models import Role, User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid
from kb.review import kinds
from kb.review.console.status import newest
from kb.review.content import KEY, UNSTORABLE
from kb.review.models import Item
from kb.switches.models import Stop, Target
from kb.switches.state import in_force

KINDS: dict[str, str] = {Target.AGENT: kinds.AGENT, Target.SOURCE: kinds.SOURCE}
LONGEST_REASON = 500


@dataclass(frozen=True)
class Switch:
    target: Target
    key: str
    title: str
    stop: Stop | None


def switches(viewer: User) -> list[Switch]:
    """The two that cover everything, then one for each agent and source that the viewer may see."""
    stops = {(each.target, each.key): each for each in in_force().select_related("by")}
    named = [(target, "", str(target.label)) for target in (Target.ALL_AGENTS, Target.MODELS)]
    for target, kind in KINDS.items():
        rows = newest(viewer).of(kind).order_by("title", "pk").values_list("item__key", "title")
        named += [(Target(target), key, title) for key, title in rows]
    return [Switch(target, key, title, stops.get((target, key))) for target, key, title in named]


@transaction.atomic
def stop(target: str, key: str = "", *, actor: User, reason: str = "") -> bool:
    """False if it was stopped already."""
    lock()
    item = _item(target, key, actor)
    if len(reason) > LONGEST_REASON or UNSTORABLE.search(reason):
        raise Invalid("reason", f"Give plain text of up to {LONGEST_REASON} characters.")
    row, is_new = in_force().get_or_create(target=target, key=key, defaults={"by": actor, "reason": reason.strip()})
    if is_new:
        record(Happening.STOPPED, actor=actor, subject=item or row, target=row.target, stop=row.pk)
    return is_new


@transaction.atomic
def resume(target: str, key: str = "", *, actor: User) -> bool:
    """False if it was not stopped."""
    lock()
    item = _item(target, key, actor)
    if (row := in_force().select_for_update().filter(target=target, key=key).first()) is None:
        return False
    row.lifted_at = timezone.now()
    row.save(update_fields=["lifted_at"])
    record(Happening.RESUMED, actor=actor, subject=item or row, target=row.target, stop=row.pk)
    return True


def name_of(target: str, key: str) -> str:
    label = str(Target(target).label)
    return f"{label} {key}" if key else label


def _item(target: str, key: str, actor: User) -> Item | None:
    if not actor.has_role(Role.ADMIN):
        raise Forbidden("Only an admin can use a switch.")
    if target not in Target.values:
        raise Invalid("", f"A switch is for one of: {', '.join(Target.values)}.")
    if target not in KINDS:
        if key:
            raise Invalid("", f"The switch {target!r} takes no key.")
        return None
    if not key:
        raise Invalid("", f"Say which {target}, by its key.")
    if not (KEY.fullmatch(key) and (revision := newest(actor).of(KINDS[target], key).first())):
        raise Invalid("", f"There is no {target} {key!r}.")
    return revision.item
