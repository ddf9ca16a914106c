"""What a browser holds after signing in: a session, and a mark by which the lock-out knows it again."""

import logging
import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils import timezone

from kb.accounts.lockout import NEW_BROWSER
from kb.accounts.models import User

MARK_LIFE = timedelta(days=180)

log = logging.getLogger(__name__)


def begin_session(request: HttpRequest, user: User) -> None:
    login(request, user)
    # A fixed end, which use does not put off: the provider's claims are read only at sign-in.
    request.session.set_expiry(timezone.now() + timedelta(seconds=settings.SESSION_COOKIE_AGE))
    request.session.clear_expired()
    log.info("Signed in", extra={"facts": {"user": user.pk, "by": "oidc" if user.subject else "password"}})


def mark_browser(response: HttpResponseBase, user: User) -> None:
    """The mark lets nobody in. Like a session, it ends with a new password or a deactivation."""
    response.set_signed_cookie(
        _cookie(user),
        secrets.token_hex(16),
        salt=user.get_session_auth_hash(),
        max_age=MARK_LIFE,
        path=reverse("accounts:sign-in"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )


def place_of(request: HttpRequest, user: User | None) -> str:
    if user is None:
        return NEW_BROWSER
    mark = request.get_signed_cookie(_cookie(user), None, salt=user.get_session_auth_hash(), max_age=MARK_LIFE)
    return mark or NEW_BROWSER


def _cookie(user: User) -> str:
    return f"{settings.BROWSER_COOKIE_NAME}-{user.pk}"
