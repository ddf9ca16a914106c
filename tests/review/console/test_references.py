import pytest

from kb.errors import Invalid
from kb.review import publishing
from kb.review.permissions import Action, allowed
from tests.content import draft, publish, submitted
from tests.review.console.pages import QA, address, as_user
from tests.shop import publish_document

EVIDENCE = {"document": "takeover", "quote": "We buy Zenith"}
STEPS = [{"kind": "qa", "key": "takeover"}]


@pytest.fixture
def resting(agent):
    """Items that anyone may read, which rest on items for the board alone."""
    publish_document("takeover", "We buy Zenith in March.", groups=["board"])
    publish("qa", "takeover", groups=["board"], **QA)
    return publish("qa", "cover", evidence=EVIDENCE, **QA), publish("workflow", "tour", questions=["Go"], steps=STEPS)


def test_no_page_or_search_gives_away_a_key_or_a_quote(resting, author, person, operator):
    insider = as_user(person("insider", roles=["author"], groups=["board"]))
    assert all("takeover" in insider.get(address("item", revision)).text for revision in resting)
    publishing.retire(resting[1].dependencies.get().on.live(), actor=operator, reason="Done.")
    client = as_user(author)
    for revision in resting:
        for page in ("item", "revision", "edit"):
            response = client.get(address(page, revision))
            assert (response.status_code, "takeover" in response.text, "Zenith" in response.text) == (200, False, False)
    for word in ("takeover", "Zenith"):
        assert client.get("/console/items/", {"q": word}).context["rows"] == []


def test_a_right_guess_is_refused_like_a_wrong_one(resting, author):
    def refusal(kind, key, guess, **content):
        with pytest.raises(Invalid) as raised:
            draft(kind, key, by=author, **content)
        return str(raised.value).replace(guess, "")

    guesses = [("takeover", "in March"), ("takeover", "in April"), ("nothing", "in March")]
    for key in ("cover", "new"):
        assert len({refusal("qa", key, d, evidence={"document": d, "quote": q}, **QA) for d, q in guesses}) == 1
    steps = {key: [{"kind": "qa", "key": key}] for key in ("takeover", "nothing")}
    assert len({refusal("workflow", "new", key, questions=["Go"], steps=steps[key]) for key in steps}) == 1


def test_an_edit_keeps_what_its_writer_cannot_see(resting, author, reviewer):
    client = as_user(author)
    for revision in resting:
        form = client.get(address("edit", revision)).context["form"]
        fields = {field.name: field.value() for field in form if field.value()}
        client.post(
            address("edit", revision),
            fields | {"not_questions": "Stop", "seen_hash": revision.content_hash, "then": "submit"},
        )
        assert revision.item.open().content == revision.content | {"not_questions": ["Stop"]}
        assert Action.APPROVE in allowed(revision.item.open(), reviewer)


def test_nobody_approves_a_change_that_they_cannot_see(resting, reviewer):
    changed = submitted("qa", "cover", evidence=EVIDENCE | {"quote": "in March"}, **QA)
    assert Action.APPROVE not in allowed(changed, reviewer)
