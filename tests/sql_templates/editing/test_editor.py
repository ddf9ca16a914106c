"""The editor and the reviewer's page, on a real SQLite source."""

from html import unescape

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from kb.errors import Forbidden
from kb.review import kinds
from kb.review.models import Revision
from kb.sql_templates import connections
from kb.sql_templates.editing.proposals import propose
from kb.sql_templates.editing.trial import trial_for
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.template import TemplateContent
from tests.content import draft, publish, submitted
from tests.review.console.pages import as_user
from tests.sql_templates.databases import every_engine
from tests.sql_templates.shop import TABLES
from tests.sql_templates.test_forms import page, press  # noqa: F401

UNITS = "SELECT SUM(units) AS units FROM orders"
BY_STATE = {
    "source": "vault",
    "questions": ["Units in NSW in February 2026", "Units by state in 2026", "Units in Narnia"],
    "sql": "SELECT state, SUM(units) AS units FROM orders "
    "WHERE state IN (:state) AND day >= :period_start AND day < :period_end GROUP BY state",
    "parameters": {
        "state": {"type": "value", "column": "orders.state", "optional": True},
        "period": {"type": "period"},
    },
    "droppable": ["state"],
}
PASTED = """select o.state, ROUND(SUM(c.tier), 2) as tiers  -- by state
from orders o join customers c on c.id = o.customer_id
where o.state in ('NSW', 'QLD')
  and o.day between '2026-02-01' and '2026-02-28'
group by o.state
limit 5"""


@pytest.fixture
def body(pack, operator):
    location = connections.adopt("sqlite:///shop.sqlite", pack, key="vault", actor=operator)[1]
    return {"engine": "sqlite", "location": location, "tables": TABLES, "groups": ["sales"]}


@pytest.fixture
def source(body):
    return publish(kinds.SOURCE, "vault", **body)


@pytest.fixture
def analyst(person):
    return person("analyst", roles=["analyst"], groups=["sales"], attributes={"states": ["NSW", "VIC"]})


def text_of(response):
    assert response.status_code == 200
    return unescape(response.content.decode())


def post(user, route, sql, **more):
    return text_of(as_user(user).post(reverse(route), {"source": "vault", "sql": sql, "refresh": "check", **more}))


def test_a_refusal_says_what_to_change(source, analyst):
    for sql, advice in {
        "SELECT SUM(unit) FROM orders": "Did you mean units?",
        "SELECT 1 FROM order_s": "Did you mean orders?",
        "SELECT margins FROM orders": "switch it on in the data source",
        "SELECT summ(units) FROM orders": "Did you mean sum?",
        "SELECT CAST(day AS DATE) FROM orders": "write date(x)",
        "DELETE FROM orders": "Keep one query",
        "SELECT id FROM orders, customers": "Put its table's name or alias before it",
        "SELECT '\0'": "This cannot run yet",
        "SELECT 1" + " " * 20_000 + "+ 1": "This cannot run yet",
    }.items():
        said = post(analyst, "templates:check", sql)
        assert advice in said and "mean margin" not in said, sql


def test_a_preview_is_under_the_persons_own_row_filter(source, analyst, reviewer):
    said = post(analyst, "templates:preview", UNITS)
    assert ">17<" in said and "your own “states”: NSW, VIC" in said
    said = post(reviewer, "templates:preview", UNITS)
    assert ">17<" not in said and ">117<" not in said and "You see no rows of orders" in said


def test_trial_values_are_read_or_explained(source, analyst):
    for typed, expected in [
        ({"trial_state": "nsw; VIC", "trial_period": "February 2026"}, ">10<"),
        ({"trial_state": "NSW", "trial_period": "all time"}, ">7<"),
        ({"trial_state": "VIC", "trial_period": "from 1 February 2026"}, ">10<"),
        ({"trial_state": "NSW", "trial_period": "up to 31 January 2026"}, ">5<"),
        ({"trial_state": "NSW", "trial_period": "1 January to 31 December 2026"}, ">7<"),
        ({"trial_state": "NSW", "trial_period": "2020"}, "No rows."),
        ({"trial_state": "QLD", "trial_period": "2026"}, "“QLD” is not one value of orders.state in the rows that you"),
        ({"trial_state": "NSW", "trial_period": "2026 except May"}, "is not one clear period"),
        ({"trial_state": "NSW"}, "Give a trial value for period"),
    ]:
        assert expected in post(analyst, "templates:preview", BY_STATE["sql"], **typed), typed


@every_engine
def test_a_pasted_query_keeps_its_rows_on_each_engine(shop, analyst):
    client, form = as_user(analyst), {"source": "shop", "sql": PASTED}
    keys = [each.key for each in propose(PASTED, shop.read(SourceContent))]
    drawn = client.post(reverse("console:new", args=["sql"]), form | {"refresh": "accept", "accept": keys}).context[
        "form"
    ]
    assert list(drawn.trials) == ["state", "period", "top"]
    assert [each.repetition.certain for each in drawn.checked.warnings] == [True]
    accepted = {box.name: box.value() for box in drawn if box.value()} | {"trial_state": "NSW"}
    for typed in (form, accepted):
        preview = client.post(reverse("templates:preview"), typed).context["preview"]
        assert [(state.text, float(tiers.text)) for state, tiers in preview.rows] == [("NSW", 2)]


