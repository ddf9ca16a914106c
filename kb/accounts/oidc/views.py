"""The way to the identity provider, and the way back."""

import logging
import re
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from kb.accounts.browsers import begin_session
from kb.accounts.oidc import provider
from kb.accounts.oidc.identities import admit
from kb.errors import Problem
from kb.oidc_settings import Oidc

FLOW_LIFE = timedelta(minutes=10)
# Each flow has its own signed cookie, named after its state: tabs do not clash, and a stranger's visit stores nothing.
COOKIE = "kb-oidc-"
LONGEST_NEXT = 2000

log = logging.getLogger(__name__)


@login_not_required
@never_cache
@require_GET
def depart(request: HttpRequest) -> HttpResponse:
    wanted = request.GET.get("next", "")
    if len(wanted) > LONGEST_NEXT or not (wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)):
        wanted = settings.LOGIN_REDIRECT_URL
    back = reverse("accounts:oidc-callback")
    origin = settings.KB_PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
    try:
        address, flow = provider.begin(_configured(), origin + back)
    except Problem as problem:
        return _failed(request, problem, wanted)
    response = HttpResponseRedirect(address)
    response.set_cookie(
        COOKIE + flow.state,
        signing.dumps([wanted, *flow], salt=COOKIE + flow.state, compress=True),
        max_age=FLOW_LIFE,
        path=back,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@login_not_required
@never_cache
@require_GET
def come_back(request: HttpRequest) -> HttpResponse:
    oidc, cookie = _configured(), COOKIE + request.GET.get("state", "")
    response: HttpResponse
    try:
        wanted, *flow = signing.loads(request.COOKIES[cookie], salt=cookie, max_age=FLOW_LIFE)
    except (KeyError, signing.BadSignature):
        stale = Problem("This sign-in was cancelled, took too long, or did not start in this browser.")
        return _failed(request, stale, status=400)
    try:
        begin_session(request, admit(oidc, provider.finish(oidc, provider.Flow(*flow), _code(request, oidc))))
        response = HttpResponseRedirect(wanted)
    except Problem as problem:
        log.warning("Single sign-on was refused: %s", type(problem).__name__)
        response = _failed(request, problem, wanted)
    response.delete_cookie(cookie, path=request.path, samesite="Lax")
    return response


def _configured() -> Oidc:
    if settings.OIDC is None:
        raise Http404
    return settings.OIDC


def _code(request: HttpRequest, oidc: Oidc) -> str:
    if request.GET.get("iss", oidc.issuer) != oidc.issuer:
        raise Problem("The reply came from a provider other than the one that was asked.")
    if "error" in request.GET or not request.GET.get("code"):
        # Only the code of the error is shown: its description could be anybody's words.
        error = re.fullmatch("[a-z_]{1,40}", request.GET.get("error", ""))
        raise Problem(f"The identity provider did not sign you in ({error[0] if error else 'no reason given'}).")
    return request.GET["code"]


def _failed(request: HttpRequest, problem: Problem, wanted: str = "", status: int = 403) -> HttpResponse:
    status = 502 if isinstance(problem, provider.ProviderFailed) else status
    return render(request, "accounts/oidc_failed.html", {"problem": problem, "next": wanted}, status=status)
