"""A real `kb up --demo`, and a real Chromium to use it with."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.cli.installation import Installation

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def demo(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("demo") / "home") as installation:
        yield installation.up("--demo")


@pytest.fixture
def signed_in(demo):
    """Opens a window as one of the demo's users, with the password that `kb up` printed."""
    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def window(name):
            page = browser.new_context(base_url=f"http://127.0.0.1:{demo.port}").new_page()
            page.set_default_timeout(60_000)
            page.on("pageerror", lambda error: errors.append(error))
            page.goto("/")
            page.get_by_label("User name").fill(name)
            page.get_by_label("Password").fill(re.search(rf"^  {name} +(\S+)", demo.stdout, re.MULTILINE)[1])
            page.get_by_role("button", name="Sign in").click()
            expect(page.get_by_role("button", name="Sign out")).to_be_visible()
            return page

        yield window
    assert errors == []
    assert "Traceback" not in demo.stderr


def ask(page, question):
    """The turn that the chat adds for the question."""
    turns = page.locator(".turn")
    before = turns.count()
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")
    expect(turns).to_have_count(before + 1)
    return turns.nth(before)
