import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from kb.planner.answering import answer
from kb.planner.models import Turn
from kb.quality.gaps import lists
from kb.quality.gaps.feedback import give_feedback
from kb.quality.gaps.models import Feedback, Miss, Proposal, Seen
from kb.quality.models import StoredCase
from kb.review.models import Notice, Revision
from tests.content import draft, publish
from tests.quality.gaps.conftest import PARKING, TASMANIA, WARRANTY, gather, miss_of, offered, refused

INBOX, PROPOSALS = "/console/gaps/", "/console/gaps/phrasings/"


@pytest.fixture
def act(client):
    def post(user, miss, action, **fields):
        client.force_login(user)
        return client.post(f"{INBOX}{miss.gap}/", {"action": action, "wordings": [miss.wording]} | fields)

    return post


def rows(client, user, path=INBOX, **filters):
    client.force_login(user)
    return [(row.get("title") or row["text"], row["count"]) for row in client.get(path, filters).context["rows"]]


def queries(client, path):
    client.get(path)
    with CaptureQueriesContext(connection) as captured:
        assert client.get(path).status_code == 200
    return len(captured)


def test_the_buttons_under_a_reply_work_with_and_without_htmx(agent, asker, outsider, client):
    turn = refused(asker, TASMANIA)
    address = reverse("gaps:feedback", args=["desk", turn.pk])
    client.force_login(outsider)
    assert client.post(address, {"press": "down"}).status_code == 404
    client.force_login(asker)
    assert client.post(address, {"press": "down"}).url.endswith(f"#turn-{turn.pk}")
    client.post(address, {"press": "comment", "comment": "<b>Why?</b>"})
    page = client.post(address, {"press": "person"}, headers={"HX-Request": "true"}).text
    assert "You will be told here" in page and "&lt;b&gt;Why?" in page
    page = client.post(address, {"press": "comment", "comment": "x" * 2001}, headers={"HX-Request": "true"}).text
    assert "up to 2,000 characters" in page and "x" * 2001 in page
    assert list(Feedback.objects.values_list("helpful", "wants_person", "comment")) == [(False, True, "<b>Why?</b>")]


def test_the_inbox_catches_up_ranks_and_filters(agent, asker, reviewer, client, monkeypatch):
    give_feedback(refused(asker, PARKING), actor=asker, wants_person=True, comment="For a wheelchair")
    refused(asker, TASMANIA)
    refused(asker, TASMANIA)
    monkeypatch.setattr(lists, "CATCH_UP_TURNS", 1)
    client.force_login(reviewer)
    page = client.get(INBOX).text
    assert PARKING in page and "still being sorted" in page
    client.get(INBOX)
    assert rows(client, reviewer) == [(TASMANIA, 2), (PARKING, 1)]
    assert rows(client, reviewer, cause="wants_person") == rows(client, reviewer, q="wheelchair") == [(PARKING, 1)]
    assert rows(client, reviewer, state="answered") == rows(client, reviewer, q="\x00") == []


def test_restricted_gaps_are_hidden_from_lists_counts_and_actions(scope, asker, reviewer, person, client, act):
    stranger = person("stranger", roles=["reviewer", "author"])
    publish("agent", "board", name="Board", groups=["sales"])
    discount = publish("qa", "discount", questions=["What is the discount?"], answer="Twelve.", groups=["sales"])
    board = miss_of(refused(asker, PARKING, "board"))
    disliked = answer(scope(), "What is the discount?")
    give_feedback(disliked, actor=asker, helpful=False, comment="Not twelve")
    mixed = miss_of(refused(stranger, "What is the discount?"))
    answer(scope(), discount.title, offered(asker, "Any rebate?", discount).conversation, pick=("qa", "discount"))

    assert rows(client, reviewer) == [("What is the discount?", 2), (PARKING, 1)]
    assert rows(client, reviewer, PROPOSALS) == [("Any rebate?", 1)]
    assert rows(client, stranger) == [("What is the discount?", 1)]
    assert rows(client, stranger, PROPOSALS) == rows(client, stranger, q="twelve") == []
    assert client.get(INBOX).context["proposed"] == 0
    page = client.get(f"{INBOX}{mixed.gap}/").text
    assert "welve" not in page and "Asked 1 time<" in page
    assert act(stranger, board, "dismiss").status_code == 404
    assert "Choose an item" in act(stranger, mixed, "phrase", item="qa:discount").text
    client.post(f"{PROPOSALS}{Proposal.objects.get().pk}/", {"decision": "dismiss"})
    act(stranger, mixed, "dismiss")
    assert miss_of(disliked).state == "open" and not Proposal.objects.get().decided
    client.force_login(reviewer)
    assert client.get(f"{INBOX}{board.gap}/").context["form"].initial["groups"] == ["sales"]


def test_a_draft_joins_the_agent_with_the_ticked_questions(agent, asker, author, reviewer, act):
    miss, unticked = miss_of(refused(asker, WARRANTY)), miss_of(refused(asker, "how long is the bc200 warranty"))
    assert act(reviewer, miss, "draft", answer="Ten years.").status_code == 403
    assert "Tick at least one" in act(author, miss, "draft", answer="Ten years.", wordings=[]).text
    assert "Ten years." in act(author, miss, "find", answer="Ten years.").text
    assert act(author, miss, "draft", answer="").context["form"].errors["answer"]
    assert act(author, miss, "draft", answer="Ten years.", questions="BC-200 warranty").status_code == 302
    revision = Revision.objects.of("qa").get()
    assert (revision.state, revision.joins) == ("draft", ["desk"])
    assert revision.content["questions"] == ["BC-200 warranty", WARRANTY]
    assert unticked.gap == miss.gap and miss_of(unticked.turn).state == "open"
    assert act(author, miss, "draft", answer="Ten years.").status_code == 409


