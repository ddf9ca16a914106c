"""The cast of users, and an agent for them to use. `tests/content.py` writes and publishes items."""

import pytest

from kb.accounts.actions import add_user
from kb.accounts.models import User
from kb.review import kinds
from kb.review.scope import scope_for
from tests.content import PASSWORD, publish
from tests.shop import ask, shop  # noqa: F401


@pytest.fixture
def operator(db):
    return User.objects.operator()


@pytest.fixture
def person(operator):
    def add(name, **about):
        return add_user(name, actor=operator, password=PASSWORD, **about)

    return add


@pytest.fixture
def author(person):
    return person("author", roles=["author"], groups=["sales"])


@pytest.fixture
def reviewer(person):
    return person("reviewer", roles=["reviewer"], groups=["sales"])


@pytest.fixture
def analyst(person):
    return person("analyst", roles=["analyst"], groups=["sales"])


@pytest.fixture
def auditor(person):
    return person("auditor", roles=["auditor"])


@pytest.fixture
def admin(person):
    return person("admin", roles=["admin"], groups=["sales"])


@pytest.fixture
def asker(person):
    return person("asker", groups=["sales"], attributes={"states": ["NSW", "VIC"]})


@pytest.fixture
def outsider(person):
    """Signed in, but in no group and with no attribute."""
    return person("outsider")


@pytest.fixture
def agent(operator):
    """The published agent `desk`. `publish` adds items to its bundle."""
    return publish(kinds.AGENT, "desk", name="Desk", mode="grounded", timezone="Australia/Sydney")


@pytest.fixture
def scope(agent, asker):
    """Call it after publishing: a scope holds the bundle as it was when it was made."""

    def make(user=asker, now=None):
        return scope_for(user, "desk", now)

    return make
