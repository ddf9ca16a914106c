import pytest

from kb.accounts import actions
from kb.audit.models import Event, Happening
from kb.errors import Forbidden
from kb.planner.answering import rehearse
from kb.review import drafting, policy, publishing
from kb.review.models import Item
from tests.content import draft, publish, submitted
from tests.review.console.pages import QA, address, as_user, decide

QUESTION = QA["questions"][0]


def approve(revision, actor):
    return publishing.approve(revision, actor=actor, seen_hash=revision.content_hash)


def rule(**rules):
    publish("agent", "desk", **Item.objects.get(kind="agent", key="desk").live().content | rules)


@pytest.fixture
def solo(person):
    return person("solo", roles=["author", "reviewer", "admin"], groups=["sales"])


def test_single_person_mode_allows_own_approval_and_the_badge_and_log_say_so(scope, solo, reviewer):
    revision = submitted("qa", "warranty", by=solo, joins=["desk"], **QA)
    with pytest.raises(Forbidden, match="someone else"):
        approve(revision, solo)
    with pytest.raises(Forbidden, match="Only an admin"):
        policy.set_single_person(True, actor=reviewer)

    as_user(solo).post("/console/policy/", {"single_person": "on"})
    assert approve(revision, solo)

    assert rehearse(scope(), QUESTION).parts[0].self_approved
    assert Event.objects.filter(happening=Happening.SELF_APPROVED, subject_id=revision.pk).exists()
    assert "self-approved by solo" in as_user(reviewer).get(address("item", revision)).text


@pytest.mark.parametrize("rules", [{"review_here": True}, {"approvals": 2}])
def test_an_agent_can_rule_out_single_person_mode(agent, solo, rules):
    rule(**rules)
    policy.set_single_person(True, actor=solo)
    with pytest.raises(Forbidden, match="someone else"):
        approve(submitted("qa", "warranty", by=solo, joins=["desk"], **QA), solo)
    assert approve(submitted("qa", "elsewhere", by=solo, **QA), solo)


def test_an_agent_that_allows_no_shortcuts_refuses_imports_of_itself_and_of_what_it_rests_on(agent):
    publish("qa", "inner", agent="none", **QA)
    publish("workflow", "outer", questions=["Run it"], steps=[{"kind": "qa", "key": "inner"}])
    rule(review_here=True)
    with pytest.raises(Forbidden, match="--submit"):
        publish("qa", "inner", agent="none", **QA | {"answer": "Other."})
    with pytest.raises(Forbidden, match="--submit"):
        rule(review_here=False)


def test_two_approvers_are_two_people_of_the_named_groups(scope, author, reviewer, person):
    first, second = (person(name, roles=["reviewer"], groups=["legal"]) for name in ("first", "second"))
    rule(approvals=2, approver_groups=["legal"])
    revision = submitted("qa", "warranty", by=author, joins=["desk"], **QA)
    with pytest.raises(Forbidden, match="approver groups"):
        approve(revision, reviewer)

    assert "waiting for a second approver" in decide(first, revision, "approve").text
    assert not rehearse(scope(), QUESTION).parts
    with pytest.raises(Forbidden, match="You have approved"):
        approve(revision, first)

    assert approve(revision, second)
    assert rehearse(scope(), QUESTION).parts[0].approved_by == ["first", "second"]


def test_a_first_approval_lapses_with_an_edit_or_with_its_approver(agent, author, reviewer, person, operator):
    second, third = (person(name, roles=["reviewer"]) for name in ("second", "third"))
    rule(approvals=2)
    approve(submitted("qa", "warranty", by=author, joins=["desk"], **QA), reviewer)
    edited = draft("qa", "warranty", by=author, joins=["desk"], **QA | {"answer": "Other."})
    edited = drafting.submit(edited, actor=author, seen_hash=edited.content_hash)
    assert not approve(edited, second)
    actions.deactivate(second, actor=operator)
    assert not approve(edited, third)
    assert approve(edited, reviewer)
