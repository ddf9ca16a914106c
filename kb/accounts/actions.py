"""Every change to a user, a token or a sign-in link."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from kb.accounts.changing import Attributes, access_of, describe, end_links, locked
from kb.accounts.models import Link, Role, Token, TokenScope, User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid, Problem

INVITATION_LIFE = timedelta(days=7)
RESET_LIFE = timedelta(hours=24)
MOST_TOKEN_DAYS = 3650


@transaction.atomic
def add_user(
    username: str,
    *,
    actor: User,
    full_name: str = "",
    email: str = "",
    roles: Iterable[str] = (),
    groups: Iterable[str] = (),
    attributes: Attributes | None = None,
    password: str | None = None,
) -> User:
    """Without a password the user cannot sign in until they follow a link."""
    _require_admin(actor)
    lock()
    if User.objects.filter(username__iexact=username).exists():
        raise Invalid("username", f"There is already a user named {username!r}.")
    user = User(username=User.normalize_username(username))
    user.set_password(password)
    user.email = _address(email)
    describe(user, full_name, roles, groups, attributes or {})
    record(Happening.USER_ADDED, actor=actor, subject=user, **access_of(user))
    return user


@transaction.atomic
def change_user(
    user: User,
    *,
    actor: User,
    full_name: str,
    roles: Iterable[str],
    groups: Iterable[str],
    attributes: Attributes,
    email: str | None = None,
) -> User:
    """`email` left out stays as it is."""
    _require_admin(actor)
    user = locked(user)
    roles = list(roles)
    if user == actor and Role.ADMIN not in roles:
        raise Invalid("roles", "You cannot take away your own admin role. Ask another admin.")
    if email is not None:
        user.email = _address(email)
    describe(user, full_name, roles, groups, attributes)
    record(Happening.USER_CHANGED, actor=actor, subject=user, **access_of(user))
    return user


@transaction.atomic
def set_email(user: User, email: str, *, actor: User) -> None:
    """Where notices are mailed. With no address, none are."""
    if actor != user:
        _require_admin(actor)
    user = locked(user)
    user.email = _address(email)
    user.save(update_fields=["email"])
    record(Happening.USER_CHANGED, actor=actor, subject=user, **access_of(user))


@transaction.atomic
def deactivate(user: User, *, actor: User) -> None:
    """Ends the user's sign-ins, tokens and links. Reactivating brings none of them back."""
    _require_admin(actor)
    user = locked(user)
    if user == actor:
        raise Problem("You cannot deactivate yourself. Ask another admin.")
    user.is_active = False
    user.session_epoch += 1
    user.save()
    user.tokens.filter(revoked_at=None).update(revoked_at=timezone.now())
    end_links(user)
    record(Happening.USER_DEACTIVATED, actor=actor, subject=user)


@transaction.atomic
def reactivate(user: User, *, actor: User) -> None:
    _require_admin(actor)
    user = locked(user)
    user.is_active = True
    user.save()
    record(Happening.USER_REACTIVATED, actor=actor, subject=user)


@transaction.atomic
def set_password(user: User, password: str, *, actor: User) -> User:
    """Ends the user's sign-ins and open links. Admins never learn a password: they issue a link."""
    if actor != user and not actor.is_operator:
        raise Forbidden("Only you can choose your password.")
    user = locked(user)
    _require_password_use(user)
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Invalid("password", " ".join(error.messages)) from error
    user.set_password(password)
    user.save()
    end_links(user)
    user.tries.all().delete()
    record(Happening.PASSWORD_SET, actor=actor, subject=user)
    return user


@transaction.atomic
def issue_link(user: User, *, actor: User) -> tuple[Link, str]:
    """An invitation, or a reset if the user has a password, with its secret. Earlier links end."""
    _require_admin(actor)
    user = _locked_and_active(user)
    _require_password_use(user)
    end_links(user)
    secret = secrets.token_urlsafe(32)
    life = RESET_LIFE if user.has_usable_password() else INVITATION_LIFE
    link = Link.objects.create(user=user, hash=_hash(secret), expires_at=timezone.now() + life)
    record(Happening.LINK_ISSUED, actor=actor, subject=user, link=link.pk)
    return link, secret


def open_link(secret: str) -> Link | None:
    links = Link.objects.filter(ended_at=None, expires_at__gt=timezone.now(), user__is_active=True)
    return links.select_related("user").filter(hash=_hash(secret)).first()


@transaction.atomic
def use_link(secret: str, password: str) -> User:
    lock()
    link = open_link(secret)
    if link is None:
        raise Forbidden("This link has expired or was already used. Ask an admin for a new one.")
    return set_password(link.user, password, actor=link.user)


@transaction.atomic
def issue_token(
    user: User, *, actor: User, name: str = "", scopes: Iterable[str] | None = None, days: int | None = None
) -> str:
    """With no `scopes` it has them all, and with no `days` it does not expire."""
    if actor != user and not actor.is_operator:
        raise Forbidden("A token acts as its user, so only they can create one.")
    held = None if scopes is None else sorted({str(scope) for scope in scopes})
    if held is not None and not (held and set(held) <= set(TokenScope.values)):
        raise Invalid("scopes", f"Choose one or more of {', '.join(TokenScope.values)}.")
    if days is not None and not 1 <= days <= MOST_TOKEN_DAYS:
        raise Invalid("days", f"A token lasts from 1 to {MOST_TOKEN_DAYS:,} days.")
    if len(name := name.strip()) > 100 or not name.isprintable():
        raise Invalid("name", "A token's name is one line of up to 100 characters.")
    user = _locked_and_active(user)
    secret = f"kb_{secrets.token_urlsafe(32)}"
    ends = None if days is None else timezone.now() + timedelta(days=days)
    token = user.tokens.create(hash=_hash(secret), hint=secret[:8], name=name, scopes=held, expires_at=ends)
    record(
        Happening.TOKEN_ISSUED, actor=actor, subject=user, token=token.pk, scopes=held or TokenScope.values, days=days
    )
    return secret


@transaction.atomic
def revoke_token(token: Token, *, actor: User) -> None:
    if actor != token.user:
        _require_admin(actor)
    lock()
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        record(Happening.TOKEN_REVOKED, actor=actor, subject=token.user, token=token.pk)


def live_token(secret: str) -> Token | None:
    found = Token.objects.filter(hash=_hash(secret), revoked_at=None, user__is_active=True)
    token = found.select_related("user").first()
    return None if token is None or token.has_expired else token


def authenticate(secret: str, scope: str) -> User | None:
    """Whom the token acts for, if it is live and has the scope."""
    token = live_token(secret)
    return token.user if token and token.allows(scope) else None


def named(username: str) -> User:
    try:
        return User.objects.get_by_natural_key(username)
    except (User.DoesNotExist, ValueError):
        raise Problem(f"There is no user named {username!r}. Add one with: kb user add NAME") from None


def _hash(secret: str) -> str:
    # The secrets are 256 random bits, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _address(email: str) -> str:
    try:
        return str(User._meta.get_field("email").clean(email.strip(), None))
    except ValidationError:
        raise Invalid("email", "Give one email address, like mei@example.com.") from None


def _require_admin(actor: User) -> None:
    if not actor.has_role(Role.ADMIN):
        raise Forbidden("Only an admin can manage users.")


def _require_password_use(user: User) -> None:
    if not user.may_use_password:
        raise Forbidden(f"{user.username} can sign in only by single sign-on, and so gets no password.")


def _locked_and_active(user: User) -> User:
    user = locked(user)
    if not user.is_active:
        raise Problem(f"{user.username} is deactivated.")
    return user
