from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.urls import reverse

from kb.accounts import actions
from kb.accounts.models import User
from tests.accounts.test_sign_in import is_signed_in, sign_in
from tests.review.console.pages import as_user


def test_adding_a_user_gives_a_link_whose_secret_is_in_the_fragment(admin, settings):
    settings.KB_PUBLIC_URL = "https://answers.example.com"
    fields = {"username": "mei", "roles": ["author"], "groups": ["sales"], "new_groups": "Risk, APAC\r\n\r\n"}
    page = as_user(admin).post(reverse("accounts:new-user"), fields | {"attributes": "states = NSW\r\nstates=a=b"})
    origin, _, secret = page.context["address"].partition("#")
    assert origin == f"https://answers.example.com{reverse('accounts:link')}"
    mei = actions.open_link(secret).user
    assert (mei.username, mei.roles, mei.attributes) == ("mei", ["author"], {"states": ["NSW", "a=b"]})
    assert {group.name for group in mei.groups.all()} == {"sales", "Risk, APAC"}


@pytest.mark.parametrize(
    "fault",
    [{"username": "ADMIN"}, {"username": "a b"}, {"roles": ["king"]}, {"attributes": "x"}, {"new_groups": "g" * 101}],
)
def test_a_bad_value_is_named_and_adds_nobody(admin, fault):
    page = as_user(admin).post(reverse("accounts:new-user"), {"username": "mei", "full_name": "Mei Lin"} | fault)
    assert page.context["form"].errors.keys() == fault.keys()
    assert "Mei Lin" in page.text
    assert User.objects.people().count() == 1


def test_a_change_of_roles_holds_at_once_and_keeps_the_rest(admin, asker):
    theirs, client, url = as_user(asker), as_user(admin), reverse("accounts:user", args=[asker.pk])
    assert theirs.get(reverse("console:queue")).status_code == 403
    client.post(url, client.get(url).context["form"].initial | {"roles": ["reviewer"]})
    assert theirs.get(reverse("console:queue")).status_code == 200
    asker.refresh_from_db()
    assert (asker.attributes, asker.groups.get().name) == ({"states": ["NSW", "VIC"]}, "sales")


def test_deactivating_ends_sign_ins_and_tokens_for_good(admin, asker):
    client, active, idle = as_user(admin), as_user(asker), as_user(asker)
    token = actions.issue_token(asker, actor=asker)
    client.post(reverse("accounts:deactivate", args=[asker.pk]))
    assert (is_signed_in(active), actions.authenticate(token, "ask")) == (False, None)
    assert "is deactivated" in client.post(reverse("accounts:issue-link", args=[asker.pk]), follow=True).text
    client.post(reverse("accounts:reactivate", args=[asker.pk]))
    assert (is_signed_in(idle), actions.authenticate(token, "ask")) == (False, None)
    assert sign_in(Client(), "asker").status_code == 302


def test_admins_cannot_lock_themselves_out(admin):
    client = as_user(admin)
    assert "cannot deactivate" in client.post(reverse("accounts:deactivate", args=[admin.pk]), follow=True).text
    assert "own admin role" in client.post(reverse("accounts:user", args=[admin.pk]), {"roles": ["author"]}).text


def test_a_reset_link_is_for_its_user(admin, asker):
    page = as_user(admin).post(reverse("accounts:issue-link", args=[asker.pk]))
    assert "Reset link" in page.text
    assert actions.open_link(urlsplit(page.context["address"]).fragment).user == asker


def test_the_operator_has_no_page(admin, operator):
    assert as_user(admin).get(reverse("accounts:user", args=[operator.pk])).status_code == 404


def test_users_are_searched_and_filtered(admin, outsider, operator):
    actions.add_user("mei", actor=admin, full_name="Mei Lin")
    actions.deactivate(outsider, actor=admin)
    client = as_user(admin)
    for filters, names in [
        ({}, ["admin", "mei", "outsider"]),
        ({"q": "lin"}, ["mei"]),
        ({"q": "sales"}, ["admin"]),
        ({"role": "admin"}, ["admin"]),
        ({"status": "active"}, ["admin"]),
        ({"status": "invited"}, ["mei"]),
        ({"status": "deactivated"}, ["outsider"]),
    ]:
        assert [each.username for each in client.get(reverse("accounts:users"), filters).context["page"]] == names
