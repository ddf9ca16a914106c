"""The queue by keyboard, in real Chromium."""

from collections import Counter

from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from kb.review import publishing
from kb.review.desk import deciding
from kb.review.desk.assigning import assignee_of
from kb.review.models import Revision
from tests.review.console.test_browser import sign_in, tab  # noqa: F401
from tests.review.desk.pages import many, states

PATIENCE = 30_000


def violations(page):
    return [(each["id"], each["nodes"][0]["html"]) for each in Axe().run(page).response["violations"]]


def test_a_reviewer_clears_fifty_drafts_by_keyboard_without_a_page_load(author, reviewer, second, tab):  # noqa: F811
    rows = many(50, author)
    Revision.objects.filter(pk=rows[49].pk).update(flags=["number"])
    events, keys = [], tab.keyboard

    def shown(number):
        expect(tab.locator("#pane[aria-busy=false] #card-title")).to_have_text(rows[number].title, timeout=PATIENCE)

    def said(text, where="#said"):
        expect(tab.locator(where)).to_contain_text(text, timeout=PATIENCE)

    tab.goto(reverse("console:queue"))
    sign_in(tab, "reviewer")
    shown(0)
    tab.on("load", events.append)
    tab.on("pageerror", events.append)
    keys.press("?")
    expect(tab.get_by_text("Approve the one shown")).to_be_visible()
    assert violations(tab) == []

    keys.press("a")
    said("Approved and published: What is part 0?")
    shown(1)
    expect(tab.locator("#card-title")).to_be_focused()

    # Letters in a field are only letters, and they outlast a look at another row.
    keys.type("cask a jar?x")
    keys.press("Escape")
    keys.press("j")
    shown(2)
    keys.press("k")
    shown(1)
    expect(tab.get_by_label("Add a comment")).to_have_value("ask a jar?x")
    keys.press("c")
    keys.press("Control+Enter")
    said("ask a jar?x", "#discussion ol")
    expect(tab.get_by_label("Add a comment")).to_have_value("")
    keys.type("ssecond")
    keys.press("Control+Enter")
    said("Assigned to second", ".waiting")
    assert (states(rows[1:2]), assignee_of(rows[1])) == (["submitted"], second)

    # So are those typed before the next card has come.
    keys.type("jra bad answer")
    expect(tab.locator("#id_reason")).to_have_value("a bad answer", timeout=PATIENCE)
    keys.press("Control+Enter")
    said("Rejected: What is part 2?")
    shown(3)

    publishing.approve(rows[3], actor=second, seen_hash=rows[3].content_hash)
    keys.type("rToo late")
    keys.press("Control+Enter")
    expect(tab.locator("[data-refusal]")).to_be_focused(timeout=PATIENCE)
    said("second already approved this.", "[data-refusal]")
    expect(tab.locator("#id_reason")).to_have_value("Too late")

    keys.press("j")
    shown(4)
    keys.press("x")
    keys.press("j")
    shown(5)
    keys.press("a")
    shown(6)
    said("46 waiting", "#results")
    expect(tab.get_by_label("Tick What is part 4?")).to_be_checked()
    keys.type("*b")
    keys.press("Enter")
    expect(tab.locator("#outcome")).to_contain_text("45 approved.", timeout=6 * PATIENCE)
    shown(49)
    keys.press("a")
    said("Nothing is waiting for review", "#results")
    expect(tab.locator("#results")).to_be_focused()
    assert Counter(states(rows)) == {"approved": 49, "rejected": 1}
    assert events == []


def test_submitting_all_goes_on_from_batch_to_batch(author, tab, monkeypatch):  # noqa: F811
    monkeypatch.setattr(deciding, "MOST", 2)
    rows = many(5, author, "draft")
    tab.goto(reverse("console:items"))
    sign_in(tab, "author")
    button = tab.get_by_role("button", name="Submit all 5 of your drafts")
    button.wait_for()
    assert violations(tab) == []
    button.click()
    expect(tab.locator("#outcome")).to_have_text("5 submitted for review.", timeout=2 * PATIENCE)
    expect(tab.locator("tbody .badge")).to_have_text(["In review"] * 5, timeout=PATIENCE)
    assert states(rows) == ["submitted"] * 5
