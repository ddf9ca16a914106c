import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect, sync_playwright

from kb.accounts.models import Role
from kb.records import keeping
from kb.records.urls import urlpatterns
from tests.records.conftest import asked
from tests.review.console.pages import as_user, queries
from tests.shop import publish_document

AUDITOR, OVERSEERS, ANYONE = {"auditor"}, {"auditor", "admin"}, {None, *Role.values}
# Each route's arguments, and the roles that it admits.
ROUTES = {
    "export-events": (["csv"], OVERSEERS),
    "event": (["answer", 1], OVERSEERS),
    "receipts": ([], AUDITOR),
    "export-receipts": (["csv"], AUDITOR),
    "receipt": (["turn"], AUDITOR),
    "history": ([], OVERSEERS),
    "export-history": (["csv"], OVERSEERS),
    "retention": ([], OVERSEERS),
    "holds": ([], OVERSEERS),
    "release": (["hold"], OVERSEERS),
    "mine": ([], ANYONE),
    "export-mine": (["csv"], ANYONE),
    "delete-mine": ([], ANYONE),
    "conversation": (["conversation"], ANYONE),
    "delete-conversation": (["conversation"], ANYONE),
}


def urls_for(turn, hold):
    ids = {"turn": turn.pk, "conversation": turn.conversation_id, "hold": hold.pk}
    return {name: reverse(f"records:{name}", args=[ids.get(a, a) for a in args]) for name, (args, _) in ROUTES.items()}


def test_each_route_admits_only_its_roles(agent, admin, person, client):
    assert {route.name for route in urlpatterns} == ROUTES.keys()
    hold = keeping.place_hold(actor=admin, reason="Inquiry")
    for role in ANYONE:
        user = person(f"visitor-{role}".lower(), roles=[role] if role else [])
        visitor, urls = as_user(user), urls_for(asked(user, "Why?"), hold)
        for name, url in urls.items():
            response = visitor.get(url)
            assert response.getvalue() and response.status_code == (200 if role in ROUTES[name][1] else 403), name
    assert all(client.get(url).url.startswith(reverse("accounts:sign-in")) for url in urls.values())


def test_lists_keep_their_query_count(agent, auditor, person):
    client, counts = as_user(auditor), []
    for size in (1, 3):
        for n in range(size):
            user, document = person(f"user-{size}-{n}"), publish_document(f"care-{size}-{n}", "Rinse.")
            asked(user, "Why?", quoting=document)
            urls = urls_for(asked(auditor, "Why?"), keeping.place_hold(actor=auditor, reason="Inquiry", user=user))
        counts.append([queries(client, urls[name]) for name in ("receipts", "history", "holds", "mine")])
    assert counts[0] == counts[1]


@pytest.mark.django_db(transaction=True)
def test_pages_pass_axe_and_filter_in_place(live_server, agent, person):
    user = person("both", roles=["auditor", "admin"])
    asked(user, "Who won the cup?")
    turn = asked(user, "How do I descale it?", quoting=publish_document("care", "Use citric acid."))
    urls = urls_for(turn, keeping.place_hold(actor=user, reason="Inquiry")) | {"log": reverse("console:audit")}
    cookies = [
        {"name": name, "value": each.value, "url": live_server.url} for name, each in as_user(user).cookies.items()
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        window = browser.new_context(base_url=live_server.url, viewport={"width": 390, "height": 800})
        window.add_cookies(cookies)
        tab = window.new_page()
        for name in ("log", "event", "receipt", "history", "retention", "holds", "mine", "conversation", "receipts"):
            tab.goto(urls[name])
            results = Axe().run(tab)
            assert results.violations_count == 0, results.generate_report()
            assert tab.evaluate("document.documentElement.scrollWidth") <= 390, name
        tab.get_by_label("Search").fill("citric")
        expect(tab.locator("#results tbody a")).to_have_text(["How do I descale it?"])
        with tab.expect_download() as download:
            tab.get_by_role("link", name="JSON Lines").click()
        assert len(download.value.path().read_text().splitlines()) == 1
