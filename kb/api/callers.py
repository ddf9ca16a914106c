"""Who is asking, for the routes that speak another product's protocol."""

from django.http import HttpRequest

from kb.accounts.actions import live_token
from kb.accounts.models import TokenScope, User
from kb.api.rest.errors import Refusal

CHALLENGE = {"WWW-Authenticate": "Bearer"}


def secret_in(request: HttpRequest) -> str:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        message = "Send a token in the header “Authorization: Bearer TOKEN”."
        raise Refusal(401, "unauthenticated", message, headers=CHALLENGE)
    return secret.strip()


def asker_with(secret: str) -> User:
    """The token's user as they are now, if it is live and may ask."""
    token = live_token(secret)
    if token is None:
        raise Refusal(401, "unauthenticated", "This token is unknown, has expired or was revoked.", headers=CHALLENGE)
    if not token.allows(TokenScope.ASK):
        raise Refusal(403, "missing_scope", f"This takes a token with the scope “{TokenScope.ASK}”.")
    return token.user
