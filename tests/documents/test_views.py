import io
import re
from html import unescape

import pytest
from django.urls import reverse
from PIL import Image, ImageChops

from kb.audit.models import Event, Happening
from kb.documents.evidence import locate
from kb.documents.links import citation_url
from kb.review import kinds, publishing
from tests.content import draft, submitted
from tests.documents.samples import CARE, manual, paragraph, pdf, publish_document, stored

pytestmark = pytest.mark.usefixtures("agent")


def cited(client, revision, quote):
    place = locate(revision, quote)
    return client.get(citation_url("desk", revision.pk, place.start, place.end)).text


def statuses(client, revision, agent="desk"):
    routes = ("documents:citation", "documents:file")
    return {client.get(reverse(route, args=[agent, revision.pk])).status_code for route in routes}


def test_citation_highlights_the_words_as_text(client, asker):
    revision = publish_document("a", "Type <b>this</b> & <script>that</script>.", "a.txt")
    client.force_login(asker)
    page = cited(client, revision, "<b>this</b>")
    assert "Type <mark>&lt;b&gt;this&lt;/b&gt;</mark> &amp; &lt;script&gt;" in page
    assert page.count('id="cited"') == 1


def test_citation_of_a_pdf_opens_the_file_at_its_page(client, asker):
    revision = publish_document("urn", manual(), "urn.pdf")
    client.force_login(asker)
    page = cited(client, revision, "KT-60 6 litres")
    assert "<mark>17 kg</mark>" in page and "<mark>11 kg" not in page
    assert f"{reverse('documents:file', args=['desk', revision.pk])}#page=2" in page


def test_earlier_version_says_so(client, asker):
    first = publish_document("care", CARE)
    second = publish_document("care", CARE.replace("six", "nine"))
    client.force_login(asker)
    assert "no longer the current version" in cited(client, first, "six weeks")
    assert "no longer the current version" not in cited(client, second, "nine weeks")


@pytest.mark.parametrize("query", ["", "start=x&end=-1", "start=9&end=2", "start=0&end=99999999999999999999"])
def test_bad_offsets_highlight_nothing(client, asker, query):
    revision = publish_document("care", CARE)
    client.force_login(asker)
    response = client.get(f"{reverse('documents:citation', args=['desk', revision.pk])}?{query}")
    assert response.status_code == 200 and "<mark>" not in response.text


def test_pages_and_files_follow_what_is_servable_now(client, outsider, reviewer):
    restricted = publish_document("care", CARE, groups=["sales"])
    opened = publish_document("care", CARE)
    in_review = submitted(kinds.DOCUMENT, "care", **stored("Not yet."))
    assert statuses(client, opened) == {302}
    client.force_login(outsider)
    assert statuses(client, opened) == {200}
    assert statuses(client, restricted) == statuses(client, in_review) == statuses(client, opened, "other") == {404}
    assert statuses(client, publish_document("unbundled", CARE, agent="none")) == {404}
    publish_document("care", CARE, groups=["sales"])
    assert statuses(client, opened) == {404}
    publishing.retire(retired := publish_document("retired", CARE), actor=reviewer, reason="Out of date")
    assert statuses(client, retired) == {404}


def test_only_staff_who_may_see_a_draft_get_its_file(client, reviewer, auditor, asker):
    revision = draft(kinds.DOCUMENT, "care", **stored(CARE, 'a"\n.md'), groups=["sales"])
    url = reverse("documents:staff-file", args=[revision.pk])
    for barred in (asker, auditor):
        client.force_login(barred)
        assert client.get(url).status_code == 404
    client.force_login(reviewer)
    response = client.get(url)
    assert response.getvalue() == CARE.encode()
    assert response["Content-Disposition"] == 'attachment; filename="a\\".md"'
    assert response["X-Content-Type-Options"] == "nosniff"


def test_the_page_image_marks_the_cited_words_and_not_their_twin(client, asker):
    twice = [paragraph("Rinse it well."), paragraph("Then dry it."), paragraph("Rinse it well.")]
    revision = publish_document("urn", pdf(*twice), "urn.pdf")
    client.force_login(asker)
    plain = Image.open(io.BytesIO(client.get(reverse("documents:page", args=["desk", revision.pk, 1])).content))
    boxes = []
    for found in re.finditer("Rinse it well|Then dry it", revision.stored_text.text):
        page = client.get(citation_url("desk", revision.pk, *found.span())).text
        picture = client.get(unescape(re.search(r'class="sheet" src="([^"]+)"', page)[1])).content
        boxes.append(ImageChops.difference(plain, Image.open(io.BytesIO(picture))).getbbox())
    first, middle, last = boxes
    assert first[1] < middle[1] < last[1] and first[3] - first[1] == pytest.approx(last[3] - last[1], abs=2)


@pytest.mark.parametrize(("review_by", "warned"), [("2020-06-01", True), ("2999-01-01", False), (None, False)])
def test_citation_shows_the_date_and_an_overdue_review(client, asker, review_by, warned):
    revision = publish_document("care", CARE, effective="2020-02-03", review_by=review_by)
    client.force_login(asker)
    page = cited(client, revision, "six weeks")
    assert "3 February 2020" in page and ("Review overdue" in page) == warned


@pytest.mark.parametrize("restriction", [{"groups": ["board"]}, {"sensitivity": "confidential"}])
@pytest.mark.parametrize("restricted_first", [True, False])
def test_an_old_version_is_denied_like_an_absent_one_and_audited(client, reviewer, restriction, restricted_first):
    old = publish_document("urn", manual(), "urn.pdf", **restriction if restricted_first else {})
    publish_document("urn", CARE, **{} if restricted_first else restriction)
    client.force_login(reviewer)

    def addresses(pk, number):
        routes = {"citation": ["desk", pk], "file": ["desk", pk], "page": ["desk", pk, 1]}
        routes |= {"staff-file": [pk], "staff-page": [pk, 1]}
        console = reverse("console:revision", args=["document", "urn", number])
        return [*(reverse(f"documents:{name}", args=given) for name, given in routes.items()), console]

    pages = [client.get(url) for url in (*addresses(old.pk, 1), *addresses(10**30, 9))]
    assert {page.status_code for page in pages} == {404}
    assert len({re.sub(r"[A-Za-z0-9]{64}", "", page.text) for page in pages}) == 1
    denied = Event.objects.filter(happening=Happening.DENIED).order_by("number")
    assert [(event.actor_id, event.subject_id, event.details) for event in denied] == [
        (reviewer.pk, str(old.pk), {"what": what}) for what in ("citation", "file", "page", "file", "page", "console")
    ]
