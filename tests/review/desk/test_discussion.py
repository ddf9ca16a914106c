import pytest
from django.urls import reverse

from kb.audit.models import Event
from kb.errors import Forbidden, Invalid
from kb.review import deleting
from kb.review.desk.assigning import assign, assignee_of
from kb.review.desk.comments import comment, thread
from kb.review.desk.models import Comment
from kb.review.models import Notice
from tests.content import draft, publish, submitted
from tests.documents.samples import stored
from tests.review.console.pages import QA, address, as_user
from tests.review.desk.pages import card, many, send


def told(headline):
    return sorted(Notice.objects.filter(headline=headline).values_list("to__username", flat=True))


def test_a_comment_is_text_on_both_pages_and_tells_those_involved(author, reviewer, second):
    (revision,) = many(1, author)
    response = send(reviewer, "comment", revision, headers={}, text="<b>Which</b> part?")
    assert response.url == address("revision", revision) + "#discussion"
    for page in (card(second, revision), as_user(author).get(address("revision", revision))):
        assert "&lt;b&gt;Which&lt;/b&gt; part?" in page.text
    assert told("New comment") == ["author"]
    send(author, "comment", revision, text="The first.")
    assert told("New comment") == ["author", "reviewer"]
    assert "part" not in str(list(Event.objects.filter(happening="commented").values_list("details")))


@pytest.mark.parametrize(("text", "message"), [(" ", "Write a comment first"), ("x" * 2001, "at most 2000")])
def test_a_refused_comment_is_kept_in_its_field(author, text, message):
    (revision,) = many(1, author)
    page = send(author, "comment", revision, text=text).text
    assert message in page
    assert f"{text}</textarea>" in page
    assert not Comment.objects.exists()


def test_those_who_only_read_cannot_comment_or_assign(author, auditor, analyst, reviewer):
    (revision,) = many(1, author)
    for user in (auditor, analyst):
        assert "add-comment" not in card(user, revision).text
        with pytest.raises(Forbidden):
            comment(revision, actor=user, text="Hm.")
        with pytest.raises(Forbidden):
            assign(revision, actor=user, seen_hash=revision.content_hash, to=reviewer, seen_assignee=None)


def test_comments_follow_an_edit_but_not_past_a_restriction_or_an_approval(reviewer, stranger):
    comment(publish("qa", "warranty", **QA), actor=reviewer, text="Settled.")
    comment(submitted("qa", "warranty", **QA, groups=["sales"]), actor=reviewer, text="For sales.")
    last = draft("qa", "warranty", **QA)
    comment(last, actor=reviewer, text="Open.")
    assert [each.text for each in thread(last, reviewer)] == ["For sales.", "Open."]
    assert [each.text for each in thread(last, stranger)] == ["Open."]


def test_deleting_an_item_erases_its_comments(reviewer, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    revision = draft("document", "old", **stored("Old."))
    comment(revision, actor=reviewer, text="It has a card number.")
    deleting.delete(revision, actor=reviewer, reason="Personal data.")
    assert not Comment.objects.exists()
    with pytest.raises(Forbidden):
        comment(revision, actor=reviewer, text="Late.")


def test_an_assignee_is_told_once_and_finds_it_by_the_filter(author, reviewer, second):
    mine, other = many(2, author)
    for _ in range(2):
        assert "Assigned to <strong>reviewer" in send(author, "assign", mine, assignee=reviewer.pk).text
    assert told("Assigned to you") == ["reviewer"]

    def listed(user, assigned):
        return list(as_user(user).get(reverse("console:queue"), {"assigned": assigned}).context["page"])

    assert (listed(reviewer, "me"), listed(second, "me"), listed(second, "nobody")) == ([mine], [], [other])
    send(reviewer, "assign", mine, assignee="", seen_assignee=reviewer.pk)
    assert assignee_of(mine) is None
    assert [event.details for event in Event.objects.filter(happening="assigned").order_by("number")] == [
        {"to": reviewer.pk},
        {"to": None},
    ]


def test_only_someone_who_may_approve_can_be_assigned(person, reviewer, stranger, admin):
    publish("agent", "desk", name="Desk", approver_groups=["legal"])
    writer = person("writer", roles=["author", "reviewer"], groups=["sales", "legal"])
    lawyer = person("lawyer", roles=["reviewer"], groups=["sales", "legal"])
    shut_out = person("shut-out", roles=["reviewer"], groups=["legal"])
    revision = submitted("qa", "warranty", by=writer, **QA, groups=["sales"], joins=["desk"])
    assert list(card(writer, revision).context["assignment_form"].fields["assignee"].queryset) == [lawyer]
    for user in (writer, reviewer, stranger, shut_out, admin):
        with pytest.raises(Invalid, match="cannot approve this"):
            assign(revision, actor=writer, seen_hash=revision.content_hash, to=user, seen_assignee=None)
    assert told("Assigned to you") == []


def test_an_assignment_that_was_not_seen_is_not_overwritten(author, reviewer, second):
    (revision,) = many(1, author)
    send(reviewer, "assign", revision, assignee=reviewer.pk)
    assert "Someone assigned this to reviewer" in send(second, "assign", revision, assignee=second.pk).text
    assert assignee_of(revision) == reviewer
    send(second, "assign", revision, assignee=second.pk, seen_assignee=reviewer.pk)
    assert assignee_of(revision) == second
