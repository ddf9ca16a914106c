"""Two people act on one revision at the same moment, each over a database connection of their own."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse

from kb.audit.chain import verify
from kb.review.models import Revision
from tests.review.console.pages import address, as_user
from tests.review.desk.pages import HTMX, many

STATE_AFTER = {"approve": "approved", "reject": "rejected", "edit": "withdrawn"}


def request(user, action, revision):
    """Something to call, which gives the page that refused it, or None."""
    client, typed = as_user(user), f"Typed by {user}."
    if action == "edit":
        url, headers = address("edit", revision), {}
        data = {"questions": "What is it?", "answer": typed, "audience": "internal"}
    else:
        url, headers = reverse("desk:decide", args=[revision.pk]), HTMX
        data = {"action": action, "reason": typed}

    def send():
        response = client.post(url, data | {"seen_hash": revision.content_hash}, headers=headers)
        return None if response.status_code in (204, 302) else response.text

    return send


def together(*calls):
    start = Barrier(len(calls))

    def run(call):
        start.wait()
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


@pytest.mark.django_db(transaction=True)
def test_of_two_at_once_one_wins_and_the_other_keeps_their_words(author, reviewer, second):
    pairs = [("approve", "approve"), ("approve", "reject"), ("reject", "reject"), ("edit", "approve"), ("edit", "edit")]
    people = (reviewer, second)
    for actions, revision in zip(pairs, many(len(pairs), author), strict=True):
        pages = together(*(request(user, action, revision) for user, action in zip(people, actions, strict=True)))
        assert pages.count(None) == 1, actions
        won = pages.index(None)
        revision.refresh_from_db()
        assert (revision.state, revision.decided_by) == (STATE_AFTER[actions[won]], people[won])
        assert revision.approvals.count() == revision.publications.count() == (actions[won] == "approve")
        assert revision.item.revisions.count() == 1 + (actions[won] == "edit")
        if actions[1 - won] != "edit":
            assert f"Typed by {people[1 - won]}.</textarea>" in pages[1 - won]
    assert verify()


@pytest.mark.parametrize(
    ("first", "then", "message"),
    [
        ("approve", "reject", "reviewer already approved this."),
        ("reject", "approve", "reviewer already rejected this."),
        ("edit", "approve", "reviewer already replaced this with revision 2."),
        ("edit", "reject", "reviewer already replaced this with revision 2."),
    ],
)
def test_whoever_decides_second_is_told_what_happened(author, reviewer, second, first, then, message):
    (revision,) = many(1, author)
    assert request(reviewer, first, revision)() is None
    page = request(second, then, revision)()
    assert f"Your decision was not recorded. {message}" in page
    assert "Typed by second.</textarea>" in page
    assert Revision.objects.get(pk=revision.pk).state == STATE_AFTER[first]


@pytest.mark.parametrize(("state", "message"), [("draft", "Someone changed this"), ("submitted", "A newer revision")])
def test_a_writer_who_edits_second_keeps_their_words(author, person, state, message):
    (revision,) = many(1, author, state)
    assert request(author, "edit", revision)() is None
    page = request(person("other", roles=["author"]), "edit", revision)()
    assert message in page
    assert "Typed by other.</textarea>" in page
    assert revision.item.latest().content["answer"] == "Typed by author."


@pytest.mark.parametrize("first", ["approve", "reject", "edit"])
def test_a_reviewer_who_edits_second_keeps_their_words(author, reviewer, second, first):
    (revision,) = many(1, author)
    assert request(reviewer, first, revision)() is None
    assert "Typed by second.</textarea>" in request(second, "edit", revision)()
