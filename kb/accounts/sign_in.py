"""The pages that are open to someone who is not signed in."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from kb.accounts import actions
from kb.accounts.forms import LinkForm, NewPasswordForm, SignInForm
from kb.errors import Problem


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        # By this header kb.js knows that a fragment's request was turned away.
        return super().render_to_response(context, headers={"X-Sign-In": "1"}, **options)


def link_address(origin: str, secret: str) -> str:
    """Browsers send the part after # to nobody, so the secret reaches no access log and no Referer header."""
    return f"{origin.rstrip('/')}{reverse('accounts:link')}#{secret}"


@login_not_required
@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def follow_link(request: HttpRequest) -> HttpResponse:
    """The first POST brings the secret, and the second brings it again with the password."""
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
            actions.use_link(secret, form.cleaned_data["new_password1"])
        except Problem as problem:
            form.add_error(None, str(problem))
        else:
            logout(request)
            messages.success(request, f"Your password is set. Sign in as {link.user.username}.")
            return redirect("accounts:sign-in")
    return render(request, "accounts/choose_password.html", {"form": form, "person": link.user, "secret": secret})
