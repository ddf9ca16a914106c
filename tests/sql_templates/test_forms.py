"""The two forms, in the console, in a real browser."""

import shutil

import pytest
from django.db import connections
from django.urls import reverse
from playwright.sync_api import expect, sync_playwright

from kb.review import kinds
from kb.review.models import Revision
from kb.sql_templates import typed_text
from tests.content import draft
from tests.sql_templates.databases import url_of
from tests.sql_templates.test_execution import SALES, content

AWKWARD = {"a=b; c": ['"x"', "y;z"], " padded ": [], "": ["blank"], "7": ["back\\slash", "two\nlines"]}


@pytest.fixture
def page(live_server, client, analyst, settings, monkeypatch):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    client.force_login(analyst)
    name = settings.SESSION_COOKIE_NAME
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(base_url=live_server.url)
        context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
        yield context.new_page()
        browser.close()
        # Under Playwright's event loop Django opens a second connection, which would outlive the test.
        connections.close_all()


def press(page, name):
    page.get_by_role("button", name=name).click()
    page.wait_for_load_state()


def test_awkward_names_survive_being_typed():
    assert typed_text.read_values(typed_text.write_values(AWKWARD)) == AWKWARD


def test_saving_an_untouched_form_loses_nothing(page, layer, analyst):
    state = {"description": "One\ntwo", "synonyms": ["a; b", "c"], "values": AWKWARD}
    tables = layer["tables"] | {"big_orders": {"description": "<b>", "columns": {"units": state}}}
    source = draft(kinds.SOURCE, "shop", by=analyst, **layer | {"tables": tables, "groups": ["sales"]})
    parameters = SALES["parameters"] | {"over": {"type": "number", "default": 0, "min": 0, "max": 2.5}}
    template = draft(kinds.TEMPLATE, "sales", by=analyst, **content(**SALES | {"parameters": parameters}))
    for revision in (source, template):
        page.goto(reverse("console:edit", args=[revision.item.kind, revision.item.key, 1]))
        press(page, "Test the connection" if revision is source else "Check the SQL")
        press(page, "Save draft")
        expect(page.get_by_text("Draft saved")).to_be_visible()
        assert Revision.objects.get(pk=revision.pk).content == revision.content


def test_analyst_connects_a_database_and_writes_a_template(page, shop_server):
    page.goto(reverse("console:new", args=[kinds.SOURCE]))
    page.select_option("[name=engine]", "postgresql")
    page.fill("[name=location]", url_of("shop").replace("shop_owner:s3cret@", ""))
    for name, text in {"user": "shop_owner", "password": "s3cret", "key": "shop"}.items():
        page.fill(f"[name={name}]", text)
    press(page, "Test the connection")
    expect(page.get_by_text("this account can change data")).to_be_visible()
    assert "s3cret" not in page.content() and "shop_owner" not in page.content()
    press(page, "Save draft")
    page.get_by_role("link", name="Choose and describe tables").click()
    page.get_by_role("link", name="orders", exact=True).click()
    page.get_by_role("checkbox", name="state").check()
    press(page, "Save in the draft")
    assert Revision.objects.of(kinds.SOURCE).get().content["tables"] == {"orders": {"columns": {"state": {}}}}

    page.goto(reverse("console:new", args=[kinds.TEMPLATE]))
    page.fill("[name=questions]", "How many orders in NSW?")
    page.fill("[name=sql]", "SELECT SUM(units) FROM orders")
    press(page, "Check the SQL")
    expect(page.get_by_text("The column units is not in the semantic layer")).to_be_visible()
    page.fill("[name=sql]", "SELECT COUNT(*) FROM orders WHERE state IN (:state)")
    press(page, "Check the SQL")
    press(page, "Save draft")
    saved = Revision.objects.of(kinds.TEMPLATE).get().content
    assert saved["parameters"] == {"state": {"type": "value", "column": "orders.state"}}
