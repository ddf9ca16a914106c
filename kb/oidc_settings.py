"""The settings of single sign-on, read from the environment."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from kb.errors import Problem

ROLES = ("author", "reviewer", "analyst", "auditor", "admin")

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Oidc:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    scopes: str
    username_claim: str
    groups_claim: str  # empty where admins set groups
    attributes: Pairs  # attribute, claim
    roles_claim: str
    roles: Pairs  # role, the value that grants it; empty where admins set roles
    required: Pairs  # claim, value: one of them must hold


def read_oidc() -> Oidc | None:
    if not (issuer := _text("KB_OIDC_ISSUER")):
        if _text("KB_OIDC_CLIENT_ID"):
            raise Problem("KB_OIDC_CLIENT_ID needs KB_OIDC_ISSUER, the address of the identity provider.")
        return None
    if not is_private_in_transit(issuer) or set(issuer) & set("?#") or "/.well-known/" in issuer:
        raise Problem("KB_OIDC_ISSUER must be the provider's https URL, like https://login.example.com/realms/staff.")
    if not _text("KB_OIDC_CLIENT_ID"):
        raise Problem("KB_OIDC_ISSUER needs KB_OIDC_CLIENT_ID, which the provider gives to this installation.")
    roles = _pairs("KB_OIDC_ROLES", "reviewer=kb-reviewers")
    if unknown := {role for role, _ in roles} - set(ROLES):
        raise Problem(f"KB_OIDC_ROLES names {min(unknown)!r}, which is not a role. The roles are {', '.join(ROLES)}.")
    if _text("KB_OIDC_ROLES_CLAIM") and not roles:
        raise Problem("KB_OIDC_ROLES_CLAIM needs KB_OIDC_ROLES, which says what value grants each role.")
    scopes = (_text("KB_OIDC_SCOPES") or "profile email").replace(",", " ").split()
    return Oidc(
        issuer=issuer,
        client_id=_text("KB_OIDC_CLIENT_ID"),
        client_secret=_text("KB_OIDC_CLIENT_SECRET"),
        scopes=" ".join(dict.fromkeys(["openid", *scopes])),
        username_claim=_text("KB_OIDC_USERNAME_CLAIM") or "preferred_username",
        groups_claim=_text("KB_OIDC_GROUPS_CLAIM"),
        attributes=_pairs("KB_OIDC_ATTRIBUTES", "states=regions"),
        roles_claim=_text("KB_OIDC_ROLES_CLAIM") or "roles",
        roles=roles,
        required=_pairs("KB_OIDC_REQUIRE", "groups=kb-users"),
    )


def read_passwords(oidc: Oidc | None) -> bool:
    if (choice := _text("KB_PASSWORDS") or "on") not in ("on", "off"):
        raise Problem(f"KB_PASSWORDS must be on or off, not {choice!r}.")
    if choice == "off" and oidc is None:
        raise Problem("KB_PASSWORDS=off needs KB_OIDC_ISSUER, or nobody could sign in.")
    return choice == "on"


def is_private_in_transit(address: str) -> bool:
    """HTTPS, or plain HTTP that does not leave the machine."""
    try:
        url = urlsplit(address)
        if not url.hostname or url.username or url.port == 0:
            return False
    except ValueError:
        return False
    return url.scheme == "https" or (url.scheme == "http" and url.hostname in ("localhost", "127.0.0.1", "::1"))


def _text(name: str) -> str:
    return os.environ.get(name, "").strip()


def _pairs(name: str, example: str) -> Pairs:
    # A directory's group names hold commas, so a semicolon is the separator wherever there is one.
    text = _text(name)
    parts = [each.partition("=") for each in text.split(";" if ";" in text else ",") if each.strip()]
    pairs = tuple((left.strip(), right.strip()) for left, _, right in parts)
    if not all(left and right for left, right in pairs) or (text and not pairs):
        raise Problem(f"{name} must be pairs like {example}, separated by commas, not {text!r}.")
    return pairs
