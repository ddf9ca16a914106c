import re

import pytest

from kb.audit.models import Event, Happening
from kb.review import kinds, policy, publishing
from kb.review.models import Approval, Item, Revision, State
from kb.review.scope import scope_for
from tests.content import draft
from tests.documents.samples import publish_document
from tests.start.conftest import AGENT, PAGE, file, work

SHEET = "Question,Answer\nWhen is payday?,On the 25th.\nWho signs leave?,Your manager.\n"


@pytest.fixture
def post(client, admin):
    client.force_login(admin)
    assert "Give me these roles" in client.get(PAGE).text
    client.post(PAGE, {"step": "roles"})
    return lambda **data: client.post(PAGE, data, follow=True).text


def ticked(client):
    return re.findall(r'name="chosen" value="([^"]+)"[^>]* checked', client.get(PAGE).text)


def test_alone_a_newcomer_publishes_a_sheet_and_documents(client, post, admin):
    post(**AGENT, alone="on")
    documents = [
        file("leave.md", "Leave is 25 days."),
        file("bad.pdf", "no"),
        file("who.md", "Write to jo@example.com."),
    ]
    page = post(step="files", sheet=file("qa.csv", SHEET), documents=documents)
    assert "Took 2 answers and 2 documents" in page
    assert "bad.pdf was not taken" in page
    assert "2 documents are still being read" in page
    work()
    assert "<progress" in post(step="approve", chosen=ticked(client))
    work()
    served = Revision.objects.servable(scope_for(admin, "hr-desk"))
    assert {each.title for each in served} == {"leave.md", "When is payday?", "Who signs leave?"}
    assert set(Approval.objects.values_list("own", "by")) == {(True, admin.pk)}
    page = client.get(PAGE).text
    assert "Ask HR desk" in page
    assert "Email address" in page
    assert "Remove the demo" not in page


def test_with_a_reviewer_nothing_is_approved_by_its_writer(client, post, admin, person):
    assert "Invite a reviewer" in post(**AGENT)
    agent = Item.objects.get(key="hr-desk").open()
    post(step="files", sheet=file("qa.csv", SHEET))
    assert not Revision.objects.of(kinds.QA).exists()
    publishing.approve(agent, actor=person("second", roles=["reviewer"]), seen_hash=agent.content_hash)
    assert "Submit those ticked" in post(step="files", sheet=file("qa.csv", SHEET))
    post(step="approve", chosen=ticked(client))
    work()
    assert set(Revision.objects.of(kinds.QA).values_list("state", flat=True)) == {State.SUBMITTED}
    assert "someone else must approve it" in client.get(PAGE).text
    assert not Event.objects.filter(happening=Happening.SELF_APPROVED).exists()


def test_someone_who_waits_for_a_reviewer_can_change_their_mind(post):
    post(**AGENT)
    item = Item.objects.get(key="hr-desk")
    post(step="alone", seen_hash=item.open().content_hash)
    assert policy.single_person()
    assert item.live()


def test_what_changed_after_it_was_ticked_is_left_and_the_rest_goes_on(client, post):
    post(**AGENT, alone="on")
    post(step="files", sheet=file("qa.csv", SHEET))
    chosen, first = ticked(client), Revision.objects.of(kinds.QA).earliest("pk")
    draft(kinds.QA, first.item.key, questions=["When is payday?"], answer="Never.", joins=["hr-desk"])
    post(step="approve", chosen=chosen)
    work()
    assert Revision.objects.of(kinds.QA).live().get().title == "Who signs leave?"
    assert "Someone changed this revision" in client.get(PAGE).text


def test_what_the_sheets_reader_assumed_is_told(post):
    post(**AGENT, alone="on")
    page = post(step="files", sheet=file("qa.csv", "Question,Answer,Colour\nPayday?,The 25th.,red\nBonus day?,,\n"))
    assert "is not carried over" in page
    assert "read as other phrasings of the one above" in page


def test_a_doubtful_number_starts_unticked_and_a_hidden_passage_gives_nothing_away(client, post):
    post(**AGENT, alone="on")
    for key, groups in [("open", []), ("closed", ["board"])]:
        publish_document(key, "Leave is 25 days.", groups=groups)
        for days in (25, 30):
            fields = {"answer": f"{days} days.", "evidence": {"document": key, "quote": "Leave is 25 days."}}
            draft(kinds.QA, f"{key}-{days}", questions=[f"{key} {days}?"], joins=["hr-desk"], **fields)
    hidden = ["Quotes a document that you may not read"]
    cautions = [row.cautions for row in client.get(PAGE).context["rows"]]
    assert cautions == [[], ["A number that its passage lacks"], hidden, hidden]
    assert len(ticked(client)) == 1


def test_bad_input_names_its_cause_and_stores_nothing(client, post):
    assert "This field is required" in post(**AGENT | {"name": " "})
    post(**AGENT, alone="on")
    post(**AGENT, alone="on")
    assert "Choose a spreadsheet" in post(step="files")
    assert "qa.csv was not taken. The file is empty" in post(step="files", sheet=file("qa.csv", ""))
    assert "Tick at least one" in post(step="approve", chosen=["x"])
    assert "There is no demo" in post(step="remove")
    assert client.post(PAGE, {"step": "other"}).status_code == 400
    assert Item.objects.count() == 1


def test_only_an_admin_may_start(client, author, reviewer):
    for user in (author, reviewer):
        client.force_login(user)
        assert client.get(PAGE).status_code == client.post(PAGE, {"step": "roles"}).status_code == 403
