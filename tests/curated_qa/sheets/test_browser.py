"""Importing and exporting, in real Chromium."""

from django.urls import reverse

from kb.curated_qa.sheets.reading import read_sheet
from tests.content import draft
from tests.review.console.test_browser import sign_in, tab  # noqa: F401
from tests.review.desk.test_browser import violations


def test_a_sheet_goes_in_and_comes_out_again(agent, author, tab):  # noqa: F811
    draft("qa", "fee", by=author, joins=["desk"], questions=["What is the fee?"], answer="Ten dollars.")
    sheet = b"Question;Answer;Owner\nWhat is the fee?;Nine dollars.;Mei\nWhen do you open?;At eight.;"
    tab.goto(reverse("sheets:import", query={"agent": "desk"}))
    sign_in(tab, "author")
    tab.locator("input[type=file]").set_input_files({"name": "faq.csv", "mimeType": "text/csv", "buffer": sheet})
    assert violations(tab) == []
    tab.get_by_role("button", name="Preview").click()
    assert tab.locator("ins").inner_text() == "Nine"
    assert violations(tab) == []
    tab.locator("button[value=keep]").click()
    tab.locator("#submitting").wait_for()
    assert violations(tab) == []
    tab.goto(reverse("sheets:export", query={"agent": "desk"}))
    tab.locator("input[name=drafts]").check()
    assert violations(tab) == []
    with tab.expect_download() as download:
        tab.locator("main button.primary").click()
    entries = read_sheet(download.value.path().read_bytes()).entries
    assert [entry.answer for entry in entries] == ["Nine dollars.", "At eight."]
