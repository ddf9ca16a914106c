"""A reviewer's week, with an author and an asker, each in a window of their own. Every page on the way passes axe."""

import re

from openpyxl import Workbook
from playwright.sync_api import expect

from tests.browser.conftest import approve, approve_shown, ask, follow, press, write_pdf
from tests.cli.installation import eventually

TRAINING, BROCHURES = "How much does installer training cost?", "Where can I order printed brochures?"
SHEET = {
    TRAINING: "Installer training costs $450 a person.",
    BROCHURES: "Order printed brochures from the dealer portal, under Marketing.",
}
LOAN, DAMAGE = "How long can a dealer borrow a display unit?", "Who pays for damage to a display unit?"
TITLE = "Display unit FAQ"
FAQ = {
    LOAN: "A dealer can borrow a display unit for up to 30 days.",
    DAMAGE: "The dealer pays for any damage beyond normal wear.",
}
UNANSWERED, NEW_ANSWER = "Do you sponsor local football clubs?", "Yes. Each dealer may nominate one club a year."
APPROVE_THE_INSTANT_A_CARD_COMES = """() => new MutationObserver((_, observer) => {
    observer.disconnect();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "a", bubbles: true }));
}).observe(document.getElementById("pane"), { childList: true })"""


def test_a_reviewers_week(signed_in, look, tmp_path):
    author, reviewer, asker = signed_in("author"), signed_in("reviewer"), signed_in("sales")
    follow(asker, "Sales desk")
    import_a_spreadsheet(author, look, tmp_path / "dealers.xlsx")
    draft_from_a_pdf(author, reviewer, look, write_pdf(tmp_path / "display.pdf", FAQ))
    clear_the_queue(reviewer, asker, look)
    changed = FAQ | {LOAN: FAQ[LOAN].replace("30 days", "14 days")}
    change_the_pdf(author, reviewer, asker, look, write_pdf(tmp_path / "display-2.pdf", changed))
    recall_an_answer(reviewer, asker, look)
    close_a_gap(author, reviewer, asker, look)


def import_a_spreadsheet(author, look, path):
    book = Workbook()
    for row in [("Dealer questions",), (), ("Question", "Answer"), *SHEET.items()]:
        book.active.append(row)
    book.save(path)
    follow(author, "Items")
    follow(author, "Import a spreadsheet")
    author.get_by_label("Agent").select_option(label="Sales desk")
    author.get_by_label("Spreadsheet").set_input_files(path)
    look(author, "import")
    press(author, "Preview")
    expect(author.locator(".sheet-rows h2")).to_have_text(list(SHEET))
    look(author, "import-preview")
    press(author, "Import and submit for review")
    expect(author.get_by_text("The drafts are in the review queue.")).to_be_visible()


def draft_from_a_pdf(author, reviewer, look, pdf):
    author.goto("/console/new/document/")
    author.get_by_label("Title").fill(TITLE)
    upload(author, reviewer, pdf)
    open_item(author, TITLE)
    author.get_by_label("Sales desk").check()
    look(author, "document")
    press(author, "Draft Q&A from this document")
    expect(author.locator("#run h2 a")).to_have_text(list(FAQ))
    expect(author.locator("#run blockquote")).to_contain_text(list(FAQ.values()))
    look(author, "drafts")
    press(author, "Submit 2 drafts for review")
    expect(author.get_by_text("Submitted 2 drafts for review.")).to_be_visible()


def clear_the_queue(reviewer, asker, look):
    expect(ask(asker, TRAINING)).to_contain_text("No verified answer")
    reviewer.goto("/console/")
    waiting, loads = reviewer.locator(".waiting a").all_inner_texts(), []
    assert {*SHEET, *FAQ} <= set(waiting)
    reviewer.on("domcontentloaded", loads.append)
    expect(reviewer.locator("#pane[aria-busy=false] #card-title")).to_have_text(waiting[0])
    reviewer.evaluate(APPROVE_THE_INSTANT_A_CARD_COMES)
    reviewer.locator(".waiting a").first.click()
    expect(reviewer.locator("#said")).to_contain_text(f"Approved and published: {waiting[0]}")
    for title in waiting[1:]:
        expect(reviewer.locator("#pane[aria-busy=false] #card-title")).to_have_text(title)
        if title == LOAN:
            expect(reviewer.locator(".passage mark")).to_contain_text(FAQ[LOAN])
            expect(reviewer.get_by_role("button", name="Run the preview again")).to_be_visible()
            look(reviewer, "queue")
        approve_shown(reviewer)
    expect(reviewer.get_by_text("Nothing is waiting for review")).to_be_visible()
    assert loads == []
    for question, answer in (SHEET | FAQ).items():
        expect(ask(asker, question).locator(".verified .said")).to_have_text(answer)


