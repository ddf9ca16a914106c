"""Whose account a single sign-on reaches, and what it is given."""

import pytest
from click.testing import CliRunner
from django.test import Client
from django.urls import reverse

from kb.accounts import actions
from kb.accounts.models import Role, User
from kb.accounts.oidc import identities
from kb.audit.chain import verify
from kb.audit.models import Event
from kb.cli.user import user as command
from kb.errors import Forbidden, Problem
from kb.oidc_settings import ROLES, read_oidc, read_passwords
from tests.accounts.test_sign_in import CHOSEN, choose, is_signed_in, sign_in
from tests.review.console.pages import as_user

LEVEL = "https://example.com/level"


def happened(user):
    events = Event.objects.filter(subject_type="accounts.user", subject_id=user.pk).order_by("number")
    return [event.happening for event in events]


def access(name="mei"):
    user = actions.named(name)
    return user.roles, [group.name for group in user.groups.all()], user.attributes


def test_claims_make_the_account_and_refresh_it_at_each_sign_in(provider, client, admin):
    claims = {"groups": ["sales", "nsw"], "work": {"regions": ["VIC", "NSW"]}, LEVEL: "confidential"}
    assert provider.sign_in(client, name="Mei Lin", email="mei@example.com", roles=["admin"], **claims).url == "/"
    mei = actions.named("mei")
    assert is_signed_in(client)
    assert (mei.full_name, mei.email, mei.has_usable_password()) == ("Mei Lin", "mei@example.com", False)
    assert access() == ([], ["nsw", "sales"], {"states": ["NSW", "VIC"], "clearance": ["confidential"]})
    provider.sign_in(Client(), **claims)
    assert happened(mei) == ["user_added", "identity_bound"]

    local = mei.attributes | {"desk": ["4"]}
    actions.change_user(mei, actor=admin, full_name="", roles=["author"], groups=["board"], attributes=local)
    provider.sign_in(Client(), preferred_username="renamed", work={"regions": "QLD"})
    assert access() == (["author"], [], {"states": ["QLD"], "desk": ["4"]})
    assert happened(mei)[-1] == "claims_applied"
    assert verify()
    console = as_user(admin)
    assert "what the identity provider says" in console.get(reverse("console:audit")).text
    assert "groups, states, clearance" in console.get(reverse("accounts:user", args=[mei.pk])).text
    assert list(console.get(reverse("accounts:users"), {"status": "invited"}).context["page"]) == []


def test_only_mapped_values_grant_roles(provider, configure, client):
    configure(KB_OIDC_ROLES="reviewer=cn=checkers,dc=bank; admin=kb-admins", KB_OIDC_ROLES_CLAIM="realm.roles")
    provider.sign_in(client, realm={"roles": ["admin", "cn=checkers,dc=bank"]})
    assert access()[0] == ["reviewer"]
    provider.sign_in(Client())
    assert client.get(reverse("console:queue")).status_code == 403


def test_a_matching_name_or_address_takes_over_nothing(provider, client, person):
    boss = person("boss", email="boss@example.com", roles=["admin"])
    refused = provider.sign_in(client, preferred_username="BOSS", email=boss.email)
    assert (refused.status_code, is_signed_in(client)) == (403, False)
    assert "kb user bind -- BOSS u-1" in refused.text
    provider.sign_in(client, email=boss.email, email_verified=True)
    assert client.get(reverse("accounts:account")).context["user"].username == "mei"
    assert provider.sign_in(Client(), "u-2").status_code == 403
    User.objects.filter(username="mei").update(issuer="https://earlier.example.com")
    assert provider.sign_in(Client(), "u-1").status_code == 403
    assert happened(boss) == ["user_added"]


def test_the_operator_ties_an_existing_account_which_then_has_no_password(provider, client, asker, admin, operator):
    earlier, (_, secret) = as_user(asker), actions.issue_link(asker, actor=admin)
    with pytest.raises(Forbidden):
        identities.bind(asker, "u-1", actor=admin)
    assert CliRunner().invoke(command, ["bind", "--", "asker", "u-1"]).exit_code == 0
    with pytest.raises(Problem, match="belongs to asker"):
        identities.bind(admin, "u-1", actor=operator)
    assert not is_signed_in(earlier)
    assert choose(Client(), secret).status_code == 410
    assert "do not match" in sign_in(Client(), "asker").text
    with pytest.raises(Forbidden, match="only by single sign-on"):
        actions.issue_link(asker, actor=admin)
    provider.sign_in(client)
    assert client.get(reverse("accounts:account")).context["user"] == asker
    assert client.get(reverse("accounts:password")).status_code == 403

    assert CliRunner().invoke(command, ["unbind", "asker"]).exit_code == 0
    assert not is_signed_in(client)
    assert happened(asker)[-3:] == ["identity_bound", "claims_applied", "identity_unbound"]


