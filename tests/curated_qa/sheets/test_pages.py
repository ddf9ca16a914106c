from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from kb.curated_qa.sheets.importing import import_sheet
from kb.curated_qa.sheets.models import Upload
from kb.curated_qa.sheets.reading import read_sheet
from kb.jobs.queue import run
from kb.review import kinds
from kb.review.models import Revision, State
from tests.content import draft


@pytest.fixture
def upload(client, author, agent):
    client.force_login(author)

    def send(text):
        file = SimpleUploadedFile("faq.csv", text.encode())
        return client.post(reverse("sheets:import"), {"agent": "desk", "file": file}, follow=True)

    return send


def confirm(client, preview, then):
    address = reverse("sheets:confirm", args=[preview.context["upload"].pk])
    return client.post(address, {"seen": preview.context["seen"], "then": then}, follow=True)


def test_preview_sorts_rows_and_a_fault_stops_the_import(client, upload, author):
    for key in ("fee", "fine"):
        draft(kinds.QA, key, by=author, joins=["desk"], questions=[f"{key}?"], answer="Ten.", groups=["sales"])
    preview = upload("Q,A,Groups,Owner\nfee?,Ten.,sales,x\nfine?,Six.,,\n<b>New?,New.,,\n,Lost.,,")
    assert [step.outcome for step in preview.context["page"]] == ["faulty", "new", "changed", "unchanged"]
    for words in ("Row 5: It has no question.", "<ins>Six.</ins>", "&lt;b&gt;New?", "opens a restricted", "“Owner”"):
        assert words in preview.text
    found = client.get(preview.request["PATH_INFO"], {"q": "FEE", "outcome": "unchanged"})
    assert [step.known.key for step in found.context["page"]] == ["fee"]
    assert "Nothing was imported" in confirm(client, preview, "keep").text
    assert Revision.objects.of(kinds.QA).count() == 2


def test_confirming_drafts_once_and_the_worker_submits(client, upload):
    preview = upload("Q,A\nFee?,Ten.")
    assert not Revision.objects.of(kinds.QA).exists()
    assert "Waiting for the worker" in confirm(client, preview, "submit").text
    confirm(client, preview, "submit")
    assert bytes(Upload.objects.get().data) == b""
    run(Upload.objects.get().submitting_id)
    assert Revision.objects.of(kinds.QA).get().state == State.SUBMITTED
    assert "are in the review queue" in client.get(preview.request["PATH_INFO"]).text


def test_preview_that_is_out_of_date_imports_nothing(client, upload, author):
    preview = upload("Q,A\nFee?,Ten.")
    theirs = draft(kinds.QA, "fee", by=author, joins=["desk"], questions=["Fee?"], answer="Six.")
    assert "changed after this preview" in confirm(client, preview, "keep").text
    assert Revision.objects.of(kinds.QA).get().content_hash == theirs.content_hash


def test_unreadable_file_is_explained_beside_its_field(upload):
    assert "No header was found" in upload("Fee?,Ten.").context["form"].errors["file"][0]
    assert not Upload.objects.exists()


def test_upload_is_its_owners_alone_and_for_a_day(client, upload, person, author):
    preview = upload("Q,A\nFee?,Ten.")
    client.force_login(person("other", roles=["author"]))
    assert client.get(preview.request["PATH_INFO"]).status_code == confirm(client, preview, "keep").status_code == 404
    client.force_login(author)
    Upload.objects.update(created_at=F("created_at") - timedelta(days=2))
    assert client.get(preview.request["PATH_INFO"]).status_code == 404


def test_preview_keeps_its_query_count(client, upload, author):
    counts = []
    for size in (2, 60):
        text = "Q,A\n" + "".join(f"Question {n}?,Answer {n}.\n" for n in range(size))
        import_sheet(text.encode(), "faq.csv", agent="desk", actor=author)
        address = upload(text.replace("Answer", "Reply") + "New?,New.").request["PATH_INFO"]
        with CaptureQueriesContext(connection) as queries:
            assert client.get(address).context["drafts"] == size + 1
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_reviewer_downloads_an_export(client, reviewer, agent):
    draft(kinds.QA, "fee", joins=["desk"], questions=["Fee?"], answer="Ten.")
    client.force_login(reviewer)
    response = client.post(reverse("sheets:export"), {"agent": "desk", "drafts": "on"})
    assert response["Content-Disposition"].startswith('attachment; filename="desk-')
    assert [entry.answer for entry in read_sheet(response.content).entries] == ["Ten."]