def test_phrasings_and_examples_go_through_review(warranty, asker, author, reviewer, act, client):
    parking = publish("qa", "parking", questions=[PARKING], answer="Behind the depot.")
    cover, bikes = miss_of(refused(asker, "BC-200 guarantee?")), miss_of(refused(asker, "Where can I leave a bike?"))
    assert act(reviewer, cover, "phrase", item="qa:warranty").status_code == 403
    assert client.get(f"{INBOX}{cover.gap}/").context["items"] == [warranty, parking]
    assert act(reviewer, cover, "find", find="park").context["items"] == [parking]
    act(author, cover, "phrase", item="qa:warranty")
    act(reviewer, bikes, "rule-out", item="qa:parking")
    assert warranty.item.open().content["questions"] == [WARRANTY, "BC-200 guarantee?"]
    assert parking.item.open().content["not_questions"] == ["Where can I leave a bike?"]
    assert {each.item.open().state for each in (warranty, parking)} == {"submitted"}
    assert [each.item.live() for each in (warranty, parking)] == [warranty, parking]


def test_someone_elses_draft_is_not_submitted_with_a_phrasing(warranty, asker, author, act):
    unfinished = draft("qa", "warranty", questions=[WARRANTY], answer="Five?")
    response = act(author, miss_of(refused(asker, "BC-200 guarantee?")), "phrase", item="qa:warranty")
    assert response.status_code == 409 and "Another change" in response.text
    assert warranty.item.open().content_hash == unfinished.content_hash


def test_cases_and_dismissal(warranty, asker, reviewer, act, client):
    person = refused(asker, PARKING)
    give_feedback(person, actor=asker, wants_person=True)
    act(reviewer, miss_of(refused(asker, "BC-200 guarantee?")), "case", item="qa:warranty")
    act(reviewer, miss_of(refused(asker, TASMANIA)), "case-refused")
    cases = {case.read().question: [step.key for step in case.read().expect] for case in StoredCase.objects.all()}
    assert cases == {"BC-200 guarantee?": ["warranty"], TASMANIA: []}
    act(reviewer, miss_of(person), "dismiss")
    assert rows(client, reviewer) == []
    client.force_login(asker)
    assert "will not add an answer" in client.get(Notice.objects.get(to=asker).path).text
    act(reviewer, miss_of(person), "reopen")
    assert rows(client, reviewer) == [(PARKING, 1)]


def test_accepted_proposals_gather_in_one_revision(warranty, scope, asker, author, client):
    for question in ("BC-200 cover?", "BC-200 cover?", "BC-200 guarantee?", "hmm"):
        answer(scope(), WARRANTY, offered(asker, question, warranty).conversation, pick=("qa", "warranty"))
    gather()
    assert rows(client, author, PROPOSALS) == [("BC-200 cover?", 2), ("hmm", 1), ("BC-200 guarantee?", 1)]
    for row in client.get(PROPOSALS).context["rows"]:
        client.post(f"{PROPOSALS}{row['one']}/", {"decision": "dismiss" if row["text"] == "hmm" else "accept"})
    assert rows(client, author, PROPOSALS) == []
    assert warranty.item.open().content["questions"] == [WARRANTY, "BC-200 cover?", "BC-200 guarantee?"]
    assert warranty.item.live() == warranty


def test_query_counts_hold_at_ten_thousand_gaps(warranty, asker, author, client):
    first = miss_of(refused(asker, TASMANIA))
    turn, about = first.turn, {"agent": first.agent, "asked_at": first.asked_at}
    Proposal.objects.create(turn=turn, item=warranty.item, question="Cover?", wording="a", **about)
    chat = reverse("chat:conversation", args=["desk", turn.conversation_id])

    def counts():
        client.force_login(author)
        staff = [queries(client, path) for path in (INBOX, f"{INBOX}?q=e", PROPOSALS, f"{INBOX}{first.gap}/")]
        client.force_login(asker)
        return [*staff, queries(client, chat)]

    before, other = counts(), refused(asker, TASMANIA).conversation
    said = {"question": "Why?", "reply": turn.reply, "trace": [], "memory": {}, "revisions": []}
    turns = Turn.objects.bulk_create(
        Turn(conversation=other if i > 30 else turn.conversation, **said) for i in range(10_030)
    )
    gaps = [first.gap if i < 30 else uuid.uuid4() for i in range(len(turns))]
    Seen.objects.bulk_create(Seen(turn=each) for each in turns)
    Feedback.objects.bulk_create(Feedback(turn=each, helpful=False, comment="No.") for each in turns[:30])
    Miss.objects.bulk_create(
        Miss(turn=each, gap=gap, question="Where?", wording=each.pk.hex, embedding=[1], **about)
        for each, gap in zip(turns, gaps, strict=True)
    )
    Miss.objects.filter(pk=first.pk).update(disliked=True)
    Proposal.objects.bulk_create(
        Proposal(turn=each, item=warranty.item, question="Why?", wording=each.pk.hex, **about) for each in turns[:200]
    )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE planner_turn, gaps_miss, gaps_seen, gaps_proposal")
    assert counts() == before
