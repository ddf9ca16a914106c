"""Reading the provider's claims. One that is absent grants nothing, and one that is malformed refuses the sign-in."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from kb.accounts.models import User
from kb.errors import Problem
from kb.oidc_settings import Oidc

MOST_VALUES = 1000
LONGEST_VALUE = 255
_NOT_ONE_LINE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")

Claims = Mapping[str, Any]


class BadClaim(Problem):
    def __init__(self, claim: str, fault: str) -> None:
        super().__init__(f"The identity provider's claim “{claim}” {fault}. Tell an admin.")


class Description(NamedTuple):
    full_name: str
    roles: set[str]
    groups: set[str]
    attributes: dict[str, list[str]]


def described(user: User) -> Description:
    groups = set(user.groups.values_list("name", flat=True)) if user.pk else set()
    return Description(user.full_name, set(user.roles), groups, user.attributes)


def claimed(oidc: Oidc, claims: Claims, now: Description) -> Description:
    """`now`, with each part that the provider is set to decide replaced by what it says."""
    roles, groups = now.roles, now.groups
    if oidc.roles:
        held = values(claims, oidc.roles_claim)
        roles = {role for role, value in oidc.roles if value in held}
    if oidc.groups_claim:
        groups = set(values(claims, oidc.groups_claim, longest=100))
    attributes = {name: kept for name, kept in now.attributes.items() if name not in dict(oidc.attributes)}
    for name, claim in oidc.attributes:
        if found := values(claims, claim):
            attributes[name] = sorted({*attributes.get(name, []), *found})
    full_name = text(claims, "name")[:150].strip() or now.full_name
    return Description(full_name, roles, groups, attributes)


def is_admitted(oidc: Oidc, claims: Claims) -> bool:
    return not oidc.required or any(value in values(claims, claim) for claim, value in oidc.required)


def subject_of(claims: Claims) -> str:
    subject = claims.get("sub")
    if not isinstance(subject, str) or not is_subject(subject):
        raise BadClaim("sub", f"is not one line of 1 to {LONGEST_VALUE} characters")
    return subject


def is_subject(subject: str) -> bool:
    return 0 < len(subject) <= LONGEST_VALUE and not _NOT_ONE_LINE.search(subject)


def lacks_any(oidc: Oidc, claims: Claims) -> bool:
    wanted = [oidc.username_claim, oidc.groups_claim, oidc.roles_claim if oidc.roles else ""]
    wanted += [claim for _, claim in oidc.attributes] + [claim for claim, _ in oidc.required]
    return any(claim and _find(claims, claim) is None for claim in wanted)


def text(claims: Claims, claim: str) -> str:
    found = values(claims, claim)
    if len(found) > 1:
        raise BadClaim(claim, "has several values, and should have one")
    return "".join(found)


def values(claims: Claims, claim: str, longest: int = LONGEST_VALUE) -> list[str]:
    found = _find(claims, claim)
    if found is None:
        elsewhere = claims.get("_claim_names")
        if isinstance(elsewhere, dict) and claim in elsewhere:
            raise BadClaim(claim, "was left out of the token, as happens with too many groups")
        return []
    listed = found if isinstance(found, list) else [found]
    if not all(isinstance(each, str | int) for each in listed):
        raise BadClaim(claim, "is not text or a list of texts")
    if len(listed) > MOST_VALUES:
        raise BadClaim(claim, f"has more than {MOST_VALUES:,} values")
    texts = [str(each).lower() if isinstance(each, bool) else str(each).strip() for each in listed]
    if any(len(each) > longest or _NOT_ONE_LINE.search(each) for each in texts):
        raise BadClaim(claim, f"has a value that is not one line of up to {longest} characters")
    return [each for each in texts if each]


def _find(claims: Claims, claim: str) -> object:
    """A name with dots is that very claim, such as a URL, or else a path into nested ones."""
    if claim in claims:
        return claims[claim]
    found: object = claims
    for step in claim.split("."):
        found = found.get(step) if isinstance(found, Mapping) else None
    return found
