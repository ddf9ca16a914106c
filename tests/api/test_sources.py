import pytest

from kb.sql_templates.credentials import account_for
from kb.sql_templates.locations import split_url
from tests.api.calling import Api, fault, named
from tests.sql_templates.databases import connect, url_of

ACCOUNT = "sources/erp/account"


@pytest.fixture
def depot():
    with connect("postgres") as server:
        server.execute("CREATE ROLE depot_reader LOGIN")
        server.execute("CREATE DATABASE depot")
        with connect("depot") as database:
            database.execute("CREATE TABLE orders (id integer); GRANT SELECT ON orders TO depot_reader")
        yield
        server.execute("DROP DATABASE depot WITH (FORCE)")
        server.execute("DROP ROLE depot_reader")


def test_source_on_a_server_is_connected_and_written(depot, analyst):
    api = Api(analyst)
    place = {"engine": "postgresql", "location": split_url(url_of("depot"))[0].location}
    new = {"kind": "source", "key": "erp", "content": place}
    assert fault(api.post("items", new, 400)) == ("invalid", "content.location")
    for wrong in ({"user": "nobody"}, {"location": url_of("depot")}):
        refusal = api.put(ACCOUNT, place | {"user": "depot_reader", "password": "s3cret"} | wrong, 400)
        assert (fault(refusal)[1], "s3cret" in str(refusal)) == ("location", False)
    assert account_for("erp", place["location"]) is None
    api.put(ACCOUNT, place | {"user": "depot_reader", "password": "s3cret"}, 204)
    api.post("items", new, 201)
    assert "orders" in named(api.get("sources/erp/revisions/1/tables"), "name")
    assert "s3cret" not in str(api.get("items/source/erp/revisions/1"))
    assert fault(api.post("sources/erp/sync", None, 409))[0] == "conflict"
