import pytest
from django.urls import reverse

from kb.review import deleting, drafting, publishing
from kb.review.console import lists
from kb.review.models import Publication
from tests.content import draft, publish, submitted
from tests.documents.samples import stored
from tests.review.console.pages import QA, as_user, queries


def listed(user, name, **filters):
    return [each.item.key for each in as_user(user).get(reverse(f"console:{name}"), filters).context["page"]]


def test_each_status_finds_its_items(reviewer, operator, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    deleting.delete(draft("document", "deleted", **stored("Old.")), actor=reviewer, reason="Old.")
    draft("qa", "draft", **QA)
    submitted("qa", "submitted", **QA)
    publish("qa", "published", **QA)
    publish("qa", "scheduled", **QA, valid_from="2999-01-01")
    publish("qa", "expired", **QA, valid_until="2001-01-01")
    publishing.retire(publish("qa", "retired", **QA), actor=reviewer, reason="Old.")
    for ending in (Publication.Ending.SUSPENDED, Publication.Ending.RECALLED):
        ended = publish("qa", ending.value, **QA).publications.get()
        ended.ends_at, ended.ending = ended.starts_at, ending
        ended.save()
    rejected, withdrawn = submitted("qa", "rejected", **QA), draft("qa", "withdrawn", **QA)
    publishing.reject(rejected, actor=reviewer, seen_hash=rejected.content_hash, reason="No.")
    drafting.withdraw(withdrawn, actor=operator, seen_hash=withdrawn.content_hash)
    for status, label in lists.STATUS_CHOICES[1:]:
        ((revision, statuses),) = as_user(reviewer).get(reverse("console:items"), {"status": status}).context["rows"]
        assert (revision.item.key, [each.label for each in statuses]) == (status, [label])


def test_a_published_item_with_a_change_in_review_is_listed_once_as_both(author):
    publish("qa", "warranty", **QA)
    submitted("qa", "warranty", **QA | {"answer": "Nine years."})
    for filters in ({}, {"status": "published"}, {"status": "submitted"}):
        assert listed(author, "items", **filters) == ["warranty"]


@pytest.mark.parametrize(
    ("filters", "keys"),
    [
        ({"q": "WARRANTY years"}, ["warranty"]),
        ({"q": "Zürich"}, ["office"]),
        ({"q": "answer"}, []),
        ({"q": "%"}, []),
        ({"q": "\x00"}, []),
        ({"agent": "desk"}, ["warranty"]),
        ({"kind": "workflow"}, []),
        ({"status": "nonsense"}, []),
        ({"page": "nonsense"}, ["office", "warranty"]),
    ],
)
def test_items_are_searched_and_filtered(agent, author, filters, keys):
    publish("qa", "warranty", **QA)
    draft("qa", "office", questions=["Where are you?"], answer="In Zürich.")
    assert listed(author, "items", **filters) == keys


def test_the_queue_is_oldest_first_and_knows_the_viewers_own(author):
    submitted("qa", "first", by=author, **QA)
    submitted("qa", "second", **QA)
    draft("qa", "unsent", **QA)
    assert listed(author, "queue") == ["first", "second"]
    assert listed(author, "queue", by="me") == ["first"]
    assert listed(author, "queue", by="others") == ["second"]


def test_the_agents_list_gives_the_mode_in_force(agent, admin):
    draft("agent", "desk", name="Desk", mode="open")
    text = as_user(admin).get(reverse("console:agents")).text
    assert "Verified answers and cited documents" in text
    assert "general answers" not in text


def test_paging_keeps_the_filters(author):
    for number in range(lists.PAGE_SIZE + 1):
        draft("qa", f"item-{number}", **QA)
    assert "?status=draft&amp;page=2" in as_user(author).get(reverse("console:items"), {"status": "draft"}).text
    assert listed(author, "items", status="draft", page=2) == ["item-0"]


def test_an_empty_list_says_what_to_do(author):
    client = as_user(author)
    assert "Write the first" in client.get(reverse("console:items")).text
    assert "clear the filters" in client.get(reverse("console:items"), {"q": "x"}).text


def test_lists_take_no_more_queries_as_they_grow(admin, person):
    def grow(numbers):
        for n in numbers:
            publish("agent", f"agent-{n}", name=f"Agent {n}")
            publish("qa", f"item-{n}", **QA)
            submitted("qa", f"item-{n}", by=person(f"writer{n}", roles=["author"], groups=[f"group{n}"]), **QA)

    client = as_user(admin)
    names = ("console:queue", "console:items", "console:agents", "console:audit", "accounts:users")
    grow([0])
    few = [queries(client, reverse(name)) for name in names]
    grow([1, 2, 3])
    assert [queries(client, reverse(name)) for name in names] == few
