import pytest
from click.testing import CliRunner

from kb.accounts import actions
from kb.accounts.models import User
from kb.cli import kb
from kb.errors import Problem

pytestmark = pytest.mark.django_db


def run(*words, password=None):
    return CliRunner().invoke(kb, ["user", *words], env={"KB_PASSWORD": password}, catch_exceptions=False)


def test_add_takes_roles_groups_attributes_and_the_password():
    words = "add mei --role author --role reviewer --group sales --attribute states=NSW --attribute states=VIC"
    assert run(*words.split(), password="from the environment").stdout == ""
    mei = actions.named("mei")
    assert (mei.roles, mei.attributes) == (["author", "reviewer"], {"states": ["NSW", "VIC"]})
    assert mei.groups.get().name == "sales"
    assert mei.check_password("from the environment")


@pytest.mark.parametrize("password", [None, ""])
def test_without_a_password_a_link_is_the_way_in(password):
    assert "kb user link mei" in run("add", "mei", password=password).stderr
    assert not actions.named("mei").has_usable_password()
    address, secret = run("link", "mei", "--url", "http://office:8000/").stdout.strip().split("#")
    assert address == "http://office:8000/accounts/link/"
    assert actions.open_link(secret).user.username == "mei"


def test_a_token_works_until_its_user_is_deactivated(asker):
    (token,) = run("token", "asker").stdout.splitlines()
    assert actions.authenticate(token, "ask") == asker
    run("deactivate", "asker")
    run("reactivate", "asker")
    assert actions.named("asker").is_active
    assert actions.authenticate(token, "ask") is None


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["add", "ASKER"], "already a user"),
        (["add", "a b"], "only letters"),
        (["add", "mei", "--role", "king"], "not a role"),
        (["add", "mei", "--attribute", "states"], "a name and a value"),
        (["add", "mei", "--group", "\udcff"], "not UTF-8"),
        (["token", "nobody"], "no user named"),
        (["token", "\udcff"], "no user named"),
        (["link", "asker", "--url", "office"], "--url must be"),
    ],
)
def test_bad_input_names_its_cause(asker, words, cause):
    with pytest.raises(Problem, match=cause):
        run(*words)
    assert User.objects.people().count() == 1
