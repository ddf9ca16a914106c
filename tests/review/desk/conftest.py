import pytest


@pytest.fixture
def second(person):
    return person("second", roles=["reviewer"], groups=["sales"])


@pytest.fixture
def stranger(person):
    """A reviewer in no group."""
    return person("stranger", roles=["reviewer"])
