"""Who may open a page. LoginRequiredMiddleware has already turned away anyone who is not signed in."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from kb.accounts.models import Role, User

View = Callable[..., HttpResponse]


class SignedIn(HttpRequest):
    """For type annotations: a request that has passed the middleware."""

    user: User


def role_required(*roles: Role) -> Callable[[View], View]:
    """Admits a user with any of the roles, and keeps the page out of every cache."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if not (isinstance(request.user, User) and request.user.has_role(*roles)):
                raise PermissionDenied("Your roles do not allow it.")
            return view(request, **arguments)

        return never_cache(guarded)

    return guard
