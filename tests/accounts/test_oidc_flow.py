"""The exchange with the provider: what is sent, and what is not believed."""

import os
import socket
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from django.test import Client
from django.urls import reverse
from joserfc.jwk import RSAKey
from playwright.sync_api import expect

from kb.accounts import actions
from kb.accounts.models import User
from tests.accounts.test_sign_in import is_signed_in
from tests.review.console.test_browser import tab  # noqa: F401

DISCOVERY = "/.well-known/openid-configuration"
MEI = {"sub": "u-1"}


def test_the_code_is_tied_to_one_browser_and_one_use(provider, client):
    provider.knows("u-1", preferred_username="mei")
    other_tab = provider.way_back(client, MEI, next="//example.com")
    back = provider.way_back(client, MEI, next="/my/questions/?q=a&page=2")
    assert Client().get(back).status_code == 400
    assert client.get(back.replace("state=", "state=x")).status_code == 400
    assert provider.token_request is None
    assert client.get(back).url == "/my/questions/?q=a&page=2"
    # The mock does not check PKCE itself.
    asked = dict(parse_qsl(urlsplit(provider.asked).query))
    assert (asked["response_type"], asked["code_challenge_method"]) == ("code", "S256")
    assert asked["code_challenge"] == create_s256_code_challenge(provider.token_request["code_verifier"])
    assert client.get(back).status_code == 400
    assert client.get(other_tab).url == "/"


def test_an_id_token_must_pass_every_check(provider, client):
    spoiled = [{"nonce": "x"}, {"nonce": None}, {"aud": "x"}, {"iss": "https://example.com"}, {"exp": 1}, {"sub": None}]
    for changes, key in [*((each, None) for each in spoiled), ({}, RSAKey.generate_key())]:
        provider.token_changes, provider.other_key = changes, key
        refused = provider.sign_in(client)
        assert (refused.status_code, "failed a check" in refused.text) == (502, True), changes
    assert not User.objects.people().exists()
    provider.other_key = None
    assert provider.sign_in(client).url == "/"


def test_claims_that_the_token_lacks_come_from_userinfo_about_the_same_subject(provider, client):
    provider.token_changes = {"groups": None}
    provider.sign_in(client, groups=["sales"])
    provider.replies["/userinfo"] = lambda reply: reply | {"sub": "u-2"}
    assert provider.sign_in(Client(), groups=["board"]).status_code == 502
    assert [group.name for group in actions.named("mei").groups.all()] == ["sales"]


def test_a_failing_provider_is_explained(provider, configure, client):
    for change, said in [
        (lambda _: ("", 503), "error 503"),
        (lambda _: "<html>", "cannot be read"),
        (lambda _: [], "cannot be read"),
        (lambda reply: reply | {"issuer": "https://example.com"}, "KB_OIDC_ISSUER"),
        (lambda reply: reply | {"jwks_uri": None}, "no https address as its jwks_uri"),
    ]:
        provider.replies = {DISCOVERY: change}
        failed = client.get(reverse("accounts:oidc"))
        assert (failed.status_code, said in failed.text) == (502, True), said
    for path, change, said in [
        ("/oauth2/token", lambda reply: {"access_token": reply["access_token"]}, "no ID token"),
        ("/oauth2/token", lambda reply: reply | {"id_token": 7}, "Tell an admin"),
        ("/jwks", lambda _: {"keys": []}, "Tell an admin"),
        ("/userinfo", lambda _: ("", 500), "error 500"),
    ]:
        provider.replies = {path: change}
        assert said in provider.sign_in(client).text, path
    provider.reset()
    assert "cancelled" in client.get(provider.way_back(client, {"action": "deny"})).text
    assert "other than the one" in client.get(provider.way_back(client, MEI) + "&iss=x").text
    state = dict(parse_qsl(urlsplit(provider.way_back(client, MEI)).query))["state"]
    assert (
        "access_denied"
        in client.get(reverse("accounts:oidc-callback"), {"state": state, "error": "access_denied"}).text
    )
    configure(KB_OIDC_CLIENT_SECRET="wrong")
    assert "invalid_client" in provider.sign_in(client).text
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        configure(KB_OIDC_ISSUER=f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert "cannot be reached" in client.get(reverse("accounts:oidc")).text
    assert not is_signed_in(client)


def test_a_provider_may_want_the_secret_in_the_body(provider, configure, client):
    configure(**provider.register("http://testserver", token_endpoint_auth_method="client_secret_post"))
    provider.replies[DISCOVERY] = lambda reply: (
        reply | {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    )
    assert provider.sign_in(client).url == "/"


def test_a_browser_gets_there_and_back_under_the_content_policy(live_server, provider, configure, tab):  # noqa: F811
    configure(**provider.register(live_server.url))
    provider.knows("u-1", preferred_username="mei", groups=["sales"])
    errors = []
    tab.on("console", lambda said: said.type == "error" and errors.append(said.text))
    # The mock's own page asks other hosts for its styles.
    tab.route(lambda url: urlsplit(url).hostname != "localhost", lambda route: route.fulfill(body=""))
    tab.goto(reverse("accounts:account"))
    if folder := os.environ.get("SCREENSHOTS"):
        tab.screenshot(path=Path(folder) / "single-sign-on.png")
    tab.get_by_role("link", name="Continue with single sign-on").click()
    tab.locator("input[name=sub]").first.fill("u-1")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("main")).to_contain_text("sales", timeout=60_000)
    assert [error for error in errors if "Content Security Policy" in error] == []
    tab.evaluate("document.head.append(Object.assign(document.createElement('script'), {text: 'window.ran = true'}))")
    assert tab.evaluate("window.ran") is None
