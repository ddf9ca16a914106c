from urllib.parse import quote

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from kb.accounts.models import Role
from kb.errors import Invalid
from kb.review import kinds
from kb.review.models import Revision
from kb.sql_templates import credentials
from kb.sql_templates.locations import Account
from tests.content import draft, publish
from tests.review.console.pages import address, as_user
from tests.sql_templates.syncing.conftest import TABLES

LIST, TABLE = (reverse(f"sources:{page}", args=["fleet"]) for page in ("tables", "table"))
AWKWARD = {"a=b; c": ['"x"', "y;z"], " padded ": [], "": ["blank"], "7": ["back\\slash", "two\nlines"]}


def latest():
    return Revision.objects.of(kinds.SOURCE).latest("number")


def switch(client, action, query="", **fields):
    return client.post(LIST + query, {"action": action, "seen_hash": latest().content_hash} | fields, follow=True)


def save(client, name, **changes):
    """Posts the table's page as a browser would. A change is named column__part."""
    form = client.get(TABLE, {"name": name}).context["form"]
    data = {field.name: field.value() for field in form} | {"seen_hash": latest().content_hash}
    for place, value in changes.items():
        column, _, part = place.partition("__")
        data[f"c{column.encode().hex()}_{part}" if part else place] = value
    return client.post(f"{TABLE}?name={quote(name)}", {k: v for k, v in data.items() if v}, follow=True)


def test_comments_and_foreign_keys_come_with_a_table(served_fleet, on_server, analyst):
    on_server("""CREATE SCHEMA "Far"; CREATE TABLE "Far"."Trip Log" ("Depot" integer REFERENCES depots, km integer);
        COMMENT ON TABLE "Far"."Trip Log" IS 'One trip'; COMMENT ON COLUMN "Far"."Trip Log".km IS 'Distance'""")
    switch(as_user(analyst), "on:ticked", tables=["Far.Trip Log", "depots"])
    tables = latest().content["tables"]
    assert tables["Far.Trip Log"] == {
        "description": "One trip",
        "columns": {"Depot": {"references": "depots.id"}, "km": {"description": "Distance"}},
    }
    assert tables["depots"] == served_fleet.content["tables"]["depots"]
    assert served_fleet.item.live() == served_fleet != latest()


def test_four_hundred_tables_are_switched_in_bulk(fleet, in_file, analyst):
    columns = ", ".join(f"c{n} text" for n in range(15))
    in_file(";".join(f"CREATE TABLE part_{n:03} ({columns})" for n in range(400)))
    client = as_user(analyst)
    assert "Other tables match now" in switch(client, "on:matching", "?q=part_", matching=399).text
    page = switch(client, "on:matching", "?q=part_", matching=400)
    assert "400 tables switched on" in page.text and len(page.context["page"]) == 50
    assert "6,006" in client.get(address("revision", latest())).text
    switch(client, "off:matching", "?q=part_3", matching=100)
    assert len(latest().content["tables"]) == 302


def test_a_join_ends_with_its_target_and_a_published_table_comes_back_as_it_was(fleet, analyst):
    client = as_user(analyst)
    save(client, "loads", depot_id__references="depots.id", weight__unit="kg", note__on=False)
    shown = strip_tags(client.get(address("revision", latest())).text)
    assert "depot_id: Joins to depots.id" in shown and "weight: Unit: kg" in shown
    switch(client, "off:ticked", tables=["depots"])
    assert latest().content["tables"] == {"loads": {"columns": {"id": {}, "depot_id": {}, "weight": {"unit": "kg"}}}}
    switch(client, "on:ticked", tables=["depots"])
    assert latest().content["tables"]["depots"] == fleet.content["tables"]["depots"]
    assert latest().content["tables"]["loads"]["columns"]["depot_id"] == {"references": "depots.id"}


def test_saving_an_untouched_table_loses_nothing(fleet, analyst):
    column = {"description": "One\ntwo", "synonyms": ["a; b", "c"], "values": AWKWARD, "references": "loads.id"}
    tables = TABLES | {"Heavy / loads": {"description": "<b>", "columns": {"ID": column}}}
    draft(kinds.SOURCE, "fleet", **fleet.content | {"tables": tables})
    assert "Nothing changed" in save(as_user(analyst), "Heavy / loads").text


def test_a_mistake_is_named_and_what_was_typed_is_kept(fleet, analyst):
    client = as_user(analyst)
    for changes, message in [
        ({"depot_id__references": "depots.code"}, "Name a column that is switched on"),
        ({"depot_id__references": "depots.town"}, "text and the other numbers"),
        ({"depot_id__references": "loads.depot_id"}, "cannot join to itself"),
        ({"note__values": "no mark"}, "Write one value to a line"),
        ({"note__synonyms": "x" * 1001}, "at most 1000"),
        ({"filter": "note"}, "needs both"),
        ({"seen_hash": "old"}, "Someone changed this revision"),
    ]:
        page = save(client, "loads", description="Typed with care", **changes).text
        assert message in page and "Typed with care" in page, changes
    assert latest() == fleet
    with pytest.raises(Invalid, match="switched on"):
        draft(kinds.SOURCE, "fleet", **fleet.content | {"tables": {"loads": {"columns": {"id": {"references": "x"}}}}})


def test_switching_off_what_is_gone_never_lifts_a_row_filter(fleet, in_file, analyst):
    in_file("ALTER TABLE depots DROP region; ALTER TABLE loads DROP note")
    client = as_user(analyst)
    assert "depots.region, loads.note" in client.get(LIST).text
    switch(client, "tidy")
    assert latest().content["tables"] == {"loads": {"columns": {"id": {}, "depot_id": {}, "weight": {}}}}


def test_the_account_changes_without_a_revision_and_only_if_it_connects(served_fleet, analyst, caplog):
    client, url = as_user(analyst), reverse("sources:account", args=["fleet", 1])
    location = served_fleet.content["location"]
    refused = client.post(url, {"user": "nobody", "password": "hunter2"})
    assert "The stored account stays" in refused.text and "hunter2" not in refused.text + caplog.text
    assert refused.wsgi_request.sensitive_post_parameters == "__ALL__"
    assert credentials.account_for("fleet", location).user == "shop_owner"
    client.post(url, {"user": "shop_owner", "password": "hunter2"})
    assert credentials.account_for("fleet", location) == Account("shop_owner", "hunter2")
    assert latest() == served_fleet


def test_the_form_offers_files_and_never_echoes_a_pasted_password(in_file, analyst):
    data = {"engine": "postgresql", "location": "postgresql://me:hunter2@db.invalid/x", "refresh": ""}
    page = as_user(analyst).post(reverse("console:new", args=[kinds.SOURCE]), data)
    assert "Leave the user and the password out" in page.text and "hunter2" not in page.text
    assert '<option value="fleet.sqlite">' in page.text
    assert page.wsgi_request.sensitive_post_parameters == "__ALL__"


def test_only_an_analyst_who_may_see_the_source_gets_in(fleet, person):
    publish(kinds.SOURCE, "fleet", **fleet.content | {"groups": ["board"]})
    urls = [LIST, TABLE, *(reverse(f"sources:{name}", args=["fleet", 2]) for name in ("account", "sync"))]
    other = as_user(person("other", roles=sorted(set(Role.values) - {"analyst"}), groups=["board"]))
    shut_out = as_user(person("shut-out", roles=["analyst"]))
    assert {other.post(url).status_code for url in urls} == {403}
    assert {shut_out.post(url).status_code for url in urls} == {404}
    assert shut_out.get(reverse("sources:progress", args=["fleet", 2])).status_code == 404
