from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from kb.errors import Forbidden
from kb.planner.answering import rehearse
from kb.review import publishing
from kb.review.models import Notice, Schedule
from tests.content import publish, submitted
from tests.review.console.pages import QA, address, as_user, decide

NEW = QA | {"answer": "Twelve years."}


def said(scope):
    return [part.text for part in rehearse(scope(), QA["questions"][0]).parts]


def schedule(revision, reviewer):
    publishing.approve(
        revision, actor=reviewer, seen_hash=revision.content_hash, publish_at=timezone.now() + timedelta(days=1)
    )


def make_due():
    Schedule.objects.update(at=timezone.now() - timedelta(minutes=1))


def test_the_old_answer_stands_until_the_time_and_the_first_question_after_it_gets_the_new(scope, author, reviewer):
    publish("qa", "warranty", **QA)
    revision = submitted("qa", "warranty", by=author, **NEW)
    assert "This time has passed" in decide(reviewer, revision, "approve", publish_at="2020-01-01T09:00").text
    assert "Approved and scheduled" in decide(reviewer, revision, "approve", publish_at="2999-01-01T09:00").text
    assert "is scheduled for" in as_user(author).get(address("item", revision)).text
    assert said(scope) == [QA["answer"]]
    make_due()
    assert said(scope) == [NEW["answer"]]


def test_a_change_that_starts_later_waits_for_its_first_day_in_the_agents_zone(scope, author, reviewer):
    publish("qa", "warranty", **QA)
    decide(reviewer, submitted("qa", "warranty", by=author, **NEW, valid_from=date(2999, 7, 1)), "approve")
    assert Schedule.objects.get().at == datetime(2999, 6, 30, 14, tzinfo=UTC)
    assert said(scope) == [QA["answer"]]


def test_a_schedule_does_not_undo_a_later_decision_and_its_owner_is_told(scope, author, reviewer):
    publish("qa", "warranty", **QA)
    schedule(submitted("qa", "warranty", by=author, **NEW), reviewer)
    publish("qa", "warranty", **QA | {"answer": "Urgent correction."})
    make_due()
    assert said(scope) == ["Urgent correction."]
    assert Notice.objects.get(to=author).text == "Revision 3 was published first."


def test_what_no_longer_holds_at_its_time_is_not_published(scope, author, reviewer):
    step = publish("qa", "warranty", **QA)
    workflow = submitted("workflow", "run", by=author, questions=["Run it"], steps=[{"kind": "qa", "key": "warranty"}])
    schedule(workflow, reviewer)
    publishing.retire(step, actor=reviewer, reason="Ended.")
    make_due()
    publishing.settle_scheduled()
    assert workflow.item.live() is None
    assert Notice.objects.get(to=author).headline == "Will not be published as scheduled"


def test_a_reviewer_returns_to_an_earlier_revision_in_one_step(scope, reviewer):
    first = publish("qa", "warranty", **QA)
    publish("qa", "warranty", **NEW)
    assert "Say why you are returning" in decide(reviewer, first, "restore").text
    assert "brought back by reviewer: Too early." in decide(reviewer, first, "restore", reason="Too early.").text
    assert said(scope) == [QA["answer"]]


def test_returning_cannot_undo_a_restriction_or_a_recall(scope, author, reviewer):
    first = publish("qa", "warranty", **QA)
    second = publish("qa", "warranty", **NEW, groups=["sales"])
    with pytest.raises(Forbidden, match="Only a reviewer"):
        publishing.restore(first, actor=author, reason="Please.")
    with pytest.raises(Forbidden, match="less restricted"):
        publishing.restore(first, actor=reviewer, reason="Please.")
    publishing.withdraw_recalled(second, actor=reviewer, reason="Wrong.")
    assert said(scope) == []
    with pytest.raises(Forbidden, match="recalled"):
        publishing.restore(second, actor=reviewer, reason="Please.")
