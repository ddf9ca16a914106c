"""The newcomer's account and agent, made through the usual actions."""

from django.db import transaction

from kb.accounts import actions
from kb.accounts.models import Role, User
from kb.audit.chain import lock
from kb.errors import Problem
from kb.packs import demo
from kb.review import drafting, kinds, policy, publishing
from kb.review.agents import AgentSettings
from kb.review.models import Revision, State

ROLES = (Role.ADMIN, Role.AUTHOR, Role.REVIEWER)


@transaction.atomic
def open_account(username: str, full_name: str, password: str, *, actor: User) -> User:
    """In place of a demo sign-in, whose password is printed at each start and whose name is nobody's."""
    if actor not in demo.demo_users():
        raise Problem("You already have an account of your own.")
    user = actions.add_user(username, actor=actor, full_name=full_name, roles=ROLES)
    return actions.set_password(user, password, actor=user)


@transaction.atomic
def take_roles(*, actor: User) -> User:
    groups = list(actor.groups.values_list("name", flat=True))
    return actions.change_user(
        actor,
        actor=actor,
        full_name=actor.full_name,
        roles={*actor.roles, *ROLES},
        groups=groups,
        attributes=actor.attributes,
    )


@transaction.atomic
def create_agent(settings: AgentSettings, *, actor: User, alone: bool) -> Revision:
    """Published at once in single-person mode, and otherwise left in review."""
    lock()
    policy.set_single_person(alone, actor=actor)
    draft = drafting.create(
        kinds.AGENT, drafting.free_key(kinds.AGENT, settings.name.lstrip("-_ ")), settings, actor=actor
    )
    agent = drafting.submit(draft, actor=actor, seen_hash=draft.content_hash, inline=True)
    if alone:
        publishing.approve(agent, actor=actor, seen_hash=agent.content_hash)
    return agent


def own_agent(user: User) -> Revision | None:
    """The agent that the user made last, as it is published, or else as it waits."""
    made = Revision.objects.of(kinds.AGENT).filter(number=1, author=user).select_related("item").order_by("-pk")
    for first in made.exclude(item__in=demo.demo_items()):
        current = first.item.live() or first.item.open()
        if current and Revision.objects.visible_to(user).filter(pk=current.pk).exists():
            return current
    return None


@transaction.atomic
def work_alone(seen_hash: str, *, actor: User) -> None:
    """For someone who first chose to wait for a reviewer. Their agent is published too, if it still waits."""
    policy.set_single_person(True, actor=actor)
    if (agent := own_agent(actor)) and agent.state == State.SUBMITTED:
        publishing.approve(agent, actor=actor, seen_hash=seen_hash)
