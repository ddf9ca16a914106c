"""Whom a token acts for."""

from datetime import datetime

from pydantic import Field

from kb.accounts import actions
from kb.accounts.models import TokenScope
from kb.api.rest.operations import Call, operation
from kb.api.rest.shapes import Given


class Caller(Given):
    username: str
    full_name: str
    roles: list[str]
    groups: list[str]
    scopes: list[str] = Field(description="Those of this token.")
    expires_at: datetime | None


@operation(None)
def get_caller(request: Call) -> Caller:
    """See whom this token acts for."""
    user = request.user
    return Caller(
        username=user.username,
        full_name=user.full_name,
        roles=user.roles,
        groups=list(user.groups.values_list("name", flat=True)),
        scopes=[scope for scope in TokenScope.values if request.auth.allows(scope)],
        expires_at=request.auth.expires_at,
    )


@operation(None)
def revoke_token(request: Call) -> None:
    """Revoke this token."""
    actions.revoke_token(request.auth, actor=request.user)
