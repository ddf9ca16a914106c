"""The content security policy: a page runs and loads only this server's files, and nothing inline."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

# Browsers apply form-action to redirects too, which is why single sign-on starts from a link.
POLICY = (
    "default-src 'self'; script-src 'self'; style-src 'self'; object-src 'none'; frame-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

Handler = Callable[[HttpRequest], HttpResponseBase]


def content_policy(get_response: Handler) -> Handler:
    def add(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        # An uploaded file comes with its own, under which no script runs at all.
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return add
