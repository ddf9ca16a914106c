import pytest

from kb.errors import Problem
from kb.packs.exporting import export_pack
from kb.packs.importing import Outcome, import_pack
from kb.sql_templates.credentials import account_for
from tests.packs.sample import files_in, published
from tests.sql_templates.databases import connect, url_of


def manifest(slug, url):
    source = f"{{key: depot, url: '{url}', tables: {{bins: {{columns: {{name: {{}}}}}}}}}}"
    return f"format: 1\nagent: {{slug: {slug}, name: Depot}}\nsources: [{source}]\n"


@pytest.fixture(scope="module")
def url(embedded_services):
    with connect("postgres") as server:
        server.execute("CREATE ROLE depot_reader LOGIN")
        server.execute("CREATE DATABASE depot")
    with connect("depot") as depot:
        depot.execute("CREATE TABLE bins (name text); GRANT SELECT ON bins TO depot_reader")
    yield url_of("depot", "depot_reader")
    with connect("postgres") as server:
        server.execute("DROP DATABASE depot WITH (FORCE)")
        server.execute("DROP ROLE depot_reader")


def test_an_export_names_a_variable_in_place_of_the_account(load, url, operator, tmp_path, monkeypatch):
    load(manifest("shop", url), publish=True)
    out = tmp_path / "out"
    [warning] = export_pack("shop", out, actor=operator).warnings
    assert "${DEPOT_URL}" in warning
    [text] = [file.read_text() for file in files_in(out)]
    assert "s3cret" not in text and "depot_reader" not in text
    monkeypatch.setenv("DEPOT_URL", url)
    assert import_pack(out, actor=operator, publish=True).outcomes == {Outcome.UNCHANGED: 2}


def test_the_credentials_of_another_agents_source_change_only_with_overwrite(load, url):
    load(manifest("shop", url), publish=True)
    location = published()["source", "depot"]["location"]
    other = manifest("kiosk", url.replace("s3cret", "changed"))
    with pytest.raises(Problem, match="The agent 'shop' uses this item too"):
        load(other)
    assert account_for("depot", location).password == "s3cret"
    assert "new credentials" in load(other, overwrite=True).warnings[0]
    assert account_for("depot", location).password == "changed"
