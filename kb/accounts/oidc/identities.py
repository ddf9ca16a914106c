"""Which account a provider's identity is. Only its issuer and subject decide that, never a name or an address."""

import shlex

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction

from kb.accounts.changing import access_of, describe, end_links, locked
from kb.accounts.models import User
from kb.accounts.oidc.claims import BadClaim, Claims, claimed, described, is_admitted, is_subject, subject_of, text
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid, Problem
from kb.oidc_settings import Oidc


def admit(oidc: Oidc, claims: Claims) -> User:
    """The account of these verified claims, made or brought up to date."""
    user = User.objects.filter(issuer=oidc.issuer, subject=subject_of(claims)).first()
    if user and not user.is_active:
        _record_refusal(user, "deactivated")
        raise Forbidden("Your account is deactivated. Ask an admin.")
    if not is_admitted(oidc, claims):
        if user:
            _record_refusal(user, "not_admitted")
        raise Forbidden("Your account at the identity provider has no access to Countersign. Ask an admin.")
    # With nothing to change, a sign-in does not wait for the audit log's lock, which a long import may hold.
    if user and claimed(oidc, claims, now := described(user)) == now:
        return user
    return _apply(oidc, claims)


@transaction.atomic
def bind(user: User, subject: str, *, actor: User) -> None:
    """Hands an account to an identity at the provider. Its password, links and sign-ins end."""
    _require_operator(actor)
    if settings.OIDC is None:
        raise Problem("Set KB_OIDC_ISSUER and KB_OIDC_CLIENT_ID for this command, as for the server.")
    if not is_subject(subject):
        raise Invalid("subject", "Give the provider's sub claim: one line of 1 to 255 characters.")
    user = locked(user)
    if other := User.objects.filter(issuer=settings.OIDC.issuer, subject=subject).exclude(pk=user.pk).first():
        raise Problem(f"That identity belongs to {other.username}. Free it with: kb user unbind {other.username}")
    _tie(user, settings.OIDC.issuer, subject)
    record(Happening.IDENTITY_BOUND, actor=actor, subject=user)


@transaction.atomic
def unbind(user: User, *, actor: User) -> None:
    """The account's sign-ins end, and it may be given a password."""
    _require_operator(actor)
    user = locked(user)
    if not user.subject:
        raise Problem(f"{user.username} is not tied to single sign-on.")
    _tie(user, "", "")
    record(Happening.IDENTITY_UNBOUND, actor=actor, subject=user)


@transaction.atomic
def _apply(oidc: Oidc, claims: Claims) -> User:
    lock()
    found = User.objects.select_for_update(no_key=True).filter(issuer=oidc.issuer, subject=subject_of(claims)).first()
    user = found or _newcomer(oidc, claims)
    if not user.is_active:
        raise Forbidden("Your account is deactivated. Ask an admin.")
    describe(user, *claimed(oidc, claims, described(user)))
    record(Happening.CLAIMS_APPLIED if found else Happening.USER_ADDED, actor=user, subject=user, **access_of(user))
    if not found:
        record(Happening.IDENTITY_BOUND, actor=user, subject=user)
    return user


def _newcomer(oidc: Oidc, claims: Claims) -> User:
    name, subject = User.normalize_username(text(claims, oidc.username_claim)), subject_of(claims)
    if not name:
        raise BadClaim(oidc.username_claim, "is missing, and a new account is named after it")
    if not _fits("username", name):
        raise BadClaim(oidc.username_claim, "is not a user name: up to 150 letters, digits and . @ + - _")
    if User.objects.filter(username__iexact=name).exists():
        raise Forbidden(
            f"There is already an account named {name}, and it is not tied to this sign-in. If it is yours, the "
            f"operator can tie it with: {shlex.join(['kb', 'user', 'bind', '--', name, subject])}"
        )
    user = User(username=name, issuer=oidc.issuer, subject=subject)
    user.set_unusable_password()
    if text(claims, "email_verified") != "false" and _fits("email", email := text(claims, "email")):
        user.email = email
    return user


def _fits(field: str, value: str) -> bool:
    try:
        User(**{field: value}).clean_fields(exclude={each.name for each in User._meta.fields} - {field})
    except ValidationError:
        return False
    return True


def _tie(user: User, issuer: str, subject: str) -> None:
    user.issuer, user.subject = issuer, subject
    user.set_unusable_password()
    user.session_epoch += 1
    user.save()
    end_links(user)


@transaction.atomic
def _record_refusal(user: User, cause: str) -> None:
    record(Happening.SIGN_IN_REFUSED, actor=user, subject=user, cause=cause)


def _require_operator(actor: User) -> None:
    if not actor.is_operator:
        raise Forbidden("Only the operator can change whose an account is.")
