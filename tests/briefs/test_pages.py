import io

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from docx import Document
from markdown_it import MarkdownIt

from kb.audit.chain import verify
from kb.audit.models import Event
from kb.briefs.models import Brief, Claim
from kb.quality.models import StoredCase
from kb.quality.store import cases_for
from kb.review import deleting
from kb.review.scope import scope_for
from tests.briefs.conftest import ACME, finished, grid, values
from tests.documents.samples import publish_document

TITLE = "<b>Meters</b> | [x](y)"


def url(name, *arguments):
    return reverse(f"briefs:{name}", args=arguments)


def decide(client, brief, found, action, seen=None, **typed):
    claim = brief.claims.get(found=found)
    data = {"claim": claim.pk, "seen": claim.decisions if seen is None else seen, "action": action}
    return client.post(url("review", brief.pk), data | typed, follow=True).text


def accept(client, brief):
    for claim in brief.claims.filter(state=Claim.State.PROPOSED):
        decide(client, brief, claim.found, "accept")
    seen = client.get(url("brief", brief.pk)).context["seen"]
    assert "is accepted" in client.post(url("accept", brief.pk), {"seen": seen}, follow=True).text


def test_a_brief_goes_from_request_to_export_and_outlives_its_documents(client, documents, analyst, reviewer, operator):
    client.force_login(analyst)
    asked = {"title": TITLE, "subjects": "Acme\r\nBravo", "facts": "Set-up fee\nTerm", "documents": list(documents)}
    assert "stands on two lines" in client.post(url("new", "desk"), asked | {"subjects": "Acme\nacme"}).text
    assert "Waiting for the worker" in client.post(url("new", "desk"), asked, follow=True).text
    brief = finished(Brief.objects.get())
    assert "Acme\nBravo" in client.get(url("again", "desk", brief.pk)).text
    assert values(brief) == {"Set-up fee": ["£500", "£700"], "Term": ["24 months", "three years"]}

    client.force_login(reviewer)
    page = client.get(url("review", brief.pk)).text
    assert "<mark>£500</mark>" in page and "<mark>Acme charges a set-up fee of £650</mark>, while Bravo" in page
    assert "Only an accepted brief" in client.get(url("export", brief.pk, "md"), follow=True).text
    assert "every claim first" in client.post(url("accept", brief.pk), {"seen": 0}, follow=True).text
    assert "“700” is not in the marked words" in decide(client, brief, "£500", "edit", value="£700")
    assert "“€500” is not in the marked words" in decide(client, brief, "£500", "edit", value="€500")
    assert "names another" in decide(client, brief, "£500", "edit", value="£500, like Bravo")
    decide(client, brief, "£500", "edit", value="£500, paid once")
    assert "since you looked" in decide(client, brief, "£500", "unsupported", seen=0, reason="No.")
    assert "since you looked" in client.post(url("accept", brief.pk), {"seen": 0}, follow=True).text
    unclear = {"claim": brief.claims.filter(state="unclear").first().pk, "seen": 0, "action": "accept"}
    assert "support no claim" in client.post(url("review", brief.pk), unclear).text
    accept(client, brief)
    assert "can no longer change" in decide(client, brief, "£700", "unsupported", reason="Too late.")

    publish_document("acme", ACME.replace("£500", "£550"), title="Acme quote")
    assert "is now at version 2" in client.get(url("brief", brief.pk)).text
    cards = {card.claim.found: card for card in client.get(url("review", brief.pk)).context["cards"]}
    assert "no longer has" in cards["£500"].change and "still has" in cards["24 months"].change
    assert "£500" in client.get(cards["£500"].address).text
    html = MarkdownIt().enable("table").render(client.get(url("export", brief.pk, "md")).text)
    word = Document(io.BytesIO(client.get(url("export", brief.pk, "docx")).content))
    cell = f"£500, paid once ({cards['£500'].claim.evidence_id}). See the conflicts."
    assert word.tables[0].cell(1, 1).text == cell and f"<td>{cell}</td>" in html and "(acme@1:" in cell
    assert word.paragraphs[0].text == TITLE and "<b>" not in html and "<a " not in html
    for text in (html, " ".join(each.text for each in word.paragraphs)):
        assert "is now at version 2" in text and "is lower than Bravo (£700)" in text and "from “£500”" in text

    deleting.delete(documents["bravo"], actor=operator, reason="Sent in error.")
    assert "has been deleted" in client.get(url("brief", brief.pk)).text
    assert "£700" not in client.get(url("export", brief.pk, "md")).text + str(list(Claim.objects.values()))
    assert client.get(url("review", brief.pk)).status_code == 200
    assert verify() == Event.objects.count()


def test_an_unsupported_claim_leaves_the_grid_and_becomes_a_case(client, brief, reviewer, person):
    client.force_login(reviewer)
    assert "Say why" in decide(client, brief, "£500", "unsupported", reason=" ")
    assert "Kept as a stored case" in decide(client, brief, "£500", "unsupported", reason="That is the pilot's fee.")
    case = StoredCase.objects.get().read()
    assert (case.question, case.expect) == ("What is the set-up fee of Acme?", [])
    assert values(brief)["Set-up fee"] == ["£650", "£700"] and not grid(brief).conflicts
    stranger = person("stranger", roles=["reviewer"])
    assert not cases_for(stranger, scope_for(stranger, "desk").agent).exists()

    decide(client, brief, "£650", "accept")
    (step,) = StoredCase.objects.get().read().expect
    assert (step.document, step.answers) == ("notes", ["£650"])
    decide(client, brief, "£500", "accept")
    assert not StoredCase.objects.exists()
    decide(client, brief, "£700", "unsupported", reason="It is optional.")
    assert [point.about for point in grid(brief).comparisons] == ["Term"]


def test_a_brief_shows_nothing_to_whoever_may_not_read_all_its_documents(client, brief, analyst, person):
    def hidden_from(user):
        client.force_login(user)
        pages = [url("brief", brief.pk), url("review", brief.pk), url("export", brief.pk, "md")]
        statuses = {client.get(each).status_code for each in [*pages, url("again", "desk", brief.pk)]}
        statuses |= {client.post(url(name, brief.pk)).status_code for name in ("review", "accept", "withdraw")}
        return statuses == {404} and "Meters" not in client.get(url("briefs")).text

    assert hidden_from(person("stranger", roles=["analyst", "reviewer"]))
    assert "Bravo price list" not in client.get(url("new", "desk")).text
    client.force_login(analyst)
    counts = []
    for _ in range(2):
        with CaptureQueriesContext(connection) as queries:
            assert "Meters" in client.get(url("briefs"), {"q": "bravo", "state": "open"}).text
        counts.append(len(queries))
        other = Brief.objects.create(agent=brief.agent, title="B", subjects=[["Bravo"]], facts=[["Term"]], by=analyst)
    assert counts[0] == counts[1]
    client.post(url("withdraw", other.pk))
    assert client.get(url("brief", other.pk)).status_code == 404
    publish_document("acme", ACME, title="Acme quote", sensitivity="confidential")
    assert hidden_from(analyst)
