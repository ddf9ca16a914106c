import csv
import io
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from kb.accounts.models import User
from kb.audit.models import Event
from kb.errors import Forbidden, Invalid, Problem
from kb.planner import answering, stages
from kb.planner.models import Conversation, Receipt
from kb.quality.recalls import tasks
from kb.quality.recalls.models import Recall
from kb.quality.recalls.recalling import recall
from kb.review import publishing
from kb.review.models import Publication, Revision
from kb.review.notices import notices_for
from tests.content import draft, publish
from tests.review.console.pages import address, as_user, queries

QUESTION = "How long is the warranty?"
MESSAGE = "It is five years, <b>not</b> ten."


@pytest.fixture
def wrong(agent):
    return publish("qa", "warranty", questions=[QUESTION], answer="Ten years.")


@pytest.fixture
def give(scope, asker):
    def turn(user=asker, conversation=None):
        return answering.answer(scope(user), QUESTION, conversation, pick=("qa", "warranty"))

    return turn


def page_of(revision, name="recall"):
    return reverse(f"recalls:{name}", args=[revision.item.kind, revision.item.key, revision.number])


def conversation_of(turn):
    return reverse("chat:conversation", args=["desk", turn.conversation_id])


def told(user):
    return [notice for notice in notices_for(user) if notice.headline == "An answer was recalled"]


def test_recall_withdraws_the_answer_and_tells_each_recipient_once(wrong, give, scope, asker, outsider, reviewer):
    turn, _ = give(), give()
    client = as_user(reviewer)
    assert page_of(wrong) in client.get(address("item", wrong)).text
    assert "1 person was told" in client.post(page_of(wrong), {"message": MESSAGE}, follow=True).text
    assert not Revision.objects.servable(scope()).filter(pk=wrong.pk).exists()
    assert wrong.publications.get().ending == Publication.Ending.RECALLED
    (notice,) = told(asker)
    assert MESSAGE in notice.text
    assert told(outsider) == []
    assert as_user(outsider).get(notice.path).status_code == 404
    assert conversation_of(turn) in as_user(asker).get(notice.path).text
    page = as_user(asker).get(conversation_of(turn)).text
    assert "This answer was wrong" in page
    assert "It is five years, &lt;b&gt;not&lt;/b&gt; ten." in page
    assert "Ten years." not in page
    assert Event.objects.get(happening="recalled").details == {"recall": Recall.objects.get().pk, "told": 1}


def test_deleted_conversation_counts(wrong, give, asker, reviewer):
    give()
    Conversation.objects.all().delete()
    recall(wrong, actor=reviewer, message=MESSAGE)
    assert "The conversation was deleted" in as_user(asker).get(told(asker)[0].path).text


def test_being_offered_the_question_does_not_count(wrong, scope, asker, reviewer):
    publish("qa", "hours", questions=["When is the workshop open?"], answer="Nine to five.")
    turn = answering.answer(scope(), f"{QUESTION} And what is the capital of Peru?")
    assert [option["key"] for option in turn.reply["options"]] == ["warranty"]
    recall(wrong, actor=reviewer, message=MESSAGE)
    assert told(asker) == []
    assert "This answer was wrong" not in as_user(asker).get(conversation_of(turn)).text


def test_answer_in_flight_is_warned_of_and_told(wrong, asker, reviewer, monkeypatch):
    run = stages.run

    def recalled_meanwhile(*arguments):
        parts = run(*arguments)
        recall(wrong, actor=reviewer, message=MESSAGE)
        return parts

    monkeypatch.setattr(stages, "run", recalled_meanwhile)
    asked = {"question": QUESTION, "pick": "qa:warranty"}
    page = as_user(asker).post("/agents/desk/", asked, headers={"HX-Request": "true"}).text
    assert "This answer was wrong" in page
    assert "Ten years." not in page
    assert "Not yet" in as_user(reviewer).get(page_of(wrong)).text
    tasks.tell_latecomers()
    tasks.tell_latecomers()
    assert len(told(asker)) == 1
    assert not Recall.objects.get().settled


def test_latecomer_is_told_however_long_the_scheduler_was_down(wrong, give, asker, outsider, reviewer):
    give()
    recall(wrong, actor=reviewer, message=MESSAGE)
    Receipt.objects.update(asker=outsider)
    Recall.objects.update(at=timezone.now() - timedelta(days=9))
    tasks.tell_latecomers()
    assert len(told(outsider)) == 1
    assert Recall.objects.get().settled


def test_replaced_revision_is_recalled_for_good_and_points_to_the_correction(wrong, give, asker, reviewer):
    turn = give()
    right = publish("qa", "warranty", questions=[QUESTION], answer="Five years.")
    recall(wrong, actor=reviewer, message=MESSAGE)
    assert wrong.item.live() == right
    for path in (conversation_of(turn), told(asker)[0].path):
        assert "Show the corrected answer" in as_user(asker).get(path).text
    with pytest.raises(Forbidden, match="recalled"):
        publishing.restore(wrong, actor=reviewer, reason="Back.")
    with pytest.raises(Problem, match="already been recalled"):
        recall(wrong, actor=reviewer, message=MESSAGE)


