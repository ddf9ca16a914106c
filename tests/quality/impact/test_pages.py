import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from kb.jobs import queue
from kb.review.console.finding import revision_url
from kb.review.models import Impact
from tests.content import draft, submitted
from tests.quality.impact.conftest import HOURS, measured, qa
from tests.review.console.test_browser import sign_in, tab  # noqa: F401

# Four amounts tell the matcher that the amount is not the point.
FEES = [f"What is the fee for a transfer of {amount} dollars?" for amount in (100, 300, 700, 900)]
MISS = "What is the fee for a transfer of 200 dollars?"


def url(name, revision):
    return reverse(f"impact:{name}", args=[revision.item.kind, revision.item.key, revision.number])


def test_a_near_miss_is_taught_with_a_plain_form(shop, client, author):
    revision = submitted("qa", "fee", questions=FEES, answer="Two dollars.", joins=["desk"], by=author)
    client.force_login(author)
    assert client.post(url("run", revision)).url == url("preview", revision)
    assert "Waiting for the worker" in client.get(url("preview", revision)).text
    measured(revision)
    assert MISS in client.get(url("preview", revision)).text
    taught = {"question": MISS, "seen_hash": revision.content_hash}
    assert "changed this revision" in client.post(url("teach", revision), taught | {"seen_hash": "0"}, follow=True).text
    assert client.post(url("teach", revision), taught).status_code == 302
    newer = revision.item.open()
    assert (newer.number, newer.state, newer.joins) == (2, "submitted", ["desk"])
    assert newer.content["not_questions"] == [MISS]
    assert MISS not in [miss.question for miss in measured(newer).near_misses]
    assert client.post(url("teach", revision), taught).status_code == 403


def test_roles_and_groups_guard_every_route(shop, client, auditor, asker, person):
    revision = draft("qa", "hours", questions=[HOURS], answer="Ten to four.")
    secret = draft("qa", "margin", questions=["Margin?"], answer="Secret.", groups=["sales"])
    for user, target, reads, writes in [
        (asker, revision, 403, 403),
        (auditor, revision, 200, 403),
        (person("far", roles=["author", "reviewer"]), secret, 404, 404),
    ]:
        client.force_login(user)
        assert {client.get(url(name, target)).status_code for name in ("preview", "report")} == {reads}
        assert {client.post(url(name, target)).status_code for name in ("run", "try", "teach")} == {writes}


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ({}, "&lt;b&gt;Ten&lt;/b&gt;"),
        ({"user": "nobody"}, "No active user has this user name."),
        ({"question": "a\0b"}, "Null characters"),
        ({"agent": "other"}, "Select a valid choice"),
        ({"earlier": "a\n" * 6}, "up to 5 earlier"),
    ],
)
def test_the_box_works_as_a_plain_form(agent, client, author, typed, shown):
    revision = draft("qa", "hours", questions=[HOURS], answer="<b>Ten</b>")
    client.force_login(author)
    assert shown in client.post(url("try", revision), {"question": HOURS, "agent": "desk"} | typed).text


@pytest.mark.django_db(transaction=True)
def test_a_reviewer_sees_the_impact_and_tries_it_in_a_browser(shop, case, ask, reviewer, tab):  # noqa: F811
    ask(MISS)
    revision = submitted("qa", "fee", questions=[*FEES, HOURS], answer="Two dollars.", joins=["desk"])
    case(HOURS, qa("hours"))
    tab.goto(revision_url(revision))
    sign_in(tab, "reviewer")
    expect(tab.get_by_text("Waiting for the worker")).to_be_visible(timeout=60_000)
    queue.run(Impact.objects.get().job_id)
    expect(tab.get_by_text("It breaks 1 stored case.")).to_be_visible(timeout=60_000)
    tab.get_by_label("Question to try").fill(FEES[0])
    tab.keyboard.press("Enter")
    expect(tab.locator(".tried")).to_contain_text("Two dollars.", timeout=60_000)
    assert "asker" not in tab.locator("#impact").inner_text()
    for width in (1280, 390):
        tab.set_viewport_size({"width": width, "height": 900})
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
    results = Axe().run(tab)
    assert results.violations_count == 0, results.generate_report()