def test_a_deactivated_or_unadmitted_user_stays_out(provider, configure, client, operator):
    configure(KB_OIDC_REQUIRE="groups=kb-users")
    assert "has no access" in provider.sign_in(client, groups=["other"]).text
    assert not User.objects.people().exists()
    provider.sign_in(client, groups=["kb-users"])
    assert "has no access" in provider.sign_in(Client()).text
    actions.deactivate(actions.named("mei"), actor=operator)
    assert "is deactivated" in provider.sign_in(client, preferred_username="new", groups=["kb-users", "x"]).text
    assert not is_signed_in(client)
    mei = User.objects.people().get()
    assert (mei.is_active, access()[1]) == (False, ["kb-users"])
    assert happened(mei)[-3:] == ["sign_in_refused", "user_deactivated", "sign_in_refused"]


def test_a_bad_claim_is_named_and_stores_nothing(provider, client):
    for claims, said in [
        ({"preferred_username": None}, "“preferred_username” is missing"),
        ({"preferred_username": "(operator)"}, "is not a user name"),
        ({"preferred_username": ["a", "b"]}, "has several values"),
        ({"groups": [{"name": "sales"}]}, "“groups” is not text"),
        ({"groups": ["x" * 101]}, "up to 100 characters"),
        ({"groups": [str(n) for n in range(1001)]}, "more than 1,000"),
        ({"_claim_names": {"groups": "src1"}}, "too many groups"),
        ({LEVEL: "a\x00b"}, "not one line"),
    ]:
        refused = provider.sign_in(client, **claims)
        assert (refused.status_code, said in refused.text) == (403, True), said
    assert not (User.objects.people().exists() or Event.objects.exists() or is_signed_in(client))


def test_turning_passwords_off_closes_every_use_of_them(provider, client, settings, asker, operator):
    by_password, (_, secret) = as_user(asker), actions.issue_link(asker, actor=operator)
    provider.sign_in(client)
    settings.KB_PASSWORDS = False
    assert (is_signed_in(by_password), is_signed_in(client)) == (False, True)
    page = Client().get(reverse("accounts:sign-in")).text
    assert "single sign-on" in page and 'type="password"' not in page
    assert sign_in(Client(), "asker").status_code == choose(Client(), secret).status_code == 403
    with pytest.raises(Forbidden):
        actions.set_password(asker, CHOSEN, actor=operator)
    User.objects.filter(username="mei").update(roles=["admin"])
    assert "kb user bind" in client.post(reverse("accounts:new-user"), {"username": "new"}, follow=True).text
    settings.KB_PASSWORDS, settings.OIDC = True, None
    assert not is_signed_in(client)
    assert client.get(reverse("accounts:oidc")).status_code == 404


def test_a_bad_setting_is_named(monkeypatch):
    good = {"KB_OIDC_ISSUER": "https://login.example.com", "KB_OIDC_CLIENT_ID": "kb"}
    assert list(ROLES) == Role.values
    for name, value in [
        ("KB_OIDC_ISSUER", "http://login.example.com"),
        ("KB_OIDC_ISSUER", ""),
        ("KB_OIDC_CLIENT_ID", ""),
        ("KB_OIDC_ROLES", "owner=x"),
        ("KB_OIDC_ROLES_CLAIM", "roles"),
        ("KB_OIDC_ATTRIBUTES", "states"),
        ("KB_OIDC_REQUIRE", ","),
        ("KB_PASSWORDS", "no"),
    ]:
        with monkeypatch.context() as patch, pytest.raises(Problem, match=name):
            for each in (good | {name: value}).items():
                patch.setenv(*each)
            read_passwords(read_oidc())
    monkeypatch.setenv("KB_PASSWORDS", "off")
    with pytest.raises(Problem, match="nobody could sign in"):
        read_passwords(None)
