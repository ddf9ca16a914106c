"""Uploading many files, reviewing their pages, and approving them together."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from kb.jobs import queue
from kb.jobs.models import Job
from kb.review import kinds
from kb.review.models import Approval, Item, Revision, State
from tests.content import draft, submitted
from tests.documents.samples import CARE, manual, publish_document, stored
from tests.review.console.pages import address, as_user

pytestmark = pytest.mark.usefixtures("agent")
APPROVE = "documents:approve"


def upload(client, *files, **shared):
    sent = [SimpleUploadedFile(name, data) for name, data in files]
    return client.post(reverse("documents:upload"), {"chosen": sent, "sensitivity": "internal"} | shared, follow=True)


def waiting(key, text=CARE, **content):
    return submitted(kinds.DOCUMENT, key, **stored(text, f"{key}.md"), **content)


def tick(revision):
    return f"{revision.pk}:{revision.content_hash}"


def test_a_bad_file_fails_alone_and_the_rest_are_followed_to_review(author, settings):
    client = as_user(author)
    bad = [("a.pdf", b"No PDF"), ("b.txt", b""), ("c.exe", b"MZ"), ("CARE.md", b"Again.")]
    page = upload(client, ("care.md", CARE.encode()), *bad, groups=["sales"], authority="informal", joins=["desk"])
    for cause in ("damaged", "is empty", ".exe", "the same name", "0 of 5 done, 1 being read, 4 failed", "every 2s"):
        assert cause in page.text
    revision = Revision.objects.of(kinds.DOCUMENT).get()
    assert (revision.groups, revision.joins, revision.content["authority"]) == (["sales"], ["desk"], "informal")
    assert [file.name for file in (settings.MEDIA_ROOT / "documents").iterdir()] == [revision.content["file"]]
    queue.run(revision.indexing_id)
    polled = client.get(page.request["PATH_INFO"], headers={"HX-Request": "true"}).text
    assert "In review" in polled and "every 2s" not in polled and "<html" not in polled


def test_a_file_that_fails_on_the_worker_says_why_and_can_be_sent_again(author):
    client = as_user(author)
    page = upload(client, ("blank.md", b"<!-- nothing -->"))
    queue.run(Job.objects.get().pk)
    assert "The file has no text." in client.get(page.request["PATH_INFO"]).text
    assert "Revision 2 of blank.md" in upload(client, ("blank.md", b"Something.")).text


def test_a_known_name_becomes_a_revision_that_is_no_less_restricted(author):
    first = publish_document("care", CARE, "Care.md", title="Care", groups=["sales"], authority="reference")
    client = as_user(author)
    assert "Unchanged" in upload(client, ("Care.md", CARE.encode()), joins=["desk"]).text
    upload(client, ("care.md", b"Never descale."), sensitivity="public")
    second = first.item.open()
    assert (second.number, second.title, second.groups, second.sensitivity) == (2, "Care", ["sales"], first.sensitivity)
    assert second.content["authority"] == "reference"


def test_an_upload_leaves_hidden_documents_and_other_peoples_drafts_alone(author):
    hidden = publish_document("plan", CARE, "plan.md", groups=["board"])
    theirs = draft(kinds.DOCUMENT, "notes", **stored("Half done."))
    page = upload(as_user(author), ("plan.md", b"Mine."), ("notes.md", b"Mine too."))
    assert "New document" in page.text and "is working on a change" in page.text
    assert hidden.item.open() is None and theirs.item.open().content == theirs.content


def test_only_authors_upload_and_only_reviewers_approve(author, reviewer):
    assert upload(as_user(reviewer), ("a.md", b"A.")).status_code == 403
    assert as_user(author).post(reverse(APPROVE), {"approve": tick(waiting("a"))}).status_code == 403
    assert "Choose at least one file" in upload(as_user(author)).text


def test_the_reviewer_sees_pages_or_text_beside_flagged_passages(reviewer):
    client = as_user(reviewer)
    urn = submitted(kinds.DOCUMENT, "urn", **stored(manual(), "urn.pdf"))
    page = client.get(address("revision", urn)).text
    second = reverse("documents:staff-page", args=[urn.pk, 2])
    assert page.rindex("level bench") < page.index(second) < page.rindex("17 kg")
    assert client.get(second).content.startswith(b"\x89PNG")
    for number in (0, 3):
        assert client.get(reverse("documents:staff-page", args=[urn.pk, number])).status_code == 404
    notes = waiting("notes", "# Care\n\nRinse it.\n\n# Help\n\nMail mei@example.com.")
    panel = client.get(address("revision", notes), {"flagged": ""}).context["panel"]
    assert "Email address" in panel and "# Help" in panel and "Rinse" not in panel


def test_flagged_and_widened_documents_start_unticked(reviewer):
    publish_document("wider", CARE, groups=["sales"])
    clean, flagged, wider = waiting("clean"), waiting("card", "Pay with 4111 1111 1111 1111."), waiting("wider")
    waiting("hidden", groups=["board"])
    page = as_user(reviewer).get(reverse(APPROVE)).text
    boxes = dict(re.findall(r'name="approve" value="([^"]+)"[^>]*?( checked)?>', page))
    assert boxes == {tick(clean): " checked", tick(flagged): "", tick(wider): ""}
    assert "Card number" in page and "Opens it to more people" in page


def test_one_that_cannot_be_approved_does_not_stop_the_rest(person):
    both = person("both", roles=["author", "reviewer"])
    own, stale, hidden = waiting("own", by=both), waiting("stale"), waiting("secret", groups=["board"])
    good = [waiting(key, joins=["desk"]) for key in ("a", "b")]
    ticks = [tick(own), f"{stale.pk}:{'0' * 64}", tick(hidden), "nonsense", *map(tick, good)]
    page = as_user(both).post(reverse(APPROVE), {"approve": ticks}, follow=True).text
    for said in ("own.md. You wrote some", "stale.md. Someone changed", "may not read", "published 2 documents"):
        assert said in page
    assert "secret" not in page
    assert set(Revision.objects.of(kinds.DOCUMENT).filter(state=State.APPROVED)) == set(good)
    assert Approval.objects.filter(revision__in=good, by=both).count() == 2
    assert Item.objects.get(key="desk").live().content["bundle"] == {"document": ["a", "b"]}


def test_a_superseded_document_is_named_only_to_those_who_may_read_it(person):
    publish_document("merger", CARE, groups=["board"])
    newer = waiting("newer", supersedes="merger")
    client = as_user(person("staff", roles=["author", "reviewer"]))
    for url in [reverse(APPROVE), *(address(page, newer) for page in ("item", "revision", "edit"))]:
        assert "merger" not in client.get(url).text, url
    assert not client.get(reverse("console:items"), {"q": "merger"}).context["page"]
    assert "merger" in as_user(person("director", roles=["auditor"], groups=["board"])).get(address("item", newer)).text
