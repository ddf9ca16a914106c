import pytest
from django.db import connection

from kb.audit.models import Event, Happening
from kb.errors import Forbidden, Invalid
from kb.review import kinds
from kb.sql_templates import credentials
from kb.sql_templates.connections import adopt, export
from kb.sql_templates.database import Database, database_for
from kb.sql_templates.failures import Refused, SourceDown
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.models import Credentials
from tests.content import draft, publish
from tests.sql_templates.databases import url_of

postgresql = pytest.mark.parametrize("engine", ["postgresql"])


def source(url, pack, actor):
    engine, location = adopt(url, pack, key="shop", actor=actor)
    return SourceContent.parse({"engine": engine, "location": location})


def test_unchanged_file_keeps_its_location_through_an_export(pack, operator, tmp_path):
    first = source("sqlite:///shop.sqlite", pack, operator)
    assert source(export(first, tmp_path / "out", key="shop"), tmp_path / "out", operator) == first


def test_bad_urls_are_refused_without_repeating_a_password(pack, operator):
    (pack / "notes.txt").write_text("Not a database")
    (pack.parent / "outside.sqlite").write_bytes((pack / "shop.sqlite").read_bytes())
    (pack / "link.sqlite").symlink_to(pack.parent / "outside.sqlite")
    files = ["notes.txt", "../outside.sqlite", "link.sqlite", "missing", pack / "shop.sqlite"]
    servers = ["u:s3cret@a,b/d", "u:s3cret@h/d?passfile=x", "u:s3cret/x@h/d", "u:s3cret@h", "h/d"]
    for url in [*(f"sqlite:///{f}" for f in files), *(f"postgresql://{s}" for s in servers), "${KB_UNSET}", "x://y"]:
        with pytest.raises(Invalid) as refusal:
            adopt(url, pack, key="shop", actor=operator)
        assert "s3cret" not in str(refusal.value)


def test_sqlite_location_never_leaves_its_folder(pack, settings):
    settings.KB_SQLITE_FOLDER.mkdir()
    (settings.KB_SQLITE_FOLDER / "link").symlink_to(pack / "shop.sqlite")
    with pytest.raises(SourceDown):
        Database(SourceContent.parse({"engine": "sqlite", "location": "link"})).inspect()
    with pytest.raises(Invalid):
        SourceContent.parse({"engine": "sqlite", "location": "../pack/shop.sqlite"})


@postgresql
def test_account_is_sealed_audited_and_tied_to_its_location(database, pack):
    assert "s3cret" not in str([*Credentials.objects.values(), database])
    assert Event.objects.filter(happening=Happening.CREDENTIALS_SET).count() == 1
    assert export(database.layer, pack, key="my-erp") == "${MY_ERP_URL}"
    assert credentials.account_for("other", database.layer.location) is None
    Credentials.objects.update(location="elsewhere")
    assert credentials.account_for("shop", "elsewhere") is None


@postgresql
def test_analyst_cannot_set_the_account_of_a_hidden_source(layer, analyst, pack):
    publish(kinds.SOURCE, "shop", **layer, groups=["finance"])
    with pytest.raises(Forbidden):
        adopt(url_of("shop", "shop_reader"), pack, key="shop", actor=analyst)


def test_account_that_can_write_is_noticed(shop_server, pack, operator):
    for user, can_write in [("shop_owner", True), ("shop_reader", False)]:
        assert database_for("shop", source(url_of("shop", user), pack, operator)).inspect().can_write == can_write


def test_platforms_own_database_is_no_source(shop_server, pack, operator):
    with pytest.raises(Refused):
        database_for("shop", source(url_of(connection.settings_dict["NAME"]), pack, operator)).inspect()


def test_layer_must_exist_in_the_database(layer):
    schema = "main" if layer["engine"] == "sqlite" else "public"
    for tables, field in [
        ({"nothing": {"columns": {"id": None}}}, "tables.nothing"),
        ({"orders": {"columns": {"nothing": None}}}, "tables.orders.columns.nothing"),
        (layer["tables"] | {f"{schema}.orders": {"columns": {"id": None}}}, f"tables.{schema}.orders"),
    ]:
        with pytest.raises(Invalid) as refusal:
            draft(kinds.SOURCE, "shop", **layer | {"tables": tables})
        assert refusal.value.field == field
