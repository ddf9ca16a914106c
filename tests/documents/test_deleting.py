import json

import pytest
from django.urls import reverse

from kb.audit.chain import verify
from kb.audit.models import Event, Happening
from kb.documents.models import Chunk, Posting, StoredText
from kb.errors import Forbidden
from kb.jobs import queue
from kb.planner.answering import answer
from kb.review import deleting, drafting, kinds
from kb.review.models import Publication
from tests.content import draft, publish
from tests.documents.samples import CARE, publish_document, stored
from tests.review.console.pages import address, as_user, decide

pytestmark = pytest.mark.usefixtures("agent")


@pytest.fixture
def delete(reviewer, django_capture_on_commit_callbacks, monkeypatch):
    monkeypatch.setattr(queue, "_send", lambda job_id: None)

    def press(revision):
        with django_capture_on_commit_callbacks(execute=True):
            return decide(reviewer, revision, "delete", reason="Sent by mistake")

    return press


def test_deleting_removes_every_revisions_files_and_rows(delete, settings, admin):
    first = publish_document("care", CARE)
    second = publish_document("care", CARE.replace("six", "nine"))
    twin = publish_document("twin", CARE)
    qa = publish("qa", "q", questions=["When?"], answer="Often.", evidence={"document": "care", "quote": "Descale"})
    third = draft(kinds.DOCUMENT, "care", **stored("Never use citric acid."))
    third = drafting.submit(third, actor=third.author, seen_hash=third.content_hash)
    assert "Deleted by reviewer" in delete(second).text
    queue.run(third.indexing_id)

    assert [file.name for file in (settings.MEDIA_ROOT / "documents").iterdir()] == [twin.content["file"]]
    for model in (Chunk, Posting, StoredText):
        assert set(model.objects.values_list("revision_id", flat=True)) == {twin.pk}
    assert qa.publications.get().ending == Publication.Ending.SUSPENDED
    assert first.item.open() is None and verify()
    client = as_user(admin)
    pages = [address(page, each) for page in ("item", "revision") for each in (first, second, third, qa)]
    for url in [*pages, reverse("console:items"), reverse("console:audit")]:
        response = client.get(url)
        assert response.status_code == 200 and "citric" not in response.text, url
    assert client.get(reverse("documents:staff-file", args=[first.pk])).status_code == 404
    assert [each.pk for each in client.get(reverse("console:items"), {"status": "deleted"}).context["page"]] == [
        second.pk
    ]


def test_a_deleted_version_stays_gone_when_the_document_comes_back(delete, asker):
    first = publish_document("care", CARE)
    delete(first)
    second = publish_document("care", CARE)
    for revision, status in ((first, 404), (second, 200)):
        assert as_user(asker).get(reverse("documents:citation", args=["desk", revision.pk])).status_code == status


def test_quotes_leave_stored_turns_and_traces(delete, scope):
    revision = publish_document("care", CARE)
    turns = [answer(scope(), question) for question in ("How often should I descale the kettle?", "Who won the cup?")]
    assert "citric" in json.dumps(turns[0].reply) and revision.pk in turns[0].revisions
    assert "citric" in json.dumps(turns[1].trace)
    delete(revision)
    for turn in turns:
        turn.refresh_from_db()
        assert turn.question and "citric" not in json.dumps([turn.reply, turn.trace, turn.memory])


def test_a_hold_prevents_deleting_until_it_is_released(delete, auditor, admin, reviewer):
    revision = publish_document("care", CARE)
    assert decide(reviewer, revision, "hold", reason="Mine").status_code == 403
    assert "Say why" in decide(auditor, revision, "hold", reason=" ").text
    assert "Court order" in decide(auditor, revision, "hold", reason="Court order").text
    assert delete(revision).status_code == 403
    assert revision.item.live() and revision.chunks.exists()
    decide(admin, revision, "release", reason="Case closed")
    delete(revision)
    assert not revision.chunks.exists()
    events = list(Event.objects.order_by("number"))[-4:]
    expected = [Happening.HOLD_PLACED, Happening.HOLD_RELEASED, Happening.RETIRED, Happening.DELETED]
    assert [event.happening for event in events] == expected
    assert "Court" not in str([event.details for event in events])


def test_deleting_needs_a_role_a_reason_and_sight_of_every_revision(author, reviewer):
    revision = publish_document("care", CARE)
    assert decide(author, revision, "delete", reason="Old").status_code == 403
    assert "Say why" in decide(reviewer, revision, "delete", reason="").text
    draft(kinds.DOCUMENT, "care", **stored(CARE), groups=["board"])
    with pytest.raises(Forbidden, match="a revision that you may not read"):
        deleting.delete(revision, actor=reviewer, reason="Old")
    with pytest.raises(Forbidden, match="never deleted"):
        deleting.delete(publish("qa", "q", questions=["When?"], answer="Often."), actor=reviewer, reason="Old")
    assert revision.item.live() == revision
