from datetime import timedelta

from django.utils import timezone

from kb.accounts.models import Group
from kb.audit.models import Event
from kb.planner.answering import answer
from kb.quality.gaps import actions
from kb.quality.gaps.feedback import give_feedback
from kb.quality.gaps.models import Miss
from kb.quality.gaps.tasks import tend_gaps
from kb.review import drafting
from kb.review.models import Notice
from tests.chat_server import provider  # noqa: F401
from tests.content import publish
from tests.planner.chat_model import NO, YES, first_of_each
from tests.quality.gaps.conftest import PARKING, TASMANIA, WARRANTY, approve, miss_of, refused
from tests.shop import GUIDE, publish_document

LINE = "This question has an answer now."


def told():
    tend_gaps()
    return [notice.to.username for notice in Notice.objects.filter(headline="Answered").order_by("pk")]


def test_each_asker_is_told_once_and_only_when_they_would_be_served(agent, asker, outsider, author, reviewer, client):
    turn, _, _ = refused(asker, TASMANIA), refused(asker, TASMANIA), refused(outsider, TASMANIA)
    miss, content = miss_of(turn), {"answer": "Yes, weekly.", "groups": ["sales"]}
    revision = actions.draft_answer(miss.gap, [miss.wording], content, actor=author, submit=True)
    assert told() == []
    approve(revision, reviewer)
    assert told() == told() == ["asker"]
    notice = Notice.objects.get(headline="Answered")
    assert "Tasmania" not in notice.text + str(list(Event.objects.values_list("details")))
    client.force_login(asker)
    assert LINE in client.get(notice.path).text

    outsider.groups.add(Group.objects.get(name="sales"))
    asker.groups.clear()
    assert told() == ["asker", "outsider"]
    assert LINE not in client.get(notice.path).text


def test_new_content_closes_a_gap_once_it_is_in_the_bundle_and_in_date(warranty, asker):
    turn, other = refused(asker, TASMANIA), refused(asker, PARKING)
    later = str(timezone.now().date() + timedelta(days=5))
    publish("qa", "elsewhere", agent="none", questions=[TASMANIA], answer="Yes.")
    publish("qa", "tasmania", questions=[TASMANIA], answer="Yes.", valid_from=later)
    assert told() == []
    publish("qa", "tasmania", questions=[TASMANIA], answer="Yes.")
    assert told() == ["asker"]
    assert (miss_of(turn).state, miss_of(other).state) == ("answered", "open")


def test_a_thumbs_down_closes_only_on_another_answer(warranty, scope, asker):
    give_feedback(answer(scope(), WARRANTY), actor=asker, helpful=False)
    assert told() == []
    publish("qa", "warranty", questions=[WARRANTY, "BC-200 warranty?"], answer="Ten years.")
    assert told() == []
    publish("qa", "warranty", questions=[WARRANTY], answer="Five years.")
    assert told() == ["asker"]


def test_a_gap_reopens_when_its_draft_is_withdrawn_or_answers_something_else(agent, asker, author):
    miss = miss_of(refused(asker, TASMANIA))
    revision = actions.draft_answer(miss.gap, [miss.wording], {"answer": "Yes."}, actor=author, submit=False)
    assert told() == [] and Miss.objects.get().state == "handled"
    drafting.withdraw(revision, actor=author, seen_hash=revision.content_hash)
    assert told() == [] and Miss.objects.get().state == "open"
    revision = actions.draft_answer(miss.gap, [miss.wording], {"answer": "Yes."}, actor=author, submit=False)
    publish("qa", revision.item.key, questions=[PARKING], answer="Behind the depot.")
    assert told() == [] and Miss.objects.get().state == "open"


def test_the_chat_model_is_asked_only_to_confirm_a_gap_that_would_close(agent, asker, provider):  # noqa: F811
    publish("agent", "desk", name="Desk", mode="open")
    provider.script("Choices", first_of_each)
    provider.script("Verdict", NO)
    miss_of(refused(asker, "Where can a visitor park?"))
    publish_document("guide", GUIDE)
    assert (told(), provider.received) == ([], [])

    publish("qa", "parking", questions=[PARKING], answer="Behind the depot.")
    assert told() == told() == []
    assert len(provider.asked("Verdict")) == 1
    provider.script("Verdict", YES)
    publish("qa", "parking", questions=[PARKING], answer="Beside the depot.")
    assert told() == ["asker"]