def test_someone_who_lost_the_item_is_warned_without_its_words(wrong, give, outsider, reviewer):
    turn = give(outsider)
    publish("qa", "warranty", questions=[QUESTION], answer="Five years.", groups=["sales"])
    recall(wrong, actor=reviewer, message=MESSAGE)
    (notice,) = told(outsider)
    assert "five" not in notice.text
    for path in (conversation_of(turn), notice.path):
        page = as_user(outsider).get(path).text
        assert "This answer was wrong" in page
        assert "five years" not in page
        assert "Show the corrected" not in page


@pytest.mark.parametrize("together", [True, False])
def test_revisions_with_the_same_answer(wrong, give, asker, outsider, reviewer, together):
    turn = give()
    twin = publish("qa", "warranty", questions=[QUESTION, "Warranty?"], answer="Ten years.")
    give(), give(outsider)
    client = as_user(reviewer)
    assert "Revision 2, which is published now" in client.get(page_of(wrong)).text
    page = client.post(page_of(wrong), {"message": MESSAGE, "also": [2] * together}, follow=True).text
    assert (len(told(asker)), len(told(outsider))) == (1, together)
    assert wrong.item.live() == (None if together else twin)
    assert ("is still published" in page) != together
    assert "Show the corrected" not in as_user(asker).get(conversation_of(turn)).text


@pytest.mark.parametrize(
    ("kind", "key", "question"),
    [
        ("sql", "shipped", "How many units did we ship to Victoria last month?"),
        ("source", "shop", "How many units did we ship to Victoria last month?"),
        ("document", "guide", "How often should I oil the chain?"),
    ],
)
def test_other_kinds(shop, scope, asker, reviewer, kind, key, question):
    turn = answering.answer(scope(), question)
    revision = Revision.objects.of(kind, key).get()
    assert "1 person was told" in as_user(reviewer).post(page_of(revision), {"message": MESSAGE}, follow=True).text
    assert revision.item.live() is None
    assert "This answer was wrong" in as_user(asker).get(conversation_of(turn)).text
    assert conversation_of(turn) in as_user(asker).get(told(asker)[0].path).text


@pytest.mark.parametrize("message", [" \r\n", "x" * 2001, "a\x00b"])
def test_bad_message_recalls_nothing(wrong, reviewer, message):
    with pytest.raises(Invalid):
        recall(wrong, actor=reviewer, message=message)
    assert 'aria-invalid="true"' in as_user(reviewer).post(page_of(wrong), {"message": message}).text
    assert wrong.item.live() == wrong


def test_who_may(wrong, asker, author, auditor, admin, person):
    for user, reads, recalls in ((asker, 403, 403), (author, 403, 403), (auditor, 200, 403), (admin, 200, 302)):
        client = as_user(user)
        assert [client.get(page_of(wrong, name)).status_code for name in ("recall", "download")] == [reads] * 2
        assert client.post(page_of(wrong), {"message": MESSAGE}).status_code == recalls
    secret = publish("qa", "margin", questions=["Margin?"], answer="41.", groups=["finance"])
    unpublished = draft("qa", "new", questions=["New?"], answer="Yes.")
    for revision in (secret, unpublished):
        assert [as_user(admin).get(page_of(revision, name)).status_code for name in ("recall", "download")] == [404] * 2
        with pytest.raises(Forbidden):
            recall(revision, actor=admin, message=MESSAGE)


def test_recipients_are_searched_and_exported(wrong, give, asker, outsider, reviewer):
    give(), give(), give(outsider)
    User.objects.filter(pk=outsider.pk).update(is_active=False, full_name="=SUM(1)")
    recall(wrong, actor=reviewer, message=MESSAGE)
    client = as_user(reviewer)
    for search, names in (("q=ASK", ["asker"]), ("told=no", ["outsider"]), ("told=yes", ["asker"]), ("q=%00", [])):
        assert [row["asker__username"] for row in client.get(f"{page_of(wrong)}?{search}").context["rows"]] == names
    rows = csv.DictReader(io.StringIO(client.get(page_of(wrong, "download")).content.decode("utf-8-sig")))
    assert [(row["Name"], row["Active"], row["Times given"], row["Agents"], bool(row["Told"])) for row in rows] == [
        ("'=SUM(1)", "no", "1", "Desk", False),
        ("asker", "yes", "2", "Desk", True),
    ]
    assert Event.objects.filter(happening="exported").count() == 1


def test_query_counts_do_not_grow(wrong, give, agent, asker, reviewer):
    short, long = give(), give()
    for _ in range(4):
        give(conversation=long.conversation)
    recall(wrong, actor=reviewer, message=MESSAGE)
    assert queries(as_user(asker), conversation_of(long)) == queries(as_user(asker), conversation_of(short))
    few = queries(as_user(reviewer), page_of(wrong))
    Receipt.objects.bulk_create(
        Receipt(conversation_id=short.conversation_id, agent=agent.item, asker=user, reply={}, revisions=[wrong.pk])
        for user in User.objects.bulk_create(User(username=f"user-{n}") for n in range(60))
    )
    assert queries(as_user(reviewer), page_of(wrong)) == few
