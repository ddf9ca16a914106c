from django.urls import reverse

from kb.accounts import actions
from tests.accounts.test_sign_in import CHOSEN, is_signed_in
from tests.content import PASSWORD
from tests.review.console.pages import as_user


def test_changing_the_password_needs_the_old_one_and_ends_other_sign_ins(asker):
    here, elsewhere = as_user(asker), as_user(asker)
    new = {"new_password1": CHOSEN, "new_password2": CHOSEN}
    refused = here.post(reverse("accounts:password"), new | {"old_password": "wrong"})
    assert list(refused.context["form"].errors) == ["old_password"]
    here.post(reverse("accounts:password"), new | {"old_password": PASSWORD})
    asker.refresh_from_db()
    assert asker.check_password(CHOSEN)
    assert (is_signed_in(here), is_signed_in(elsewhere)) == (True, False)


def test_a_token_is_shown_once_and_works_until_it_is_revoked(asker):
    client = as_user(asker)
    shown = client.post(reverse("accounts:new-token"), {"scopes": "ask"})
    secret = shown.context["secret"]
    assert secret in shown.text
    assert "no-store" in shown.headers["Cache-Control"]
    assert secret not in client.get(reverse("accounts:account")).text
    assert actions.authenticate(secret, "ask") == asker
    client.post(reverse("accounts:revoke-token", args=[asker.tokens.get().pk]))
    assert actions.authenticate(secret, "ask") is None
