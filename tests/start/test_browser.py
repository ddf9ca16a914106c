"""A newcomer's way, in real Chromium: from no agent to drafts of their own PDF."""

from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from kb.packs import demo
from tests.review.console.test_browser import sign_in, tab  # noqa: F401
from tests.start.conftest import PAGE, work

PATIENCE = 30_000


def test_a_newcomer_follows_one_page_to_a_published_agent(admin, tab):  # noqa: F811
    def press(name, then):
        assert [each["id"] for each in Axe().run(tab).response["violations"]] == []
        tab.get_by_role("button", name=name).click()
        sees(then)

    def sees(text):
        expect(tab.get_by_text(text)).to_be_visible(timeout=PATIENCE)

    tab.goto(PAGE)
    sign_in(tab, "admin")
    sees("Give me these roles")
    press("Give me these roles", then="Create the agent")
    tab.get_by_label("Agent’s name").fill("Claims")
    tab.get_by_label("I work alone").check()
    press("Create the agent", then="PDFs and other documents")
    sheet = {"name": "qa.csv", "mimeType": "text/csv", "buffer": b"Question,Answer\nWhen is payday?,On the 25th.\n"}
    tab.get_by_label("A spreadsheet").set_input_files(sheet)
    tab.get_by_label("PDFs and other").set_input_files(Path(demo.__file__).parent / "sales/docs/warranty-terms.pdf")
    press("Upload", then="1 document is still being read")
    work()
    sees("Approve and publish those ticked")
    press("Approve and publish", then="Publishing.")
    work()
    sees("Claims has 2 published items")
    tab.get_by_role("link", name="warranty-terms.pdf").click()
    sees("You have drafted nothing")
    press("Draft Q&A from this document", then="Drafting.")
    work()
    sees("What are the warranty periods for the BC-200?")
    press("Submit 6 drafts for review", then="Submitted 6 drafts")
