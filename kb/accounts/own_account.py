"""What anyone who is signed in may do to their own account."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from kb.accounts import actions
from kb.accounts.access import SignedIn
from kb.accounts.forms import ChangePasswordForm, EmailForm
from kb.accounts.models import Role, Token
from kb.accounts.token_form import TokenForm
from kb.errors import Invalid


@never_cache
@require_safe
def account(request: SignedIn) -> HttpResponse:
    return _page(request)


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def change_password(request: SignedIn) -> HttpResponse:
    form = ChangePasswordForm(request.user, request.POST or None)
    if form.is_valid():
        user = actions.set_password(request.user, form.cleaned_data["new_password1"], actor=request.user)
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed, and you are signed out everywhere else.")
        return redirect("accounts:account")
    return render(request, "accounts/password.html", {"section": "account", "form": form})


@never_cache
@require_POST
def change_email(request: SignedIn) -> HttpResponse:
    form = EmailForm(request.POST)
    if not form.is_valid():
        return _page(request, form=form)
    actions.set_email(request.user, form.cleaned_data["email"], actor=request.user)
    messages.success(request, "Your email address is saved." if form.cleaned_data["email"] else "You will get no mail.")
    return redirect("accounts:account")


@never_cache
@require_POST
def new_token(request: SignedIn) -> HttpResponse:
    form = TokenForm(request.POST)
    if form.is_valid():
        try:
            # No redirect: the secret would have to wait in the session, which is stored.
            return _page(request, secret=actions.issue_token(request.user, actor=request.user, **form.cleaned_data))
        except Invalid as error:
            form.add_error(error.field, error.message)
    return _page(request, token_form=form)


@require_POST
def revoke_token(request: SignedIn, token_id: int) -> HttpResponse:
    tokens = Token.objects.all() if request.user.has_role(Role.ADMIN) else request.user.tokens.all()
    token = get_object_or_404(tokens, pk=token_id)
    actions.revoke_token(token, actor=request.user)
    messages.success(request, "The token is revoked.")
    return redirect("accounts:account") if token.user == request.user else redirect("accounts:user", token.user_id)


def _page(
    request: SignedIn, secret: str = "", form: EmailForm | None = None, token_form: TokenForm | None = None
) -> HttpResponse:
    context = {
        "section": "account",
        "attributes": sorted(request.user.attributes.items()),
        "tokens": request.user.tokens.filter(revoked_at=None).order_by("-created_at"),
        "secret": secret,
        "token_form": token_form or TokenForm(),
        "form": form or EmailForm(initial={"email": request.user.email}),
        "sends_mail": bool(settings.SMTP),
    }
    return render(request, "accounts/account.html", context)
