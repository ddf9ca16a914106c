import pytest

from kb.planner import conversations
from kb.planner.plan import Memory
from kb.planner.reply import Option, Outcome, Reason, Reply, refusal
from kb.planner.trace import Trace
from kb.quality.gaps import gathering
from kb.quality.gaps.models import Miss
from kb.review import publishing
from kb.review.scope import scope_for
from tests.content import publish

WARRANTY = "What is the warranty on the BC-200?"
PARKING = "Where can visitors park?"
TASMANIA = "Do you deliver to Tasmania?"


@pytest.fixture
def warranty(agent):
    return publish("qa", "warranty", questions=[WARRANTY], answer="Ten years.")


def refused(user, question, slug="desk", reason=Reason.NO_VERIFIED_ANSWER):
    """A stored refusal, without the time that matching takes."""
    return conversations.store(scope_for(user, slug), None, question, refusal(reason, "No."), Trace(), Memory())


def offered(user, question, revision, reason=Reason.UNSURE):
    reply = Reply(Outcome.CLARIFY, reason, "Which?", [], [Option("qa", revision.item.key, revision.title, revision.pk)])
    return conversations.store(scope_for(user, "desk"), None, question, reply, Trace(), Memory())


def gather():
    gathering.gather(gathering.waiting(), seconds=600)
    assert not gathering.waiting().exists()


def miss_of(turn):
    gather()
    return Miss.objects.get(turn=turn)


def approve(revision, reviewer):

    revision.refresh_from_db()
    assert publishing.approve(revision, actor=reviewer, seen_hash=revision.content_hash)
