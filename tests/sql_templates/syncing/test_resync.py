from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from kb.celery import app
from kb.errors import Forbidden
from kb.jobs.models import Job
from kb.jobs.queue import no_progress
from kb.review import kinds, publishing
from kb.review.notices import notices_for
from kb.sql_templates import connections, values
from kb.sql_templates.models import Sync, ValueScan
from kb.sql_templates.syncing import resync
from kb.sql_templates.syncing.column_types import means_the_same
from tests.content import publish
from tests.review.console.pages import address, as_user
from tests.sql_templates.databases import mysql_url, on_mysql
from tests.sql_templates.syncing.conftest import SCHEMA, TABLES

WEIGHT = {"source": "fleet", "questions": ["Total weight?"], "sql": "SELECT SUM(weight) AS weight FROM loads"}
DEPOTS = {
    "source": "fleet",
    "questions": ["How many depots are in Albury?"],
    "sql": "SELECT COUNT(*) AS depots FROM depots WHERE town IN (:town)",
    "parameters": {"town": {"type": "value", "column": "depots.town"}},
}


def sync(source):
    resync.run(source.item_id, no_progress)
    return Sync.objects.get()


@pytest.mark.parametrize(
    ("before", "now", "same"),
    [
        ("character varying(20)", "character varying(50)", True),
        ("VARCHAR(20)", "TEXT", True),
        ("enum('a','b')", "enum('a','b','c)')", True),
        ("integer", "bigint", True),
        ("int(11)", "bigint unsigned", True),
        ("numeric(10,2)", "numeric(12,4)", True),
        ("numeric(10,2)", "numeric", True),
        ("real", "double precision", True),
        ("timestamp(3) with time zone", "timestamp with time zone", True),
        ("numeric(10,2)", "numeric(10)", False),
        ("double precision", "real", False),
        ("integer", "numeric(10,2)", False),
        ("integer", "text", False),
        ("integer", "interval", False),
        ("text", "text[]", False),
        ("date", "timestamp without time zone", False),
        ("timestamp without time zone", "timestamp with time zone", False),
    ],
)
def test_which_changes_of_type_are_harmless(before, now, same):
    assert means_the_same(before, now) == same


def test_a_changed_type_suspends_until_a_new_revision(served_fleet, on_server, analyst):
    weight = publish(kinds.TEMPLATE, "weight", by=analyst, **WEIGHT)
    depots = publish(kinds.TEMPLATE, "depots", **DEPOTS)
    on_server("ALTER TABLE depots ALTER town TYPE varchar(50); ALTER TABLE loads ALTER weight TYPE numeric(9, 2)")
    sync(served_fleet), sync(served_fleet)
    assert (weight.item.live(), depots.item.live()) == (None, depots)
    assert "loads.weight changed from integer to numeric(9,2)" in notices_for(analyst).get().text
    again = publish(kinds.TEMPLATE, "weight", **WEIGHT)
    sync(served_fleet)
    assert weight.item.live() == again


@pytest.mark.parametrize(
    ("sql", "change", "cause"),
    [
        (WEIGHT["sql"], "ALTER TABLE loads DROP weight", "The column loads.weight is no longer"),
        (WEIGHT["sql"], "ALTER TABLE loads DROP note", None),
        (WEIGHT["sql"], "ALTER TABLE loads RENAME weight TO WEIGHT", None),
        ("SELECT COUNT(*) FROM loads", "ALTER TABLE loads RENAME TO trips", "The table loads is no longer"),
        ("SELECT COUNT(*) FROM loads WHERE note <> ''", "ALTER TABLE loads DROP note", "loads.note"),
        ("SELECT COUNT(*) FROM loads JOIN depots USING (id)", "ALTER TABLE depots RENAME id TO n", "depots.id"),
        ("SELECT COUNT(*) FROM depots", "ALTER TABLE depots DROP region", "The column that filters the rows of depots"),
    ],
)
def test_a_template_is_suspended_only_for_what_it_reads(fleet, in_file, sql, change, cause):
    template = publish(kinds.TEMPLATE, "t", **WEIGHT | {"sql": sql})
    in_file(change)
    sync(fleet)
    publication = template.publications.get()
    assert publication.ending == ("suspended" if cause else "")
    assert (cause or "") in publication.ending_note


