"""The demo's users, each named for what they do."""

import secrets
from dataclasses import dataclass
from itertools import chain, count

from django.contrib.auth.hashers import check_password

from kb.accounts.actions import add_user
from kb.accounts.models import Role, User
from kb.packs.demo.erp import DEALERS
from kb.packs.demo.memory import Account, Memory

# Without the characters that are easily mistaken for each other.
ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass(frozen=True)
class SignIn:
    name: str
    password: str
    description: str


@dataclass(frozen=True)
class Part:
    description: str
    roles: tuple[Role, ...] = ()
    groups: tuple[str, ...] = ("sales", "support", "purchasing")
    states: tuple[str, ...] = tuple(DEALERS)
    clearance: str = "confidential"


PARTS = {
    "sales": Part("Asks; sees quotes for NSW and VIC only", (), ("sales",), ("NSW", "VIC"), "internal"),
    "support": Part("Asks; may read the confidential bulletin", groups=("support",)),
    "author": Part("Writes Q&A items and uploads documents", (Role.AUTHOR,)),
    "reviewer": Part("Approves or rejects what is in the queue", (Role.REVIEWER,)),
    "analyst": Part("Writes data sources, SQL templates and briefs", (Role.ANALYST,)),
    "auditor": Part("Reads the audit log", (Role.AUDITOR,)),
    "admin": Part("Manages agents and users", (Role.ADMIN,)),
}


def gather(memory: Memory) -> dict[str, User]:
    """The user who plays each part. One who is missing is added, and remembered."""
    cast = known(memory)
    return {name: cast.get(name) or _add(name, memory) for name in PARTS}


def known(memory: Memory) -> dict[str, User]:
    users = User.objects.in_bulk([account.user_id for account in memory.accounts.values()])
    return {
        name: user
        for name, account in memory.accounts.items()
        if (user := users.get(account.user_id)) and user.created_at == account.created_at
    }


def sign_ins(cast: dict[str, User], memory: Memory) -> list[SignIn]:
    return [
        SignIn(user.username, _password(user, memory.accounts[name]), PARTS[name].description)
        for name, user in cast.items()
    ]


def _add(name: str, memory: Memory) -> User:
    part = PARTS[name]
    names = chain([name, f"demo-{name}"], (f"demo-{name}-{n}" for n in count(2)))
    password = "-".join("".join(secrets.choice(ALPHABET) for _ in range(4)) for _ in range(3))
    user = add_user(
        next(free for free in names if not User.objects.filter(username__iexact=free).exists()),
        actor=User.objects.operator(),
        full_name=f"Demo {name}",
        roles=part.roles,
        groups=part.groups,
        attributes={"states": part.states, "clearance": [part.clearance]},
        password=password,
    )
    memory.accounts[name] = Account(
        user_id=user.pk, created_at=user.created_at, password=password, password_hash=user.password
    )
    return user


def _password(user: User, account: Account) -> str:
    if not user.is_active:
        return "(deactivated)"
    # Checking a password is slow by design, so an untouched hash is taken at its word.
    if user.password == account.password_hash or check_password(account.password, user.password):
        return account.password
    return "(changed)"
