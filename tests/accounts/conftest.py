import pytest

from kb.oidc_settings import read_oidc


@pytest.fixture(scope="package")
def running_provider():
    from tests.accounts.provider import Provider

    with Provider().serving() as provider:
        provider.environment = provider.register("http://testserver") | {
            "KB_OIDC_ISSUER": provider.issuer,
            "KB_OIDC_GROUPS_CLAIM": "groups",
            "KB_OIDC_ATTRIBUTES": "states=work.regions, clearance=https://example.com/level",
        }
        yield provider


@pytest.fixture
def configure(running_provider, settings, monkeypatch):
    def apply(**changes):
        for name, value in (running_provider.environment | changes).items():
            monkeypatch.setenv(name, value)
        settings.OIDC = read_oidc()

    return apply


@pytest.fixture
def provider(db, running_provider, configure):
    configure()
    running_provider.reset()
    return running_provider
