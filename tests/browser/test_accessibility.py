"""axe on the main pages that a reviewer's week does not pass through."""

from playwright.sync_api import expect

from tests.browser.conftest import ask, follow

QUESTION = "What is the warranty on the BC-200, and how many did we ship to NSW last month?"
PAGES = {
    "sales": {"home": "/", "answers": "/agents/sales/answers/", "own-data": "/my/questions/"},
    "admin": {
        "items": "/console/items/",
        "agent": "/console/items/agent/sales/",
        "dashboard": "/console/agents/sales/dashboard/",
        "due": "/console/upkeep/",
        "start": "/console/start/",
    },
    "auditor": {
        "audit": "/console/audit/",
        "past-days": "/console/audit/history/",
        "receipts": "/console/audit/receipts/",
    },
}


def test_the_main_pages_pass_axe(window, signed_in, look):
    look(window(), "sign-in")
    pages = {name: signed_in(name) for name in PAGES}
    follow(pages["sales"], "Sales desk")
    expect(ask(pages["sales"], QUESTION).locator(".verified")).to_have_count(2)
    look(pages["sales"], "chat")
    pages["sales"].emulate_media(color_scheme="dark")
    look(pages["sales"], "chat-dark")

    for user, page in pages.items():
        for name, address in PAGES[user].items():
            assert page.goto(address).ok, address
            look(page, name)
            page.set_viewport_size({"width": 390, "height": 760})
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, f"{name} is too wide for a phone"
            page.set_viewport_size({"width": 1180, "height": 760})

    follow(pages["auditor"], QUESTION)
    expect(pages["auditor"].get_by_role("main")).to_contain_text("10 years")
    look(pages["auditor"], "receipt")
