import pytest
from django.db import connection
from django.urls import reverse

from kb.review import impacts, publishing
from kb.review.desk import deciding
from kb.review.desk.assigning import assignee_of
from kb.review.desk.models import Assignment, Comment
from kb.review.models import Revision
from tests.content import draft, submitted
from tests.documents.samples import CARE, stored
from tests.review.console.pages import QA, as_user, queries
from tests.review.desk.pages import HTMX, many, states, ticked


def causes(response):
    return [(each.revision, each.cause) for each in response.context["outcome"].failures]


def test_each_row_is_decided_alone(author, reviewer, stranger, monkeypatch):
    good, stale, taken, breaking, last = rows = many(5, author)
    (own,) = many(1, stranger, prefix="own")
    secret = submitted("qa", "secret", questions=["What is the floor price?"], answer="Low.", groups=["sales"])
    publishing.reject(taken, actor=reviewer, seen_hash=taken.content_hash, reason="No.")
    stale.content_hash = "0" * 64
    monkeypatch.setattr(impacts, "broken_cases", lambda revision: int(revision == breaking))
    response = ticked(stranger, "approve", [*rows, own, secret], override="Ignored.")
    assert states([good, last]) == ["approved"] * 2
    assert states([stale, breaking, own, secret]) == ["submitted"] * 4
    assert causes(response) == [
        (None, "It does not exist, or you may not read it."),
        (stale, "Someone changed this revision after you opened it. Look at it again."),
        (taken, "reviewer already rejected this."),
        (breaking, "Publishing this breaks a stored case. To approve it all the same, say why."),
        (own, "You wrote some of this revision, so someone else must approve it."),
    ]
    assert "2 approved." in response.text
    assert "floor price" not in response.text


def test_a_document_is_approved_before_the_answer_that_quotes_it(reviewer, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    draft("qa", "warranty", **QA)
    document = submitted("document", "care", **stored(CARE))
    answer = submitted("qa", "warranty", **QA, evidence={"document": "care", "quote": "three years"})
    assert ticked(reviewer, "approve", [answer, document], headers={}).status_code == 302
    assert states([answer, document]) == ["approved"] * 2


def test_rejecting_takes_a_reason_and_a_plain_form_keeps_it(author, reviewer):
    rows = many(2, author)
    assert "Say why" in ticked(reviewer, "reject", rows).text
    page = ticked(reviewer, "reject", [], headers={}, reason="Too vague.").text
    assert "Tick at least one row" in page
    assert "Too vague.</textarea>" in page
    assert "2 rejected." in ticked(reviewer, "reject", rows, reason="Too vague.").text
    assert set(Revision.objects.values_list("state", "rejection")) == {("rejected", "Too vague.")}


def test_assigning_leaves_out_what_the_assignee_cannot_approve(author, stranger):
    (open_to_all,) = many(1, author)
    secret = submitted("qa", "secret", **QA, groups=["sales"])
    response = ticked(author, "assign", [open_to_all, secret], assignee=stranger.pk)
    assert (assignee_of(open_to_all), assignee_of(secret)) == (stranger, None)
    assert [revision for revision, _ in causes(response)] == [secret]


def test_only_reviewers_decide(author, admin, auditor):
    rows = many(1, author)
    assert "Only a reviewer" in ticked(admin, "approve", rows).text
    assert [ticked(auditor, "approve", rows, page).status_code for page in ("queue", "items")] == [403, 403]
    assert states(rows) == ["submitted"]


@pytest.mark.parametrize(("chosen", "message"), [(["1:x"], "could not be read"), (["1:x"] * 51, "Up to 50")])
def test_bad_ticks_are_refused(reviewer, chosen, message):
    assert message in ticked(reviewer, "approve", [], chosen=chosen).text


def test_ticked_drafts_are_submitted_as_they_were_seen(author):
    first, changed, left = many(3, author, "draft")
    draft("qa", changed.item.key, **QA)
    response = ticked(author, "submit", [first, changed], "items")
    assert states([first, changed, left]) == ["submitted", "draft", "draft"]
    assert "Someone changed this revision" in response.text
    assert "already been submitted" in ticked(author, "submit", [first], "items").text


def test_all_of_ones_drafts_that_match_are_submitted_in_batches(agent, author, operator, monkeypatch):
    monkeypatch.setattr(deciding, "MOST", 2)
    broken, *sound = mine = many(3, author, "draft")
    others = many(1, operator, "draft", "theirs")
    Revision.objects.filter(state="draft").update(joins=["desk"])
    others += many(1, author, "draft", "elsewhere")
    Revision.objects.filter(pk=broken.pk).update(content=QA | {"evidence": {"document": "gone", "quote": "Ten"}})
    client, url = as_user(author), reverse("console:items") + "?agent=desk"
    assert "Submit all 3 of your drafts that match" in client.get(url).text
    first = client.post(url, {"action": "submit_all"}, headers=HTMX)
    assert "1 submitted for review. 1 to go." in first.text
    assert [revision for revision, _ in causes(first)] == [broken]
    rest = client.post(url, {"action": "submit_all", "after": sound[0].pk, "done": 1}, headers=HTMX)
    assert "2 submitted for review.</p>" in rest.text
    assert states([*mine, *others]) == ["draft", "submitted", "submitted", "draft", "draft"]


def test_lists_keep_their_query_count_at_ten_thousand_items(author, reviewer):
    def grow(count, prefix):
        rows = many(count, author, prefix=prefix)
        Assignment.objects.bulk_create(Assignment(revision=each, to=reviewer) for each in rows[:100])
        Comment.objects.bulk_create(Comment(revision=each, by=reviewer, text="Hm.") for each in rows[:100])

    queue, items = reverse("console:queue"), reverse("console:items")
    pages = [
        (reviewer, queue),
        (reviewer, f"{queue}?assigned=me&q=what"),
        (author, items),
        (author, f"{items}?page=400"),
    ]
    grow(1, "few")
    few = [queries(as_user(user), url) for user, url in pages]
    grow(9_999, "part")
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE review_item, review_revision, review_revision_contributors")
    assert [queries(as_user(user), url) for user, url in pages] == few
    assert "10,000 waiting" in as_user(reviewer).get(queue).text