def test_an_unapproved_layer_opens_nothing(body, analyst):
    draft(kinds.SOURCE, "vault", by=analyst, **body)
    assert "no published version" in post(analyst, "templates:preview", UNITS)
    publish(kinds.SOURCE, "vault", **body)
    draft(kinds.SOURCE, "vault", by=analyst, **body | {"tables": {"orders": {"columns": {"units": {}, "margin": {}}}}})
    assert "passes the safety check" in post(analyst, "templates:check", "SELECT margin FROM orders")
    said = post(analyst, "templates:preview", "SELECT margin FROM orders")
    assert "no reviewer has approved yet" in said and "<table" not in said
    assert ">17<" in post(analyst, "templates:preview", UNITS)


def test_only_analysts_and_reviewers_preview(source, author, admin, asker):
    submitted(kinds.TEMPLATE, "units", **BY_STATE)
    for user in (author, admin, asker):
        client = as_user(user)
        responses = [client.post(reverse(f"templates:{route}")) for route in ("check", "preview")]
        responses.append(client.get(reverse("templates:sample", args=["units", 1])))
        assert {response.status_code for response in responses} == {403}
        with pytest.raises(Forbidden):
            trial_for(user, TemplateContent.parse(BY_STATE))


def test_staff_outside_a_sources_groups_learn_nothing_of_it(source, person):
    revision = submitted(kinds.TEMPLATE, "units", **BY_STATE)
    stranger = person("stranger", roles=["analyst", "reviewer"], attributes={"states": ["NSW"]})
    client, edit = as_user(stranger), reverse("console:edit", args=["sql", "units", 1])
    pages = [
        edit,
        reverse("console:item", args=["sql", "units"]),
        reverse("console:revision", args=["sql", "units", 1]),
    ]
    shown = [text_of(client.get(url)) for url in [*pages, reverse("templates:sample", args=["units", 1])]]
    shown += [post(stranger, f"templates:{route}", "SELECT 1") for route in ("check", "preview")]
    assert not [word for said in shown for word in ("vault", "orders") if word in said]
    client.post(edit, {"questions": "Units sold in 2026", "seen_hash": revision.content_hash})
    assert revision.item.latest().content == revision.content | {"questions": ["Units sold in 2026"]}


def test_the_plain_form_previews_without_scripts(source, analyst):
    form = {"source": "vault", "sql": UNITS, "refresh": "preview"}
    said = text_of(as_user(analyst).post(reverse("console:new", args=["sql"]), form))
    assert ">17<" in said and "Nothing was saved" not in said


def test_a_sample_comes_from_the_example_questions(source, analyst):
    draft(kinds.TEMPLATE, "units", **BY_STATE)
    client, url = as_user(analyst), reverse("templates:sample", args=["units", 1])
    said = text_of(client.get(url))
    assert "state: NSW · period: 1 to 28 February 2026 · without the column state" in said and ">2<" in said
    assert said.count("Not answered") == 1
    assert ">10<" in text_of(client.get(url, {"example": 1}))


def test_from_a_pasted_query_to_the_reviewers_page(source, page, person, settings):  # noqa: F811
    page.goto(reverse("console:new", args=[kinds.TEMPLATE]))
    page.fill("[name=questions]", "Tiers in NSW in February 2026\nTiers by state in 2026")
    for half_typed in ("sta", "state"):
        page.fill("[name=sql]", f"{UNITS} WHERE state = :{half_typed}")
        expect(page.get_by_label("Parameter 1: name")).to_have_value(half_typed, timeout=30_000)
    page.fill("[name=sql]", PASTED)
    expect(page.get_by_text("SUM(c.tier) crosses a one-to-many join")).to_be_visible(timeout=30_000)
    for proposal in ("becomes the optional value", "becomes the optional period", "The grouping state"):
        page.get_by_label(proposal).check()
    press(page, "Apply what is ticked")
    rewritten = PASTED.replace("in ('NSW', 'QLD')", "IN (:state)")
    rewritten = rewritten.replace("between '2026-02-01' and '2026-02-28'", ">= :period_start AND o.day < :period_end")
    expect(page.locator("[name=sql]")).to_have_value(rewritten, timeout=30_000)
    expect(page.locator("[name=trial_state]")).to_have_value("NSW; QLD")
    page.fill("[name=trial_state]", "NSW; VIC")
    page.get_by_role("group", name="Leave out").get_by_label("state").check()
    press(page, "Preview rows")
    expect(page.locator("#tried td")).to_have_text(["3"], timeout=30_000)
    page.get_by_label("Parameter 2: default").fill("2026")
    expect(page.locator("#tried td")).to_have_count(0, timeout=30_000)
    press(page, "Save and submit")
    expect(page.get_by_text("Submitted for review")).to_be_visible(timeout=30_000)
    assert Revision.objects.of(kinds.TEMPLATE).get().content["droppable"] == ["state"]

    reviewer = person("reviewer", roles=["reviewer"], groups=["sales"], attributes={"states": ["NSW", "QLD"]})
    name = settings.SESSION_COOKIE_NAME
    page.context.clear_cookies()
    page.context.add_cookies(
        [{"name": name, "value": as_user(reviewer).cookies[name].value, "url": page.url.split("/console")[0]}]
    )
    page.reload()
    expect(page.get_by_text("Rows may be counted twice")).to_be_visible()
    page.get_by_role("link", name="Tiers by state in 2026").click(timeout=60_000)
    expect(page.get_by_role("cell", name="QLD", exact=True)).to_be_visible(timeout=30_000)
