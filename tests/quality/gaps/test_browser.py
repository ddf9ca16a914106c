"""From an asker's press to a draft, in real Chromium."""

from playwright.sync_api import expect

from kb.planner.answering import answer
from kb.review.models import Revision
from tests.quality.gaps.conftest import TASMANIA, WARRANTY, offered, refused
from tests.review.console.test_browser import sign_in, tab  # noqa: F401
from tests.review.desk.test_browser import PATIENCE, violations


def test_a_request_for_a_person_becomes_an_answer_in_review(warranty, scope, author, tab):  # noqa: F811
    answer(scope(author), WARRANTY, offered(author, "Cover?", warranty).conversation, pick=("qa", "warranty"))
    tab.goto(f"/agents/desk/conversations/{refused(author, TASMANIA).conversation_id}/")
    sign_in(tab, "author")
    tab.get_by_role("button", name="Ask a person").click()
    expect(tab.get_by_text("You will be told here")).to_be_visible(timeout=PATIENCE)
    for path in ("/console/gaps/phrasings/", "/console/gaps/"):
        tab.goto(path)
        assert violations(tab) == []
    tab.get_by_role("link", name=TASMANIA).click()
    tab.get_by_label("Answer", exact=True).fill("Yes, weekly.")
    assert violations(tab) == []
    tab.get_by_role("button", name="Submit for review").click()
    expect(tab.get_by_text("Each asker is told")).to_be_visible(timeout=PATIENCE)
    assert Revision.objects.get(state="submitted").content == {"questions": [TASMANIA], "answer": "Yes, weekly."}
