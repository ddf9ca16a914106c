import pytest
from django.urls import reverse

from kb.accounts import actions
from kb.audit.models import Event
from kb.errors import Forbidden, Invalid
from tests.review.console.pages import as_user


def test_people_set_and_clear_their_own_address(asker, outsider):
    client, url = as_user(asker), reverse("accounts:email")
    assert 'value="mei@example.com"' in client.post(url, {"email": " mei@example.com "}, follow=True).text
    assert "Enter a valid email address" in client.post(url, {"email": "mei"}).text
    assert not any("example.com" in str(event.details) for event in Event.objects.all())
    client.post(url, {"email": ""})
    assert actions.named("asker").email == ""
    with pytest.raises(Forbidden):
        actions.set_email(asker, "other@example.com", actor=outsider)


def test_an_admin_sets_it_and_other_changes_keep_it(admin):
    client = as_user(admin)
    client.post(reverse("accounts:new-user"), {"username": "mei", "email": "mei@example.com"})
    url = reverse("accounts:user", args=[actions.named("mei").pk])
    client.post(url, {"full_name": "Mei"})
    assert 'value="mei@example.com"' in client.get(url).text
    client.post(url, {"email": "mei@example.org"})
    assert actions.named("mei").email == "mei@example.org"


@pytest.mark.parametrize("email", ["mei", "a@example.com, b@example.com", "a@example.com\nBcc: b@example.com"])
def test_anything_but_one_address_is_refused(operator, email):
    with pytest.raises(Invalid, match="one email address"):
        actions.add_user("mei", actor=operator, email=email)
