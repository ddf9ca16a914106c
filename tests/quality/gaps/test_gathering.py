from datetime import timedelta

import pytest

from kb.errors import Forbidden, Invalid
from kb.planner.answering import answer, rehearse
from kb.planner.models import Turn
from kb.planner.reply import Reason
from kb.quality.gaps.feedback import give_feedback
from kb.quality.gaps.models import Feedback, Miss, Proposal
from kb.quality.gaps.tasks import tend_gaps
from tests.content import publish
from tests.quality.gaps.conftest import TASMANIA, WARRANTY, gather, miss_of, offered, refused

MEANINGS = [
    [WARRANTY, "how long is the bc200 warranty", "Hi, what's the warranty period for the BC-200? Thanks"],
    ["What is the warranty on the BC-300?"],
    ["How do I open a savings account?", "I want to open a savings account"],
    ["How do I close a savings account?", "I'd like to close my savings account"],
    ["Can I return an item after 30 days?"],
    ["Can I return an item after 60 days?"],
    ["How do I reset my password?", "how do i reset my password", "password reset"],
    ["How do I reset my PIN?"],
    ["Can I pay by credit card?"],
    ["Can I pay by debit card?"],
    ["do you deliver to victoria"],
    ["do you deliver to queensland"],
]


def test_questions_are_grouped_by_meaning_and_siblings_stay_apart(agent, asker):
    for questions in MEANINGS:
        for question in questions:
            refused(asker, question)
    gather()
    gaps = {}
    for miss in Miss.objects.order_by("asked_at"):
        gaps.setdefault(miss.gap, []).append(miss.question)
    assert list(gaps.values()) == MEANINGS


def test_each_agent_has_its_own_gaps(agent, asker):
    publish("agent", "shop", name="Shop")
    assert miss_of(refused(asker, TASMANIA)).gap != miss_of(refused(asker, TASMANIA, "shop")).gap


def test_only_what_content_could_mend_is_gathered_and_not_while_answering(warranty, scope, asker):
    answer(scope(), WARRANTY)
    answer(scope(), " ")
    refused(asker, "How many units?", reason=Reason.SOURCE_FAILED)
    rehearse(scope(), "Who is the chief executive?")
    answer(scope(), TASMANIA)
    assert not Miss.objects.exists()
    tend_gaps()
    assert [(miss.question, miss.unanswered, miss.state) for miss in Miss.objects.all()] == [(TASMANIA, True, "open")]
    assert not Turn.objects.filter(gap_seen=None).exists()


def test_a_turn_that_commits_after_a_later_one_is_not_missed(agent, asker):
    first = miss_of(refused(asker, TASMANIA))
    late = refused(asker, TASMANIA)
    Turn.objects.filter(pk=late.pk).update(asked_at=first.asked_at - timedelta(hours=1))
    assert miss_of(late).gap == first.gap


def test_a_follow_up_is_kept_standing_alone(warranty, scope):
    first = answer(scope(), WARRANTY)
    miss = miss_of(answer(scope(), "And the BC-300?", first.conversation))
    assert (miss.question, miss.after) == ("What is the warranty on the BC-300?", WARRANTY)
    assert warranty.pk in miss.rests_on


def test_feedback_opens_a_gap_and_taking_it_back_removes_it(warranty, scope, asker):
    turn = answer(scope(), WARRANTY)
    tend_gaps()
    give_feedback(turn, actor=asker, helpful=False, wants_person=True, comment="It is five.")
    miss = miss_of(turn)
    assert (miss.unanswered, miss.disliked, miss.wants_person) == (False, True, True)
    give_feedback(turn, actor=asker, helpful=True)
    gather()
    assert not Miss.objects.exists()


@pytest.mark.parametrize("comment", ["x" * 2001, "a\x00b"])
def test_bad_feedback_is_refused(agent, asker, reviewer, comment):
    turn = refused(asker, TASMANIA)
    with pytest.raises(Invalid, match="comment"):
        give_feedback(turn, actor=asker, helpful=False, comment=comment)
    with pytest.raises(Forbidden):
        give_feedback(turn, actor=reviewer, helpful=False)
    assert not Feedback.objects.exists()


@pytest.mark.parametrize("gathered_between", [False, True])
def test_a_pick_turns_the_offer_into_a_proposal_until_it_is_disliked(warranty, scope, asker, gathered_between):
    offer = offered(asker, "BC-200 cover?", warranty)
    if gathered_between:
        assert miss_of(offer).unanswered
    pick = answer(scope(), WARRANTY, offer.conversation, pick=("qa", "warranty"))
    gather()
    assert list(Proposal.objects.values_list("question", "item")) == [("BC-200 cover?", warranty.item_id)]
    assert not Miss.objects.exists()
    give_feedback(pick, actor=asker, helpful=False)
    assert miss_of(pick).question == "BC-200 cover?"
    assert not Proposal.objects.exists()


def test_a_pick_for_half_a_message_or_from_the_suggestions_proposes_nothing(warranty, scope, asker):
    half = offered(asker, f"{WARRANTY} {TASMANIA}", warranty, Reason.PARTLY_COVERED)
    for before in (half, refused(asker, TASMANIA)):
        answer(scope(), WARRANTY, before.conversation, pick=("qa", "warranty"))
        assert miss_of(before).unanswered
    assert not Proposal.objects.exists()


def test_deleting_a_conversation_takes_its_words_out(warranty, scope, asker, outsider):
    offer = offered(asker, "BC-200 cover?", warranty)
    give_feedback(offer, actor=asker, wants_person=True, comment="Ring me.")
    answer(scope(), WARRANTY, offer.conversation, pick=("qa", "warranty"))
    kept = refused(outsider, "bc-200 cover")
    assert miss_of(offer).gap == miss_of(kept).gap
    offer.conversation.delete()
    assert [miss.question for miss in Miss.objects.all()] == ["bc-200 cover"]
    assert not Proposal.objects.exists() and not Feedback.objects.exists()
