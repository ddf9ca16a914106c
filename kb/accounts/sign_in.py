"""Signing in with a password, and choosing one."""

from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from kb.accounts import actions
from kb.accounts.access import SignedIn, View, refuse
from kb.accounts.browsers import begin_session, mark_browser
from kb.accounts.forms import LinkForm, NewPasswordForm, SignInForm
from kb.errors import Problem

NO_PASSWORDS = "Passwords are turned off here. Use single sign-on."


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().post(request, *args, **kwargs) if settings.KB_PASSWORDS else refuse(request, NO_PASSWORDS)

    def form_valid(self, form: Any) -> HttpResponse:
        begin_session(self.request, form.get_user())
        response = HttpResponseRedirect(self.get_success_url())
        mark_browser(response, form.get_user())
        return response

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.locked_out:
            response.status_code, response["Retry-After"] = 429, form.locked_out.retry_after
        return response

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        context |= {"single_sign_on": settings.OIDC is not None, "passwords": settings.KB_PASSWORDS}
        # By this header kb.js knows that a fragment's request was turned away.
        return super().render_to_response(context, headers={"X-Sign-In": "1"}, **options)


def changes_password(view: View) -> View:
    """Admits only those who have a password to change, and keeps their browser known under the new one."""

    @wraps(view)
    def guarded(request: SignedIn) -> HttpResponseBase:
        if not request.user.may_use_password:
            return refuse(request, "You sign in by single sign-on, so you have no password here.")
        response = view(request)
        if isinstance(response, HttpResponseRedirect):
            request.user.refresh_from_db()
            mark_browser(response, request.user)
        return response

    return guarded


def link_address(origin: str, secret: str) -> str:
    """Browsers send the part after # to nobody, so the secret reaches no access log and no Referer header."""
    return f"{origin.rstrip('/')}{reverse('accounts:link')}#{secret}"


@login_not_required
@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def follow_link(request: HttpRequest) -> HttpResponse:
    """The first POST brings the secret, and the second brings it again with the password."""
    if not settings.KB_PASSWORDS:
        return refuse(request, NO_PASSWORDS)
    given = LinkForm(request.POST or None)
    if not given.is_valid():
        return render(request, "accounts/link.html", {"form": given})
    secret = given.cleaned_data["secret"]
    link = actions.open_link(secret)
    if link is None:
        return render(request, "accounts/link_ended.html", status=410)
    form = NewPasswordForm(link.user, request.POST if "new_password1" in request.POST else None)
    if form.is_valid():
        try:
            user = actions.use_link(secret, form.cleaned_data["new_password1"])
        except Problem as problem:
            form.add_error(None, str(problem))
        else:
            logout(request)
            messages.success(request, f"Your password is set. Sign in as {link.user.username}.")
            response = redirect("accounts:sign-in")
            mark_browser(response, user)
            return response
    return render(request, "accounts/choose_password.html", {"form": form, "person": link.user, "secret": secret})
