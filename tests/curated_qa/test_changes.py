"""An answer is suspended with its evidence, and its owner can draft it again."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from kb.curated_qa.content import QAContent
from kb.curated_qa.sources import source_of
from kb.documents.texts import layout_of
from kb.errors import Problem
from kb.review import deleting, drafting, publishing
from kb.review.notices import notices_for
from kb.review.upkeep.tasks import keep_up
from tests.content import publish
from tests.documents.conftest import own_files  # noqa: F401
from tests.documents.samples import publish_document
from tests.review.console.pages import as_user

TERMS = "# Terms\n\nThe warranty lasts 10 years. Delivery takes two days.\n"
LONGER = TERMS.replace("10", "110")


def resting(key, quote, **about):
    evidence = {"document": "terms", "quote": quote}
    return publish("qa", key, questions=[f"What of the {key}?"], answer=f"It is {quote}.", evidence=evidence, **about)


@pytest.fixture
def terms(agent):
    return publish_document("terms", TERMS)


@pytest.fixture
def warranty(terms, author):
    return resting("warranty", "10 years", by=author)


def address(revision):
    return reverse("upkeep:passages", args=[revision.item.key, revision.number])


def test_only_the_affected_item_is_suspended_and_its_owner_drafts_it_again(warranty, author, reviewer, operator):
    delivery = resting("delivery", "two days")
    publish_document("terms", TERMS.replace("10", "not 10"))
    assert (warranty.item.live(), delivery.item.live()) == (None, delivery)
    assert notices_for(author).get().path == address(warranty)
    publish_document("terms", LONGER)
    client = as_user(author)
    page = client.get(address(warranty))
    assert "<del>10</del>" in page.text and "<ins>110</ins>" in page.text and "The answer has 10, which" in page.text
    typed = page.context["form"].initial | {"answer": "It is 110 years."}
    refused = client.post(address(warranty), typed | {"quote": "forever"})
    assert "These words are not in the document." in refused.text and "It is 110 years." in refused.text
    assert as_user(reviewer).post(address(warranty), typed).status_code == 403
    client.post(address(warranty), typed)
    draft = warranty.item.open()
    assert draft.read(QAContent).evidence.quote == "The warranty lasts 110 years."
    assert client.post(address(warranty), typed).status_code == 403
    drafting.submit(draft, actor=author, seen_hash=draft.content_hash)
    publishing.publish_imported(draft, actor=operator)
    assert warranty.item.live().content["answer"] == "It is 110 years."


def test_the_link_follows_the_passage_and_not_the_same_words_elsewhere(warranty, scope):
    new = publish_document("terms", TERMS.replace("The war", "We have traded for 10 years. The war-\n"))
    assert warranty.item.live() == warranty
    assert f"start={layout_of(new).text.rindex('10 years')}&" in source_of(scope(), warranty.read(QAContent)).url


def test_a_superseding_document_suspends_it_and_is_offered_in_its_place(warranty, author):
    publish_document("new-terms", LONGER, supersedes="terms")
    assert warranty.item.live() is None
    page = as_user(author).get(address(warranty))
    assert "superseded" in page.text and page.context["form"].initial["document"] == "new-terms"
    with pytest.raises(Problem, match="superseded"):
        resting("delivery", "two days")


def test_a_document_supersedes_only_from_the_day_that_it_takes_effect(warranty, monkeypatch):
    later = timezone.now() + timedelta(days=5)
    publish_document("new-terms", LONGER, supersedes="terms", effective=later.date())
    keep_up()
    assert warranty.item.live() == warranty
    monkeypatch.setattr(timezone, "now", lambda: later)
    keep_up()
    assert warranty.item.live() is None


@pytest.mark.parametrize(("end", "shown"), [(publishing.retire, True), (deleting.delete, False)])
def test_a_retired_or_deleted_source_suspends_it(terms, warranty, author, reviewer, end, shown):
    end(terms, actor=reviewer, reason="Out of date.")
    page = as_user(author).get(address(warranty)).text
    assert warranty.item.live() is None and "no longer published" in page
    assert ("The warranty lasts" in page) == shown


def test_no_passage_is_shown_from_a_version_that_the_viewer_may_not_read(warranty, author, person):
    publish_document("terms", LONGER, title="Board paper", groups=["board"])
    page = as_user(author).get(address(warranty)).text
    assert not any(secret in page for secret in ("110 years", "Board paper", "The warranty lasts"))
    typed = {"answer": "Long.", "quote": "110 years", "document": "terms"}
    as_user(author).post(address(warranty), typed)
    assert warranty.item.open() is None
    assert (
        "<ins>110</ins>" in as_user(person("director", roles=["author"], groups=["board"])).get(address(warranty)).text
    )


def test_a_restricted_old_version_stays_hidden_when_the_new_one_is_open(agent, author):
    publish_document("terms", TERMS.replace("warranty", "secret warranty"), sensitivity="restricted")
    warranty = resting("warranty", "10 years")
    publish_document("terms", LONGER)
    page = as_user(author).get(address(warranty))
    assert "secret" not in page.text and "110 years" not in page.text and page.context["has_source"]
