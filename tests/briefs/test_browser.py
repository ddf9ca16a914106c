"""Reviewing a brief in real Chromium."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from tests.review.console.test_browser import sign_in, tab  # noqa: F401


def test_an_analyst_reviews_a_brief_on_pages_that_pass_axe(brief, tab):  # noqa: F811
    def look(name):
        tab.wait_for_load_state()
        if folder := os.environ.get("SCREENSHOTS"):
            tab.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
        assert [(name, each["id"]) for each in Axe().run(tab).response["violations"]] == []

    tab.set_default_timeout(90_000)
    tab.goto(reverse("briefs:briefs"))
    sign_in(tab, "analyst")
    tab.get_by_role("link", name="Meters").click()
    look("brief")
    tab.get_by_role("link", name="Review 8 claims").click()
    claim = tab.get_by_role("article").filter(has=tab.locator(".value", has_text="£650"))
    claim.get_by_text("Mark unsupported").click()
    claim.get_by_label("Reason").fill("That was an opening offer.")
    claim.get_by_role("button", name="Mark as unsupported").click()
    expect(claim).to_contain_text("Kept as a stored case", timeout=60_000)
    look("brief-review")
