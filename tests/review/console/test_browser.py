"""What the scripts add to the pages, in real Chromium."""

import re
import shutil

import pytest
from django.contrib.sessions.models import Session
from django.db import connections
from django.urls import reverse
from playwright.sync_api import expect, sync_playwright

from kb.accounts import actions
from kb.accounts.sign_in import link_address
from tests.content import PASSWORD, draft


@pytest.fixture
def tab(live_server, monkeypatch):
    # Playwright's event loop runs in this thread, which Django would take for asynchronous code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(base_url=live_server.url)
        browser.close()
        # Under that loop Django opens a connection of its own, which would outlive the test.
        connections.close_all()


def sign_in(tab, name):
    tab.get_by_label("User name").fill(name)
    tab.get_by_label("Password").fill(PASSWORD)
    tab.get_by_role("button", name="Sign in").click()


def test_an_invitations_secret_reaches_no_address_or_header(admin, live_server, tab):
    _, secret = actions.issue_link(actions.add_user("mei", actor=admin), actor=admin)
    sent = []
    tab.on("request", lambda request: sent.append((request.url, request.headers)))
    tab.goto(link_address(live_server.url, secret), wait_until="commit")
    tab.get_by_label("New password", exact=True).fill(PASSWORD)
    tab.get_by_label("New password again").fill(PASSWORD)
    assert secret not in tab.url
    tab.get_by_role("button", name="Set password").click()
    expect(tab.get_by_text("Your password is set")).to_be_visible()
    assert secret not in str(sent)


def test_lists_narrow_as_one_types_until_the_session_ends(admin, tab):
    for number in range(12):
        draft("qa", f"item-{number}", questions=[f"What is part {number}?"], answer="A part.")
    tab.goto(reverse("console:new", args=["agent"]))
    sign_in(tab, "admin")
    bundle = tab.get_by_role("group", name="Q&A items in the bundle")
    bundle.get_by_label("Filter this list").fill("part 11")
    bundle.get_by_role("checkbox").check()
    expect(bundle).to_contain_text("1 of 12 ticked")

    tab.goto(reverse("console:items"))
    tab.get_by_label("Search").fill("item-7")
    expect(tab.locator("tbody tr")).to_have_count(1)
    Session.objects.all().delete()
    tab.get_by_label("Search").fill("item-8")
    expect(tab).to_have_url(re.compile(reverse("accounts:sign-in")))
