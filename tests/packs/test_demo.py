import sqlite3
from contextlib import closing
from datetime import date

from kb.accounts import actions
from kb.accounts.models import User
from kb.audit.chain import verify
from kb.audit.models import Event
from kb.packs.demo import erp, load_demo
from kb.review import kinds, publishing
from kb.review.models import Item, Publication, Revision, State
from kb.review.scope import scope_for
from tests.content import PASSWORD, publish
from tests.packs.sample import files_in, published


def rows(file, sql):
    with closing(sqlite3.connect(file)) as database:
        return database.execute(sql).fetchall()


def served(name, slug, kind):
    revisions = Revision.objects.servable(scope_for(actions.named(name), slug)).of(kind)
    return set(revisions.values_list("item__key", flat=True))


def test_the_demo_is_approved_content_with_restrictions_and_a_queue(db):
    load_demo()
    assert set(Publication.objects.values_list("reason", "by__username")) == {("approved", "reviewer")}
    answers = served("sales", "sales", kinds.QA)
    assert len(answers) >= 25
    assert {"warranty-bc200", "price-bc200", "promotion"} <= answers
    assert not {"price-bc200-next", "trade-in", "noise"} & answers
    assert answers - served("support", "sales", kinds.QA) == {"discount-limit"}
    assert len(served("sales", "sales", kinds.TEMPLATE)) == 6
    restricted = served("support", "support", kinds.DOCUMENT) - served("sales", "support", kinds.DOCUMENT)
    assert restricted == {"service-bulletin"}
    for waiting in Revision.objects.filter(state=State.SUBMITTED):
        publishing.approve(waiting, actor=actions.named("reviewer"), seen_hash=waiting.content_hash)
    assert served("sales", "sales", kinds.QA) - answers == {"noise", "other-batteries"}
    assert verify() == Event.objects.count()


def test_a_later_start_keeps_peoples_changes_and_brings_the_data_up_to_date(operator, data_folder):
    first = load_demo(date(2030, 1, 31))
    assert (data_folder / "demo.json").stat().st_mode & 0o777 == 0o600
    assert all(actions.named(each.name).check_password(each.password) for each in first)
    actions.set_password(actions.named("author"), PASSWORD, actor=operator)
    actions.deactivate(actions.named("auditor"), actor=operator)
    publishing.retire(Item.objects.get(key="returns").live(), actor=operator, reason="Out of date.")
    before = Event.objects.count(), published()

    second = load_demo(date(2030, 9, 1))
    assert (Event.objects.count(), published()) == before
    expected = {each.name: each.password for each in first} | {"author": "(changed)", "auditor": "(deactivated)"}
    assert {each.name: each.password for each in second} == expected
    [database] = files_in(data_folder / "sources")
    assert rows(database, "SELECT max(shipped_on) FROM shipments") == [("2030-09-01",)]


def test_real_users_and_items_are_never_taken_over(admin, data_folder, capsys):
    publish(kinds.AGENT, "sales", name="Our own")
    before = published()
    sign_ins = load_demo()
    assert "demo-admin" in {each.name for each in sign_ins}
    assert User.objects.get(username="admin").check_password(PASSWORD)
    assert published() == before
    assert "left out" in capsys.readouterr().err
    assert files_in(data_folder) == [data_folder / "demo.json"]


def test_making_the_database_again_does_not_rewrite_the_past(tmp_path):
    file, january = tmp_path / "erp.sqlite", "SELECT * FROM shipments WHERE shipped_on LIKE '2030-01-%'"
    erp.write(file, date(2030, 2, 1))
    before = rows(file, january)
    erp.write(file, date(2031, 6, 9))
    assert len(before) > 30
    assert rows(file, january) == before
