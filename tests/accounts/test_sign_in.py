import pytest
from django.urls import reverse
from django.utils import timezone

from kb.accounts import actions
from kb.accounts.models import OPERATOR, Link
from tests.content import PASSWORD
from tests.review.console.pages import as_user

CHOSEN = "a long new passphrase"


def sign_in(client, name, password=PASSWORD, **fields):
    return client.post(reverse("accounts:sign-in"), {"username": name, "password": password} | fields)


def is_signed_in(client):
    return client.get(reverse("accounts:account")).status_code == 200


def choose(client, secret, password=CHOSEN):
    fields = {"secret": secret, "new_password1": password, "new_password2": password}
    return client.post(reverse("accounts:link"), fields)


def test_signing_in_and_out(client, asker):
    sign_in(client, "ASKER")
    assert client.get(reverse("accounts:sign-out")).status_code == 405
    assert is_signed_in(client)
    client.post(reverse("accounts:sign-out"))
    assert not is_signed_in(client)


def test_every_failure_gets_the_same_words(client, asker, outsider, operator):
    actions.deactivate(outsider, actor=operator)
    for name, password in [("asker", "wrong"), ("nobody", PASSWORD), ("outsider", PASSWORD), (OPERATOR, "!")]:
        assert "do not match" in sign_in(client, name, password).text
        assert not is_signed_in(client)


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/console/?q=a", "/console/?q=a"), ("https://example.com/", "/"), ("//example.com", "/"), ("javascript:x", "/")],
)
def test_next_stays_on_this_site(client, asker, wanted, reached):
    assert sign_in(client, "asker", next=wanted).url == reached


def test_a_link_sets_the_password_once_and_ends_other_sign_ins(client, asker, admin):
    elsewhere = as_user(asker)
    _, secret = actions.issue_link(asker, actor=admin)
    assert "Choose a password" in client.post(reverse("accounts:link"), {"secret": f"http://x/link/#{secret}"}).text
    assert "too short" in choose(client, secret, "short").text
    assert choose(client, secret).url == reverse("accounts:sign-in")
    assert choose(client, secret, "another long passphrase").status_code == 410
    assert not is_signed_in(elsewhere)
    sign_in(client, "asker", CHOSEN)
    assert is_signed_in(client)


@pytest.mark.parametrize("ending", ["expired", "replaced", "deactivated", "mistyped"])
def test_a_link_that_has_ended_changes_nothing(client, asker, admin, ending):
    _, secret = actions.issue_link(asker, actor=admin)
    match ending:
        case "expired":
            Link.objects.update(expires_at=timezone.now())
        case "replaced":
            actions.issue_link(asker, actor=admin)
        case "deactivated":
            actions.deactivate(asker, actor=admin)
            actions.reactivate(asker, actor=admin)
        case "mistyped":
            secret = secret[:-1]
    assert choose(client, secret).status_code == 410
    asker.refresh_from_db()
    assert asker.check_password(PASSWORD)
