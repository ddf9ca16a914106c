"""Owners, review intervals, warnings, and the list of what is due."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from kb.accounts.actions import deactivate
from kb.audit.models import Event
from kb.errors import Forbidden, Invalid
from kb.review.models import Item, Notice, Publication, Revision
from kb.review.upkeep import actions
from kb.review.upkeep.due import due
from kb.review.upkeep.models import Confirmation
from kb.review.upkeep.owners import able, owners
from kb.review.upkeep.reminding import remind
from tests.content import draft, publish
from tests.documents.conftest import own_files  # noqa: F401
from tests.documents.samples import publish_document
from tests.review.console.pages import QA, as_user, queries


def day(offset):
    return timezone.localdate() + timedelta(days=offset)


def warnings(*offsets):
    """What is told on each of these days, when the task runs twice."""
    told = []
    for offset in offsets:
        Notice.objects.all().delete()
        remind(day(offset)), remind(day(offset))
        told.append(", ".join(Notice.objects.values_list("headline", flat=True)))
    return told


def address(name, revision):
    return reverse(f"upkeep:{name}", args=[revision.item.kind, revision.item.key, revision.number])


def test_an_owner_who_cannot_act_is_passed_over(author, reviewer, operator, person):
    colleague = person("colleague", roles=["author"], groups=["sales"])
    stranger = person("stranger", roles=["author", "reviewer"])
    revision = publish("qa", "one", by=author, groups=["sales"], **QA)
    assert owners(revision) == [author]
    with pytest.raises(Invalid):
        actions.set_charge(revision, actor=author, owner=stranger, interval_days=None)
    with pytest.raises(Forbidden):
        actions.set_charge(revision, actor=stranger, owner=author, interval_days=None)
    actions.set_charge(revision, actor=author, owner=colleague, interval_days=None)
    assert Notice.objects.get().to == colleague
    revision = publish("qa", "one", by=author, groups=["sales"], **QA | {"answer": "Twelve years."})
    for leaving, left in (colleague, author), (author, reviewer):
        assert owners(revision) == [leaving]
        deactivate(leaving, actor=operator)
        assert owners(revision) == [left]


def test_possible_owners_are_exactly_those_who_may_read_it(operator, person):
    people = [
        person(f"p{len(groups)}{level}", roles=["author"], groups=groups, attributes={"clearance": [level]})
        for groups in ([], ["a"], ["a", "b"])
        for level in ("internal", "restricted")
    ]
    published = publish_document("terms", "Terms.", groups=["b"], sensitivity="confidential")
    opened = draft("document", "terms", **published.content | {"groups": ["a"], "sensitivity": "public"})
    for revision in published, opened, publish("qa", "one", groups=["a"], **QA):
        assert set(able(revision)) == {each for each in people if revision in Revision.objects.visible_to(each)}


def test_expiry_is_warned_of_once_before_and_once_after(author):
    publish("qa", "offer", by=author, valid_until=day(40), **QA)
    assert warnings(9, 10, 40, 41, 90) == ["", "Expires soon", "", "Expired", ""]
    publish("qa", "offer", by=author, valid_until=day(100), **QA)
    assert warnings(90) == ["Expires soon"]


def test_a_documents_own_review_date_is_warned_of_and_no_confirmation_moves_it(author):
    revision = publish_document("terms", "Terms.", by=author, review_by=day(35))
    actions.confirm(revision, actor=author, seen_hash=revision.content_hash)
    assert warnings(4, 5, 35, 36, 37) == ["", "Review due soon", "", "Review overdue", ""]


def test_confirming_starts_the_interval_again(author, auditor, person):
    colleague = person("colleague", roles=["author"])
    revision = publish("qa", "one", by=author, **QA)
    client, seen = as_user(author), {"seen_hash": revision.content_hash}
    assert "greater than or equal to 1" in client.post(address("charge", revision), {"interval_days": 0}).text
    assert as_user(auditor).post(address("charge", revision), {"interval_days": 9}).status_code == 403
    client.post(address("charge", revision), {"interval_days": 40})
    assert warnings(29, 30, 41, 42) == ["", "Review due soon", "Review overdue", ""]
    assert as_user(colleague).post(address("confirm", revision), seen).status_code == 403
    client.post(address("confirm", revision), {"seen_hash": "another"})
    client.post(address("confirm", revision), seen)
    assert Confirmation.objects.update(at=timezone.now() + timedelta(days=42)) == 1
    assert not due(author, day(51)) and due(author, day(52)).get().review_due == day(82)
    assert warnings(42, 72) == ["", "Review due soon"]
    assert [event.happening for event in Event.objects.order_by("number")][-2:] == ["upkeep_set", "confirmed"]


def test_the_list_filters_and_hides_what_is_restricted(agent, author, reviewer):
    def titles(**filters):
        return [each.title for each in as_user(author).get(reverse("upkeep:due"), filters).context["page"]]

    for key, offset, about in [
        ("soon", 30, {"by": author, "agent": None}),
        ("gone", -1, {}),
        ("far", 31, {}),
        ("secret", 1, {"groups": ["board"]}),
    ]:
        revision = publish("qa", key, questions=[key], answer="Yes.", valid_until=day(offset), **about)
    actions.set_charge(Item.objects.get(key="gone").live(), actor=author, owner=reviewer, interval_days=None)
    publish_document("terms", "Terms.", review_by=day(-9))
    assert titles() == ["notes.md", "gone", "soon"]
    assert titles(why="overdue") == titles(kind="document") == ["notes.md"]
    assert titles(why="expiring") == titles(q="SOO") == ["soon"]
    assert (titles(owner="me"), titles(agent="desk")) == (["notes.md", "soon"], ["notes.md", "gone"])
    assert as_user(author).get(address("charge", revision)).status_code == 404


def test_the_list_keeps_its_query_count(author):
    model = publish("qa", "one", by=author, valid_until=day(1), **QA)
    client, url = as_user(author), reverse("upkeep:due") + "?owner=me"
    few = queries(client, url)
    items = Item.objects.bulk_create(Item(kind="qa", key=f"k{n}") for n in range(300))
    same = {"number": 1, "state": "approved", "content": model.content, "author": author, "valid_until": day(1)}
    Publication.objects.bulk_create(
        Publication(item=each.item, revision=each, by=author, starts_at=model.decided_at)
        for each in Revision.objects.bulk_create(Revision(item=item, **same) for item in items)
    )
    assert queries(client, url) == few and client.get(url).context["page"].paginator.count == 301
