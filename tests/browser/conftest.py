"""A real `kb up --demo`, and a real Chromium to use it with."""

import os
import re
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from reportlab.pdfgen.canvas import Canvas

from tests.cli.installation import Installation

expect.set_options(timeout=60_000)

# htmx logs a request that a newer one replaced, as in a search box, as errors. One that fails logs others too.
REPLACED_REQUEST = ("htmx:sendAbort", "htmx:afterRequest")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("demo") / "home") as installation:
        yield installation.up("--demo")


@pytest.fixture
def window(demo):
    """Opens a window on the sign-in page. An error in any window's console, or in the server, fails the test."""
    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def heard(said):
            if said.type == "error" and not said.text.startswith(REPLACED_REQUEST):
                errors.append((said.page.url, said.text))

        def new():
            page = browser.new_page(base_url=f"http://127.0.0.1:{demo.port}", viewport={"width": 1180, "height": 760})
            page.set_default_timeout(60_000)
            page.on("pageerror", lambda error: errors.append((page.url, error)))
            page.on("console", heard)
            page.goto("/")
            return page

        yield new
    assert errors == []
    assert "Traceback" not in demo.stderr


@pytest.fixture
def signed_in(demo, window):
    """Opens a window as one of the demo's users, with the password that `kb up` printed."""

    def sign_in(name):
        page = window()
        page.get_by_label("User name").fill(name)
        page.get_by_label("Password").fill(re.search(rf"^  {name} +(\S+)", demo.stdout, re.MULTILINE)[1])
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        return page

    return sign_in


@pytest.fixture
def look():
    """Runs axe on a page. The test fails at its end, so that one run lists every page's faults.

    If SCREENSHOTS names a folder, a picture of each page is saved there. The docs' pictures come from these.
    """
    axe, faults = Axe(), []

    def at(page, name):
        page.wait_for_load_state()
        expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
        for fault in axe.run(page).response["violations"]:
            faults.extend(f"{name}: {fault['id']}: {node['html']}" for node in fault["nodes"])
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)

    yield at
    assert not faults, "\n".join(faults)


def press(page, button):
    page.get_by_role("button", name=button).click()


def follow(page, link):
    page.get_by_role("link", name=link).first.click()


def approve(reviewer, title):
    reviewer.goto("/console/")
    follow(reviewer, title)
    expect(reviewer.locator("#pane[aria-busy=false] #card-title")).to_have_text(title)
    approve_shown(reviewer)


def approve_shown(reviewer):
    """Approves the queue's open card by keyboard, and returns its title."""
    title = reviewer.locator("#pane[aria-busy=false] #card-title").inner_text()
    expect(reviewer.locator("#approve")).to_be_visible()
    reviewer.keyboard.press("a")
    expect(reviewer.locator("#said")).to_contain_text(f"Approved and published: {title}")
    return title


def write_pdf(path, sections):
    """One page for each heading and its text."""
    pdf = Canvas(str(path))
    for heading, body in sections.items():
        pdf.setFont("Helvetica-Bold", 18)
        pdf.drawString(72, 700, heading)
        pdf.setFont("Helvetica", 11)
        pdf.drawString(72, 670, body)
        pdf.showPage()
    pdf.save()
    return path


def ask(page, question):
    """The turn that the chat adds for the question."""
    turns = page.locator(".turn")
    before = turns.count()
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")
    expect(turns).to_have_count(before + 1)
    return turns.nth(before)
