from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from kb.accounts import own_account, sign_in, user_pages
from kb.accounts.oidc import views as oidc

app_name = "accounts"
urlpatterns = [
    path("sign-in/", sign_in.SignIn.as_view(), name="sign-in"),
    # Open, so that signing out of a session that has already ended is not an error.
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path("oidc/", oidc.depart, name="oidc"),
    path("oidc/callback/", oidc.come_back, name="oidc-callback"),
    path("link/", sign_in.follow_link, name="link"),
    path("", own_account.account, name="account"),
    path("password/", sign_in.changes_password(own_account.change_password), name="password"),
    path("email/", own_account.change_email, name="email"),
    path("tokens/new/", own_account.new_token, name="new-token"),
    path("tokens/<int:token_id>/revoke/", own_account.revoke_token, name="revoke-token"),
    path("users/", user_pages.users, name="users"),
    path("users/new/", user_pages.add, name="new-user"),
    path("users/<int:user_id>/", user_pages.change, name="user"),
    path("users/<int:user_id>/link/", user_pages.issue_link, name="issue-link"),
    path("users/<int:user_id>/unlock/", user_pages.unlock, name="unlock"),
    path("users/<int:user_id>/deactivate/", user_pages.deactivate, name="deactivate"),
    path("users/<int:user_id>/reactivate/", user_pages.reactivate, name="reactivate"),
]
