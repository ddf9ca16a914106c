"""What is kept between questions must be gone as soon as the database says something else."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from kb.errors import Forbidden
from kb.review import kinds
from kb.review.editions import current_edition, served, still_served
from kb.review.models import Publication
from kb.review.publishing import retire
from tests.content import draft, publish

pytestmark = pytest.mark.usefixtures("agent")


@pytest.fixture(autouse=True)
def without_phrasings(monkeypatch):
    monkeypatch.setattr("kb.matching.index.embed", lambda texts, task: [[1.0]] * len(texts))


def answer(key, **more):
    return publish(kinds.QA, key, questions=[f"What is {key}?"], answer="This.", **more)


def keys(scope):
    return {key for _, key in served(scope).values()}


def test_unchanged_content_costs_one_query(scope, django_assert_num_queries):
    answer("fee")
    now = scope()
    first = served(now)
    with django_assert_num_queries(1):
        assert served(now) is first


def test_a_scope_made_earlier_sees_each_change(scope, reviewer):
    old = answer("fee")
    earlier = scope()
    assert still_served(earlier, [old.pk]) == {old.pk}
    new = answer("fee", not_questions=["What is free?"])
    assert still_served(earlier, [old.pk, new.pk]) == {new.pk}
    retire(new, actor=reviewer, reason="Ended.")
    assert keys(earlier) == set()


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE review_publication SET ends_at = starts_at WHERE item_id = %s",
        "DELETE FROM review_publication WHERE item_id = %s",
        "UPDATE review_bundle SET items = array_remove(items, %s::bigint)",
        "UPDATE review_item SET key = 'other' WHERE id = %s",
    ],
)
def test_a_change_that_goes_around_the_actions_counts_and_so_does_its_rollback(scope, statement):
    item = answer("fee").item_id
    now = scope()
    assert keys(now) == {"fee"}
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement, [item])
        assert "fee" not in keys(now)
        transaction.set_rollback(True)
    assert keys(now) == {"fee"}


def test_groups_dates_and_drafts_are_kept_apart(scope, asker, outsider):
    answer("margin", groups=["sales"])
    answer("offer", valid_until="2030-01-31")
    last_hour = datetime(2030, 1, 31, 12, 30, tzinfo=UTC)  # in Sydney
    assert keys(scope(asker, last_hour)) == {"margin", "offer"}
    assert keys(scope(outsider, last_hour)) == {"offer"}
    assert keys(scope(asker, last_hour + timedelta(hours=1))) == {"margin"}
    unpublished = draft(kinds.QA, "new", questions=["What is new?"], answer="This.")
    assert "new" in keys(replace(scope(asker, last_hour), drafts=(unpublished.pk,)))
    asker.groups.clear()
    assert keys(scope(asker, last_hour)) == {"offer"}


def test_an_agent_shuts_out_whoever_loses_its_group_or_their_account(scope, asker, author):
    publish(kinds.AGENT, "desk", name="Desk", groups=["sales"])
    assert scope(asker).agent == scope(author).agent
    asker.groups.clear()
    author.is_active = False
    for user in (asker, author):
        with pytest.raises(Forbidden):
            scope(user)


def test_nothing_is_kept_while_a_publication_waits_for_its_end(scope):
    revision = answer("fee")
    Publication.objects.filter(revision=revision).update(ends_at=timezone.now() + timedelta(days=1))
    answer("later")
    assert current_edition() is None
    assert served(now := scope()) is not served(now)
