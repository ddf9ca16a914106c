from datetime import UTC, datetime

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from kb.audit.chain import verify
from kb.audit.models import Event
from kb.curated_qa.content import QAContent
from kb.errors import Forbidden, Invalid, Stale
from kb.review import drafting, publishing
from kb.review.agents import agents_for
from kb.review.kinds import AGENT, QA
from kb.review.models import Publication, Revision, State
from kb.review.permissions import Action, allowed
from tests.content import draft, publish, submitted

HOURS = {"questions": ["When are you open?"], "answer": "Nine to five."}


def approve(revision, by):
    publishing.approve(revision, actor=by, seen_hash=revision.content_hash)


def served(scope):
    return [revision.content["answer"] for revision in Revision.objects.servable(scope).of(QA)]


@pytest.fixture
def in_review(agent, author):
    return submitted(QA, "hours", by=author, joins=["desk"], **HOURS)


def test_item_is_served_only_between_approval_and_retirement(scope, author, reviewer):
    revision = draft(QA, "hours", by=author, joins=["desk"], **HOURS)
    assert served(scope()) == []
    drafting.submit(revision, actor=author, seen_hash=revision.content_hash)
    assert served(scope()) == []
    approve(revision, reviewer)
    assert served(scope()) == ["Nine to five."]
    publishing.retire(revision, actor=reviewer, reason="We moved.")
    assert served(scope()) == []
    about = Event.objects.filter(subject_type="review.revision", subject_id=revision.pk).order_by("number")
    assert [event.happening for event in about] == ["drafted", "submitted", "approved", "published", "retired"]
    assert verify() == Event.objects.count()


def test_published_revision_is_served_until_its_successor_is_approved(scope, in_review, author, reviewer):
    approve(in_review, reviewer)
    rejected = submitted(QA, "hours", by=author, **HOURS | {"answer": "Always."})
    publishing.reject(rejected, actor=reviewer, seen_hash=rejected.content_hash, reason="Not so.")
    second = submitted(QA, "hours", by=author, **HOURS | {"answer": "Ten to six."})
    assert served(scope()) == ["Nine to five."]
    approve(second, reviewer)
    assert served(scope()) == ["Ten to six."]
    first, latest = second.item.publications.order_by("starts_at")
    assert (first.ends_at, first.ending) == (latest.starts_at, "replaced")


def test_author_cannot_approve_own_revision(agent, person):
    both = person("both", roles=["author", "reviewer", "admin"])
    revision = submitted(QA, "hours", by=both, **HOURS)
    assert Action.APPROVE not in allowed(revision, both)
    with pytest.raises(Forbidden, match="someone else must approve"):
        approve(revision, both)


def test_nobody_who_wrote_part_of_a_revision_can_approve_it(agent, person, reviewer):
    both = person("both", roles=["author", "reviewer"])
    first = submitted(QA, "hours", by=both, **HOURS)
    content = QAContent.parse(HOURS | {"answer": "Nine to five!"})
    edited = drafting.edit(first, content, actor=reviewer, seen_hash=first.content_hash)
    drafting.submit(edited, actor=reviewer, seen_hash=edited.content_hash)
    for writer in (both, reviewer):
        with pytest.raises(Forbidden, match="someone else must approve"):
            approve(edited, writer)
    approve(edited, person("second", roles=["reviewer"]))
    assert edited.item.live() == edited


@pytest.mark.parametrize("role", ["author", "analyst", "auditor", "admin"])
def test_only_reviewers_approve(in_review, person, role):
    with pytest.raises(Forbidden, match="Only a reviewer"):
        approve(in_review, person("other", roles=[role]))


def test_only_the_operator_publishes_without_approval(in_review, admin):
    with pytest.raises(Forbidden):
        publishing.publish_imported(in_review, actor=admin)


def test_decision_is_on_the_content_that_was_seen(agent, author, reviewer):
    seen = draft(QA, "hours", by=author, **HOURS).content_hash
    changed = submitted(QA, "hours", by=author, **HOURS | {"answer": "Never."})
    with pytest.raises(Stale):
        publishing.approve(changed, actor=reviewer, seen_hash=seen)
    approve(changed, reviewer)
    assert changed.approvals.get().content_hash == changed.content_hash


