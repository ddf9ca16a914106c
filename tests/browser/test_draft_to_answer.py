import re

from playwright.sync_api import expect

from tests.browser.conftest import approve, ask, write_pdf

QUESTION = "Can I visit the showroom on a Saturday?"
ANSWER = "Yes,  from 9 to 1.\nAsk for <b>the key</b> & sign in."


def test_from_an_authors_draft_to_an_askers_answer(signed_in):
    author, asker = signed_in("author"), signed_in("sales")
    author.get_by_role("link", name="Items").click()
    author.get_by_role("link", name="New Q&A item").click()
    author.get_by_label("Questions", exact=True).fill(QUESTION)
    author.get_by_label("Answer", exact=True).fill(ANSWER)
    author.get_by_label("Sales desk").check()
    author.get_by_role("button", name="Save and submit").click()
    expect(author.get_by_text("Submitted for review.")).to_be_visible()
    expect(author.get_by_role("button", name="Approve and publish")).to_have_count(0)

    asker.get_by_role("link", name="Sales desk").click()
    expect(ask(asker, QUESTION).locator(".declined")).to_contain_text("No verified answer")

    approve(signed_in("reviewer"), QUESTION)
    turn = ask(asker, QUESTION)
    assert turn.locator(".said").inner_text() == ANSWER
    expect(turn).to_contain_text("Verified answer")
    expect(turn).to_contain_text(re.compile(r"Approved by .*reviewer", re.IGNORECASE))

    turn = ask(asker, "What is the warranty on the BC-200, and how many did we ship to NSW last month?")
    warranty, shipped = turn.locator(".verified").all()
    expect(warranty).to_contain_text("10 years")
    expect(shipped.locator(".said")).to_contain_text("NSW · BC-200")
    expect(shipped.locator("td.number")).to_have_text(re.compile(r"^\d+$"))
    shipped.get_by_text("Show the SQL").click()
    expect(shipped.locator("pre")).to_contain_text("SUM(")

    turn = ask(asker, "What is the warranty on the BC-900?")
    expect(turn).to_contain_text("No verified answer")
    turn.get_by_role("button", name="BC-").first.click()
    expect(asker.locator(".turn").last.locator(".verified")).to_be_visible()

    refusal = ask(asker, "Who won the 1998 World Cup?")
    expect(refusal).to_contain_text("I have no verified answer to that.")
    asker.reload()
    expect(asker.locator(".turn")).to_have_count(6)
    asker.get_by_role("link", name="How this was decided").last.click()
    expect(asker.get_by_role("heading", name="Candidates")).to_be_visible()


def test_from_an_uploaded_pdf_to_a_cited_passage(signed_in, tmp_path):
    sections = {
        "Parking": "Visitors park beside the north gate.",
        "Forklifts": "The speed limit for forklifts in the yard is 8 kilometres an hour.",
    }
    author = signed_in("author")
    author.goto("/console/new/document/")
    author.get_by_label("File", exact=True).set_input_files(write_pdf(tmp_path / "yard.pdf", sections))
    author.get_by_label("Title").fill("Yard rules")
    author.get_by_label("Support desk", exact=True).check()
    author.get_by_role("button", name="Save and submit").click()
    approve(signed_in("reviewer"), "Yard rules")

    asker = signed_in("support")
    asker.get_by_role("link", name="Support desk").first.click()
    turn = ask(asker, "What is the speed limit for forklifts?")
    expect(turn.locator(".cited blockquote")).to_contain_text("8 kilometres an hour")
    turn.get_by_role("link", name="Yard rules, page 2, Forklifts").click()
    expect(asker.locator("mark")).to_contain_text("8 kilometres an hour")
