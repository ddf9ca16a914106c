import json

import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from kb.curated_qa.proposing import runs
from kb.errors import Forbidden
from kb.jobs import queue
from kb.review import drafting, kinds, publishing
from kb.review.models import Revision, State
from tests.chat_server import provider, said  # noqa: F401
from tests.content import draft, publish
from tests.documents.samples import publish_document, stored

TEXT = """# Kettle FAQ

## How long is the warranty?

It lasts 24 months.

## Sizes

| Model | Volume | Weight |
|---|---|---|
| KT-1 | 1.5 l | 900 g |
| KT-2 | 2 l | 1,100 g |
"""
PAGE = reverse("proposing:drafts", args=["kettle"])


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def document(agent):
    return publish_document("kettle", TEXT, groups=["sales"])


def finished(document, author, **options):
    run = runs.start(document, actor=author, **options)
    queue.run(run.job_id)
    run.refresh_from_db()
    return run


def test_an_author_drafts_from_the_documents_page_and_submits_the_drafts(client, document, author):
    client.force_login(author)
    assert PAGE in client.get(reverse("console:item", args=["document", "kettle"])).text
    assert "checked" in client.get(f"{PAGE}?offer", headers={"HX-Request": "true"}).text
    assert "<progress" in client.post(PAGE, {"joins": ["desk"]}, follow=True).text
    run = runs.latest_run(document, author)
    assert runs.start(document, actor=author) == run
    queue.run(run.job_id)
    assert "5 new drafts, made by rule" in client.get(PAGE).text
    drafts = list(run.drafts.order_by("pk"))
    assert {(each.state, *each.groups, *each.joins) for each in drafts} == {(State.DRAFT, "sales", "desk")}
    assert drafts[0].content["questions"] == ["Kettle: How long is the warranty?"]
    assert drafts[4].content["evidence"] == {"document": "kettle", "quote": "| KT-2 | 2 l | 1,100 g |"}
    seen = [f"{drafts[0].pk}:{drafts[0].content_hash}", f"{drafts[1].pk}:stale"]
    page = client.post(reverse("proposing:submit", args=["kettle"]), {"draft": seen}, follow=True).text
    assert "Submitted 1 draft " in page
    assert "Someone changed this revision" in page


def test_a_second_run_drafts_only_what_is_new_even_after_a_withdrawal(document, author):
    first = finished(document, author)
    unwanted = first.drafts.first()
    drafting.withdraw(unwanted, actor=author, seen_hash=unwanted.content_hash)
    runs.propose(first.pk, queue.no_progress)
    again = finished(publish_document("kettle", TEXT + "| KT-3 | 3 l | 2 kg |\n", groups=["sales"]), author)
    assert (again.drafts.count(), again.duplicates) == (2, 5)
    assert Revision.objects.of(kinds.QA).count() == 7


def test_a_run_stops_at_its_limit_between_rows_and_the_next_goes_on(document, author, monkeypatch):
    monkeypatch.setattr(runs, "MOST_DRAFTS", 2)
    first, second = finished(document, author), finished(document, author)
    assert (first.drafts.count(), first.left, second.drafts.count(), second.left) == (3, 2, 2, 0)


def test_the_models_pairs_are_kept_only_if_they_quote_their_passage(client, document, author, provider):  # noqa: F811
    def pair(passage, quote, question, answer="It lasts 36 months."):
        return {"passage": passage, "quote": quote, "answer": answer, "questions": [question]}

    written = [
        pair(1, "It lasts  24 months.", "How long is the kettle's warranty?"),
        pair(1, "It lasts 36 months.", "Invented?"),
        pair(1, "4 months", "Half a number?"),
        pair(2, "It lasts 24 months.", "Another passage?"),
        pair(9, "It lasts 24 months.", "No such passage?"),
        pair(1, "It lasts 24 months.", "Not text?", "\x00"),
    ]
    provider.replies += [said({"pairs": written}), said({"pairs": [pair(1, "It lasts 24 months.", "Reworded?")]})]
    run = finished(document, author)
    assert (run.chat_model, run.prompt, run.dropped) == ("test-model", "pairs.v1", 5)
    assert run.drafts.get().content["evidence"]["quote"] == "It lasts 24 months."
    assert json.loads(provider.received[0]["body"]["messages"][1]["content"])["title"] == "Kettle FAQ"
    client.force_login(author)
    assert "<mark>36</mark>" in client.get(PAGE).text
    assert not finished(document, author).drafts.exists()


def test_when_the_model_fails_the_rules_draft_and_the_page_says_so(client, document, author, provider):  # noqa: F811
    provider.replies.append((500, "{}"))
    assert finished(document, author).drafts.count() == 5
    client.force_login(author)
    assert "error 500. The rules were used instead." in client.get(PAGE).text


@pytest.mark.parametrize("sensitivity", ["confidential", "restricted"])
def test_a_document_that_needs_clearance_gives_no_drafts_and_reaches_no_model(document, person, provider, sensitivity):  # noqa: F811
    cleared = person("cleared", roles=["author"], groups=["sales"], attributes={"clearance": ["restricted"]})
    run = runs.start(document, actor=cleared)
    secret = publish_document("kettle", TEXT, groups=["sales"], sensitivity=sensitivity)
    queue.run(run.job_id)
    with pytest.raises(Forbidden, match=f"This document is {sensitivity}"):
        runs.start(secret, actor=cleared)
    assert provider.received == []
    assert not Revision.objects.of(kinds.QA).exists()


def test_only_an_author_who_may_read_a_settled_document_drafts_from_it(client, document, author, reviewer, person):
    for user, status in [(reviewer, 403), (person("other", roles=["author"]), 404)]:
        client.force_login(user)
        assert (client.get(PAGE).status_code, client.post(PAGE).status_code) == (status, status)
    newer = publish_document("newer", "# New", supersedes="kettle")
    assert "supersedes" in runs.obstacle(document, author)
    publishing.retire(newer, actor=reviewer, reason="Wrong.")
    assert "published revision" in runs.obstacle(newer, author)
    draft(kinds.DOCUMENT, "kettle", **stored("# Other"))
    assert "being worked on" in runs.obstacle(document, author)


def test_the_flag_follows_edits_and_is_kept_from_those_who_may_not_read_the_passage(document, author, person):
    def flag(revision, user):
        return render_to_string("proposing/_numbers.html", {"revision": revision, "user": user}).strip()

    fields = {"questions": ["Warranty?"], "evidence": {"document": "kettle", "quote": "It lasts 24 months."}}
    assert flag(publish(kinds.QA, "warranty", answer="24 months.", **fields), author) == ""
    edited = draft(kinds.QA, "warranty", answer="48 months.", **fields)
    assert "<mark>48</mark>" in flag(edited, author)
    assert flag(edited, person("other", roles=["reviewer"])) == flag(document, author) == ""
