import re

import pytest
from django.utils import timezone
from django.utils.html import escape

from kb.jobs.models import Job
from kb.review.models import Revision, State
from tests.content import draft, publish, submitted
from tests.review.console.pages import QA, address, as_user, decide


def buttons(user, revision):
    return set(re.findall(r'name="action" value="(\w+)"', as_user(user).get(address("revision", revision)).text))


def test_buttons_follow_the_state_and_the_role(author, reviewer, auditor):
    revisions = [make("qa", make.__name__, by=author, **QA) for make in (draft, submitted, publish)]
    assert [buttons(author, each) for each in revisions] == [{"submit", "withdraw"}, {"withdraw"}, set()]
    assert [buttons(reviewer, each) for each in revisions] == [set(), {"approve", "reject"}, {"retire"}]
    assert [buttons(auditor, each) for each in revisions] == [set(), set(), set()]


def test_a_draft_is_submitted_approved_and_retired(agent, author, reviewer, scope):
    revision = draft("qa", "warranty", by=author, joins=["desk"], **QA)
    assert "Joins on approval" in decide(author, revision, "submit").text
    assert not Revision.objects.servable(scope()).exists()
    decide(reviewer, revision, "approve")
    assert list(Revision.objects.servable(scope())) == [revision]
    page = as_user(author).get(address("item", revision))
    assert "approved by reviewer" in page.text
    assert [each.slug for each in page.context["used_by"]] == ["desk"]
    assert "No longer sold." in decide(reviewer, revision, "retire", reason="No longer sold.").text
    assert not Revision.objects.servable(scope()).exists()


def test_the_writer_is_told_when_nobody_else_is_a_reviewer(person):
    alone = person("alone", roles=["author", "reviewer"])
    page = address("revision", submitted("qa", "warranty", by=alone, **QA))
    assert "Nobody can approve this yet" in as_user(alone).get(page).text
    person("colleague", roles=["reviewer"])
    assert "Nobody can approve this yet" not in as_user(alone).get(page).text


def test_nobody_approves_their_own_revision(person):
    both = person("both", roles=["author", "reviewer"])
    revision = submitted("qa", "warranty", by=both, **QA)
    assert "someone else must approve it" in as_user(both).get(address("revision", revision)).text
    assert decide(both, revision, "approve").status_code == 403
    assert revision.item.live() is None


@pytest.mark.parametrize(("action", "fields"), [("approve", {"seen_hash": "old"}), ("nonsense", {})])
def test_a_stale_or_unknown_decision_changes_nothing(reviewer, action, fields):
    revision = submitted("qa", "warranty", **QA)
    assert decide(reviewer, revision, action, **fields).status_code == 409
    assert revision.item.latest().state == State.SUBMITTED


def test_a_rejection_needs_a_reason_which_the_author_sees(author, reviewer):
    publish("qa", "warranty", **QA)
    revision = submitted("qa", "warranty", by=author, **QA)
    assert "Say why" in decide(reviewer, revision, "reject", reason=" ").context["reason_form"].errors["reason"][0]
    decide(reviewer, revision, "reject", reason="Cite the datasheet.")
    for page in ("item", "revision", "edit"):
        assert "Cite the datasheet." in as_user(author).get(address(page, revision)).text


def test_a_withdrawn_revision_leaves_review(author):
    revision = submitted("qa", "warranty", by=author, **QA)
    decide(author, revision, "withdraw")
    assert revision.item.latest().state == State.WITHDRAWN


def test_a_change_is_compared_with_what_is_published(reviewer):
    publish("qa", "warranty", **QA, groups=["sales"])
    revision = submitted("qa", "warranty", **QA | {"answer": "Nine years."})
    text = as_user(reviewer).get(address("revision", revision)).text
    assert "2 changes from revision 1" in text
    for marked in ("<del>Ten</del> years.", "<ins>Nine</ins> years.", "<del>sales</del>"):
        assert marked in text


def test_a_reviewer_learns_that_hidden_items_were_swapped_in_a_bundle(agent, reviewer):
    publish("qa", "old-secret", **QA, groups=["board"])
    draft("qa", "new-secret", **QA, groups=["board"])
    revision = submitted("agent", "desk", name="Desk", bundle={"qa": ["new-secret"]})
    text = as_user(reviewer).get(address("revision", revision)).text
    assert "(1 added, 1 removed)" in text
    assert "secret" not in text


def test_indexing_is_polled_until_it_ends(reviewer):
    revision = submitted("qa", "warranty", **QA)
    job = Job.objects.create(name="index", state="running", stage="Reading", percent=40, lease_until=timezone.now())
    Revision.objects.filter(pk=revision.pk).update(indexing=job, indexed=False)
    client = as_user(reviewer)
    assert address("progress", revision) in client.get(address("revision", revision)).text
    assert "Reading, 40%" in client.get(address("progress", revision)).text
    Job.objects.update(state="failed", error="The file has no text.")
    assert client.get(address("progress", revision)).headers["HX-Refresh"] == "true"
    assert "The file has no text." in client.get(address("item", revision)).text
    assert buttons(reviewer, revision) == {"reject"}


def test_a_reviewer_is_told_that_a_change_waits_for_its_first_day(reviewer):
    publish("qa", "warranty", **QA)
    revision = submitted("qa", "warranty", **QA, valid_from="2999-01-01")
    assert "askers get revision 1 until then" in as_user(reviewer).get(address("revision", revision)).text


def test_a_suspended_item_gives_its_cause(reviewer):
    step = publish("qa", "warranty", **QA)
    workflow = publish("workflow", "brief", questions=["Brief me"], steps=[{"kind": "qa", "key": "warranty"}])
    decide(reviewer, step, "retire", reason="Old.")
    page = as_user(reviewer).get(address("item", workflow))
    assert [each.label for each in page.context["statuses"]] == ["Suspended"]
    assert f"<strong>Suspended.</strong> {escape(workflow.publications.get().ending_note)}" in page.text
