from django.urls import reverse
from playwright.sync_api import expect

from kb.operations import admission
from kb.operations.limits import Limits
from kb.operations.valkey import valkey
from tests.browser.conftest import ask, look  # noqa: F401
from tests.review.console.test_browser import sign_in, tab  # noqa: F401

# ruff: noqa: F811


def test_an_admin_stops_an_agent_and_then_asks_too_fast(agent, admin, tab, look, settings, monkeypatch):
    settings.KB_QUESTIONS_A_MINUTE = 1
    monkeypatch.setattr(admission, "limits", Limits())
    monkeypatch.setattr("kb.operations.limits.WINDOW", 3600)
    valkey().delete(f"kb:asked:{admin.pk}")
    tab.goto(reverse("operations:switches"))
    sign_in(tab, "admin")
    tab.get_by_label("Reason for stopping: Desk").fill("Prices are wrong")
    tab.get_by_role("button", name="Stop: Desk").click()
    expect(tab.get_by_role("button", name="Resume: Desk")).to_be_visible()
    look(tab, "switches")

    tab.goto(reverse("chat:agent", args=["desk"]))
    expect(ask(tab, "When is the workshop open?")).to_contain_text("stopped by an admin")
    box = tab.get_by_label("Your question")
    expect(box).to_have_value("")
    box.fill("And on Sundays?")
    box.press("Enter")
    expect(tab.locator("#busy")).to_contain_text("You can ask 1 question a minute.")
    look(tab, "limit")
    expect(box).to_have_value("And on Sundays?")
    expect(tab.locator("#connection-lost")).to_be_hidden()

    settings.KB_QUESTIONS_A_MINUTE = None
    ask(tab, "And on Sundays?")
    expect(tab.locator("#busy")).to_be_hidden()