def test_mysql_is_synced(mysql_shop, operator, tmp_path):
    on_mysql(mysql_shop, "CREATE DATABASE fleet; CREATE USER fleet_reader IDENTIFIED BY 's3cret'")
    on_mysql(mysql_shop, f"GRANT SELECT ON fleet.* TO fleet_reader; {SCHEMA}", "fleet")
    url = mysql_url(mysql_shop, "fleet_reader", "fleet")
    engine, location = connections.adopt(url, tmp_path, key="fleet", actor=operator)
    source = publish(kinds.SOURCE, "fleet", engine=engine, location=location, tables=TABLES)
    weight, depots = publish(kinds.TEMPLATE, "weight", **WEIGHT), publish(kinds.TEMPLATE, "depots", **DEPOTS)
    change = "ALTER TABLE loads MODIFY weight text; ALTER TABLE depots MODIFY town varchar(50)"
    on_mysql(mysql_shop, f"{change}; INSERT INTO depots VALUES (3, 'Dubbo', 'NSW', 'd')", "fleet")
    assert sync(source).error == ""
    assert (weight.item.live(), depots.item.live()) == (None, depots)
    assert values.known_values(source, "depots.town") == ("Albury", "Cairns", "Dubbo")


def test_the_owner_of_a_source_is_told_once_of_what_is_gone(fleet, in_file, analyst):
    in_file("ALTER TABLE loads DROP note")
    sync(fleet), sync(fleet)
    assert "no longer has loads.note" in notices_for(analyst).get().text


def test_value_lists_change_only_at_a_sync(fleet, in_file, scope, outsider, django_assert_num_queries):
    publish(kinds.TEMPLATE, "depots", **DEPOTS)
    asking, known = scope(), values.known_values(fleet, "depots.town")
    assert values.visible_values(asking, fleet, "depots.town") == ("Albury",)
    assert values.visible_values(scope(outsider), fleet, "depots.town") == ()
    in_file("UPDATE depots SET region = 'VIC'")
    assert values.visible_values(asking, fleet, "depots.town") == ("Albury",)
    sync(fleet)
    assert [scan.column for scan in ValueScan.objects.all()] == ["depots.town"]
    assert values.visible_values(asking, fleet, "depots.town") == ("Albury", "Cairns")
    with django_assert_num_queries(1):
        assert values.known_values(fleet, "depots.town") is known
    in_file("""WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
        INSERT INTO depots SELECT i, 'Town ' || i, 'WA', '' FROM n""")
    assert values.known_values(fleet, "depots.town") is known
    sync(fleet)
    assert len(values.known_values(fleet, "depots.town")) == 100_000


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"")])
def test_an_unreachable_source_suspends_nothing(fleet, tmp_path, analyst, damage):
    template = publish(kinds.TEMPLATE, "depots", **DEPOTS)
    path = tmp_path / "fleet.sqlite"
    saved = path.read_bytes()
    damage(path)
    error = sync(fleet).error
    assert error and f'verbatim">{error}' in as_user(analyst).get(address("item", fleet)).text
    assert template.item.live() == template
    assert values.known_values(fleet, "depots.town") == ("Albury", "Cairns")
    path.write_bytes(saved)
    assert sync(fleet).error == ""


def test_each_source_has_one_job_at_a_time(fleet, analyst):
    tasks = {entry["task"] for entry in app.conf.beat_schedule.values()}
    assert {"kb.queue_due_syncs", "kb.requeue_stale_jobs"} <= tasks
    resync.queue_due()
    assert "Syncing." in as_user(analyst).post(reverse("sources:sync", args=["fleet", 1]), follow=True).text
    first = Job.objects.get()
    Job.objects.update(state=Job.State.DONE)
    resync.queue_due()
    assert Job.objects.get() == first
    Job.objects.update(created_at=F("created_at") - resync.EVERY - timedelta(seconds=1))
    resync.queue_due()
    assert Job.objects.exclude(pk=first.pk).get().arguments == {"item_id": fleet.item_id}


def test_only_the_operator_suspends(fleet, analyst):
    with pytest.raises(Forbidden):
        publishing.suspend(fleet, actor=analyst, cause="No.", because_of=fleet.item)
