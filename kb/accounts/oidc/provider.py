"""The two exchanges with the identity provider: the authorization code flow, with PKCE, by Authlib."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import (
    BaseApp,
    FrameworkIntegration,
    InvalidIDTokenError,
    MismatchingIssuerError,
    OAuth2Mixin,
    OpenIDMixin,
)
from authlib.integrations.httpx_client import OAuth2Client
from joserfc.errors import JoseError

from kb.accounts.oidc.claims import Claims, lacks_any
from kb.errors import Problem
from kb.oidc_settings import Oidc, is_private_in_transit

TIMEOUT = 5
CLOCK_SKEW = 60
ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")

log = logging.getLogger(__name__)


class ProviderFailed(Problem):
    """The provider is down, or its reply cannot be trusted."""


class Flow(NamedTuple):
    """What the way back must match."""

    state: str
    nonce: str
    verifier: str
    redirect_uri: str


class Client(OAuth2Mixin[httpx2.Response], OpenIDMixin, BaseApp[httpx2.Response]):
    client_cls = OAuth2Client


def begin(oidc: Oidc, redirect_uri: str) -> tuple[str, Flow]:
    """Where to send the browser."""
    with _explained():
        made = _client(oidc).create_authorization_url(redirect_uri)
    return made["url"], Flow(made["state"], made["nonce"], made["code_verifier"], redirect_uri)


def finish(oidc: Oidc, flow: Flow, code: str) -> Claims:
    """The claims of a verified ID token. The provider's tokens are not kept."""
    with _explained():
        client = _client(oidc)
        token = client.fetch_access_token(flow.redirect_uri, code=code, code_verifier=flow.verifier)
        verified = client.parse_id_token(token, flow.nonce, leeway=CLOCK_SKEW)
        if verified is None:
            raise ProviderFailed("The identity provider sent no ID token.")
        if lacks_any(oidc, verified) and client.server_metadata.get("userinfo_endpoint"):
            # Given the verified claims, Authlib checks that the reply is about the same subject.
            return {**client.userinfo(token={**token, "userinfo": verified}), **verified}
        return dict(verified)


def _client(oidc: Oidc) -> Client:
    """Nothing is cached, so new keys hold at once, and an outage is told here rather than on a dead page."""
    options: dict[str, Any] = {"scope": oidc.scopes, "code_challenge_method": "S256", "timeout": TIMEOUT}
    client = Client(
        FrameworkIntegration("oidc"),
        client_id=oidc.client_id,
        client_secret=oidc.client_secret or None,
        server_metadata_url=f"{oidc.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs=options,
        issuer=oidc.issuer,
    )
    metadata = client.load_server_metadata()
    for name in (*ENDPOINTS, *({"userinfo_endpoint"} & metadata.keys())):
        if not is_private_in_transit(str(metadata.get(name))):
            raise ProviderFailed(f"The identity provider gives no https address as its {name}.")
    methods = metadata.get("token_endpoint_auth_methods_supported") or ["client_secret_basic"]
    if oidc.client_secret and "client_secret_basic" not in methods:
        client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
    return client


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    # Authlib meets a reply of the wrong shape with whatever error its next line raises.
    except (
        httpx2.HTTPError,
        httpx2.InvalidURL,
        AuthlibBaseError,
        JoseError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ) as error:
        log.warning("Single sign-on failed: %s: %.300r", type(error).__name__, str(error))
        raise ProviderFailed(_cause(error)) from error


def _cause(error: Exception) -> str:
    match error:
        case httpx2.HTTPStatusError():
            return f"The identity provider answered with error {error.response.status_code}. Try again in a minute."
        case httpx2.HTTPError():
            return "The identity provider cannot be reached. Try again in a minute."
        case MismatchingIssuerError():
            return "The identity provider calls itself something other than KB_OIDC_ISSUER. Tell an admin."
        case InvalidIDTokenError():
            return f"The identity provider's ID token failed a check ({str(error)[:100]}). Tell an admin."
        case AuthlibBaseError():
            return f"The exchange with the identity provider failed ({str(error.error)[:50]}). Tell an admin."
    return "The identity provider's reply cannot be read. Tell an admin."
