import pytest
from django.urls import reverse

from kb.documents.evidence import locate
from kb.documents.links import citation_url
from kb.review import kinds, publishing
from tests.content import draft, submitted
from tests.documents.samples import CARE, manual, publish_document, stored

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
