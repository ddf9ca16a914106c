"""Who may open a page. LoginRequiredMiddleware has already turned away anyone who is not signed in."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from kb.accounts.models import Role, User

View = Callable[..., HttpResponseBase]


class SignedIn(HttpRequest):
    """For type annotations: a request that has passed the middleware."""

    user: User


def refuse(request: HttpRequest, reason: str) -> HttpResponse:
    """Raising PermissionDenied shows the same page, but logs a traceback."""
    return render(request, "403.html", {"exception": reason}, status=403)


def role_required(*roles: Role) -> Callable[[View], View]:
    """Admits a user with any of the roles, and keeps the page out of every cache."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if not (isinstance(request.user, User) and request.user.has_role(*roles)):
                return refuse(request, "Your roles do not allow it.")
            return view(request, **arguments)

        return never_cache(guarded)

    return guard