def test_rejection_needs_a_reason(in_review, reviewer):
    with pytest.raises(Invalid, match="Say why"):
        publishing.reject(in_review, actor=reviewer, seen_hash=in_review.content_hash, reason="  ")


@pytest.mark.parametrize("change", [{"content": {}}, {"groups": ["x"]}, {"state": "draft"}, {"joins": []}])
def test_database_keeps_a_submitted_revision_frozen(in_review, change):
    with pytest.raises(IntegrityError, match="frozen"), transaction.atomic():
        Revision.objects.filter(pk=in_review.pk).update(**change)


def test_database_refuses_unapproved_and_overlapping_publications(in_review, reviewer):
    row = {"item": in_review.item, "revision": in_review, "by": reviewer, "starts_at": timezone.now()}
    with pytest.raises(IntegrityError, match="Only an approved"), transaction.atomic():
        Publication.objects.create(**row)
    approve(in_review, reviewer)
    with pytest.raises(IntegrityError, match="never_overlap"), transaction.atomic():
        Publication.objects.create(**row)


@pytest.mark.parametrize(
    ("now", "valid"),
    [
        ("2026-02-28T12:59", False),
        ("2026-02-28T13:00", True),  # midnight in Sydney
        ("2026-05-31T13:59", True),
        ("2026-05-31T14:00", False),  # midnight again, after the clocks went back
    ],
)
def test_both_validity_dates_count_in_the_agents_zone(scope, now, valid):
    publish(QA, "hours", **HOURS, valid_from="2026-03-01", valid_until="2026-05-31")
    assert bool(served(scope(now=datetime.fromisoformat(now).replace(tzinfo=UTC)))) == valid


def test_item_is_served_only_in_its_bundles_and_to_its_groups(scope, outsider):
    publish(QA, "hours", **HOURS, groups=["sales", "finance"])
    publish(QA, "elsewhere", agent=None, **HOURS | {"answer": "Elsewhere."})
    assert served(scope()) == ["Nine to five."]
    assert served(scope(outsider)) == []


def test_old_revisions_obey_the_current_groups(agent, outsider):
    first = publish(QA, "hours", **HOURS)
    assert first in Revision.objects.visible_to(outsider)
    publish(QA, "hours", **HOURS, groups=["sales"])
    assert first not in Revision.objects.visible_to(outsider)


def test_reviewer_outside_the_groups_can_do_nothing(agent, author, person):
    revision = submitted(QA, "hours", by=author, **HOURS, groups=["sales"])
    assert allowed(revision, person("other", roles=["reviewer", "author", "admin"])) == set()


def test_change_to_an_agent_waits_for_approval(scope, admin, reviewer, outsider):
    change = submitted(AGENT, "desk", by=admin, name="Sales only", groups=["sales"])
    assert scope(outsider).agent.settings.name == "Desk"
    approve(change, reviewer)
    assert agents_for(outsider) == []
    with pytest.raises(Forbidden):
        scope(outsider)


def test_pending_change_to_an_agent_keeps_an_item_that_joined_meanwhile(scope, in_review, admin, reviewer):
    pending = submitted(AGENT, "desk", by=admin, name="Renamed")
    approve(in_review, reviewer)
    assert scope().agent.settings.name == "Desk"
    redone = pending.item.open()
    assert (redone.state, redone.author) == (State.SUBMITTED, admin)
    approve(redone, reviewer)
    assert (scope().agent.settings.name, served(scope())) == ("Renamed", ["Nine to five."])


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"anwser": "x"}, "anwser"),
        ({"answer": " "}, "answer"),
        ({"answer": "a\x00b"}, "answer"),
        ({"questions": []}, "questions"),
        ({"valid_from": "2026-02-01", "valid_until": "2026-01-01"}, "valid_until"),
        ({"link": "javascript:alert(1)"}, "link"),
        ({"evidence": {"document": "absent", "quote": "x"}}, "evidence.document"),
    ],
)
def test_bad_content_names_its_field(operator, change, field):
    with pytest.raises(Invalid) as error:
        draft(QA, "hours", **HOURS | change)
    assert error.value.field == field
    assert not Revision.objects.exists()
