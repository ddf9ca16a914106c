import pytest

from kb.errors import Forbidden
from kb.review import drafting, publishing
from kb.review.permissions import Action, allowed
from tests.content import draft, publish, submitted
from tests.review.console.pages import QA, address, as_user, decide


def teach(user, revision, **fields):
    return as_user(user).post(address("teach", revision), {"seen_hash": revision.content_hash} | fields, follow=True)


@pytest.mark.parametrize("role", ["author", "reviewer"])
def test_a_glossary_is_proposed_alone_and_approved_by_someone_else(agent, person, reviewer, role):
    teacher = person("teacher", roles=[role])
    assert address("teach", agent) in as_user(teacher).get(address("item", agent)).text
    page = teach(teacher, agent, glossary="Warranty: guarantee", mode="open", strictness="lenient")
    assert "1 change from revision 1" in page.text
    proposed = agent.item.open()
    assert proposed.content == agent.content | {"glossary": {"Warranty": ["guarantee"]}}
    assert allowed(proposed, teacher) - {Action.REJECT} == {Action.TEACH, Action.WITHDRAW}
    assert as_user(teacher).post(address("edit", proposed), {"name": "Mine"}).status_code == 403
    decide(reviewer, proposed, "approve")
    assert agent.item.live() == proposed


def test_whoever_amends_a_proposal_cannot_approve_it(agent, reviewer, person):
    item = publish("qa", "cover", **QA).item
    teach(reviewer, item.live(), not_questions="How long is the cable?")
    second = person("second", roles=["reviewer"])
    teach(second, item.open(), not_questions="How long is the cord?")
    assert item.open().content == QA | {"not_questions": ["How long is the cord?"]}
    assert not any(Action.APPROVE in allowed(item.open(), user) for user in (reviewer, second))


def test_a_proposal_outlasts_an_item_that_joins_the_agent(agent, author, reviewer):
    teach(reviewer, agent, glossary="a: b")
    decide(reviewer, submitted("qa", "cover", by=author, joins=["desk"], **QA), "approve")
    assert agent.item.open().content["glossary"] == {"a": ["b"]}
    assert Action.EDIT not in allowed(agent.item.open(), reviewer)


def test_teaching_needs_the_role_and_a_published_item_at_rest(agent, author, analyst, reviewer, asker):
    live, retired, busy = (publish("qa", key, **QA) for key in "abc")
    publishing.retire(retired, actor=reviewer, reason="Old.")
    pending = draft("qa", "c", by=author, **QA | {"answer": "Five years."})
    cases = [(analyst, agent.item.live()), (asker, live), (author, live), (reviewer, agent)]
    for user, revision in [*cases, (reviewer, retired), (reviewer, busy), (reviewer, pending)]:
        with pytest.raises(Forbidden):
            drafting.teach(revision, [], actor=user, seen_hash=revision.content_hash)
    late = teach(reviewer, busy, not_questions="What I typed")
    assert (late.status_code, "What I typed" in late.text) == (409, True)


@pytest.mark.parametrize(("typed", "message"), [("a: x\nb: x", "under both"), ("a", "Line 1"), ("", "the same as")])
def test_a_mistake_stands_beside_what_was_typed(agent, author, typed, message):
    form = teach(author, agent, glossary=typed).context["form"]
    assert message in form.errors["glossary"][0]
    assert (form["glossary"].value(), agent.item.open()) == (typed, None)
