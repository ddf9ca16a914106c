"""The steps that changes to a user share. Each runs in the transaction of its change."""

import json
from collections.abc import Iterable, Mapping, Sequence

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.crypto import salted_hmac

from kb.accounts.models import Group, Role, User
from kb.audit.chain import Detail, lock
from kb.errors import Forbidden, Invalid

Attributes = Mapping[str, Sequence[str]]


def locked(user: User) -> User:
    lock()
    if user.is_operator:
        raise Forbidden("The operator is not an account that can be changed.")
    return User.objects.select_for_update(no_key=True).get(pk=user.pk)


def end_links(user: User) -> None:
    user.links.filter(ended_at=None).update(ended_at=timezone.now())


def access_of(user: User) -> dict[str, Detail]:
    """What the log keeps of a user's permissions. The hashes show when something changed, not what it says."""
    attributes = salted_hmac(f"kb.accounts.{user.pk}", json.dumps(user.attributes, sort_keys=True), algorithm="sha256")
    return {
        "roles": user.roles,
        "groups": list(user.groups.values_list("pk", flat=True)),
        "clearance": user.clearance,
        "attributes_hash": attributes.hexdigest(),
        "email_hash": salted_hmac(f"kb.accounts.{user.pk}", user.email, algorithm="sha256").hexdigest(),
    }


def describe(user: User, full_name: str, roles: Iterable[str], groups: Iterable[str], attributes: Attributes) -> None:
    user.full_name = full_name
    user.roles = sorted({str(role) for role in roles})
    if unknown := set(user.roles) - set(Role.values):
        raise Invalid("roles", f"{min(unknown)!r} is not a role. The roles are {', '.join(Role.values)}.")
    user.attributes = {name: list(dict.fromkeys(values)) for name, values in attributes.items()}
    if not all(name and values and all(values) for name, values in user.attributes.items()):
        raise Invalid("attributes", "Each attribute needs a name and a value.")
    names = {name.strip() for name in groups}
    if not all(0 < len(name) <= 100 for name in names):
        raise Invalid("groups", "A group's name has 1 to 100 characters.")
    try:
        user.clean_fields()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Invalid(field, " ".join(messages)) from error
    user.save()
    user.groups.set([Group.objects.get_or_create(name=name)[0] for name in names])