def change_the_pdf(author, reviewer, asker, look, pdf):
    open_item(author, TITLE)
    author.get_by_role("link", name="Edit", exact=True).click()
    upload(author, reviewer, pdf)
    reviewer.goto("/console/items/?status=suspended")
    expect(reviewer.locator("tbody a")).to_have_text([LOAN])
    expect(ask(asker, LOAN)).to_contain_text("No verified answer")
    expect(ask(asker, DAMAGE).locator(".verified .said")).to_have_text(FAQ[DAMAGE])

    follow(author, "Notices")
    look(author, "notices")
    author.get_by_role("row").filter(has_text="Suspended").get_by_role("link", name=LOAN).click()
    expect(author.locator("del")).to_have_text(["30"])
    expect(author.locator("ins")).to_have_text(["14"])
    expect(author.locator(".pair .verbatim").first).to_have_text(f"{LOAN} {FAQ[LOAN]}")
    look(author, "suspended")


def recall_an_answer(reviewer, asker, look):
    message = "Training costs $540, not $450. Please correct any quote that you sent."
    open_item(reviewer, TRAINING)
    look(reviewer, "item")
    follow(reviewer, "Who was given revision 1?")
    recipients = reviewer.get_by_role("group", name="Recipients").locator("tbody tr")
    expect(recipients).to_have_text([re.compile(r"Demo sales.*Not yet", re.DOTALL)])
    reviewer.get_by_label("Your message to them").fill(message)
    look(reviewer, "recall")
    press(reviewer, "Recall and tell them")
    expect(recipients).to_contain_text(["✓ Told"])

    asker.reload()
    expect(asker.locator(".recalled")).to_contain_text([message])
    expect(asker.get_by_text(SHEET[TRAINING])).to_have_count(0)
    look(asker, "chat-recalled")
    expect(ask(asker, TRAINING).locator(".declined")).to_be_visible()


def close_a_gap(author, reviewer, asker, look):
    follow(asker, "New conversation")
    turn = ask(asker, UNANSWERED)
    press(turn, "Ask a person")
    expect(turn).to_contain_text("You will be told here when it has an answer.")

    follow(author, "Gaps")
    expect(author.get_by_role("row").filter(has_text=UNANSWERED)).to_contain_text("1 asked for a person")
    look(author, "gaps")
    follow(author, UNANSWERED)
    author.get_by_label("Answer", exact=True).fill(NEW_ANSWER)
    look(author, "gap")
    press(author, "Submit for review")
    expect(author.get_by_text("Each asker is told once they can get the answer.")).to_be_visible()
    look(author, "revision")
    approve(reviewer, UNANSWERED)

    def is_told():
        # The scheduler closes gaps once a minute.
        asker.wait_for_timeout(2_000)
        return "This question has an answer now." in asker.request.get(asker.url).text()

    eventually(is_told)
    asker.reload()
    press(asker, "Show the answer")
    expect(asker.locator(".verified .said")).to_have_text(NEW_ANSWER)
    follow(author, "Gaps")
    expect(author.get_by_role("heading", name="Gaps", exact=True)).to_be_visible()
    expect(author.get_by_role("link", name=UNANSWERED)).to_have_count(0)


def upload(author, reviewer, pdf):
    author.get_by_label("File", exact=True).set_input_files(pdf)
    press(author, "Save and submit")
    expect(author.get_by_text("It is waiting for a reviewer.")).to_be_visible()
    expect(author.locator("progress:not(#previewing)")).to_have_count(0)
    approve(reviewer, TITLE)


def open_item(page, title):
    page.goto("/console/items/")
    page.get_by_label("Search").fill(title)
    page.wait_for_url(re.compile("q="))
    page.get_by_role("link", name=title, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
