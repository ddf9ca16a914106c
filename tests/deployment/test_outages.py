import pytest
from click.testing import CliRunner
from django.db import connection

from kb.cli import kb


@pytest.mark.django_db(transaction=True)
def test_every_kind_of_request_gets_a_503_without_the_database(client, asker, monkeypatch, tmp_path):
    client.force_login(asker)
    client.raise_request_exception = False
    connection.close()
    with monkeypatch.context() as patch:
        patch.setitem(connection.settings_dict, "HOST", str(tmp_path))
        page, fragment = client.get("/"), client.get("/", headers={"HX-Request": "true"})
        api = client.get("/api/v1/me", headers={"Authorization": "Bearer any"})

    assert {(each.status_code, each["Retry-After"]) for each in (page, fragment, api)} == {(503, "5")}
    assert "<h1>Not available just now</h1>" in page.text
    assert (fragment["X-Busy"], fragment.text) == ("true", "The database does not answer. Try again in a moment.")
    assert api.json()["error"]["code"] == "unavailable"
    assert client.get("/").status_code == 200


def test_any_other_error_is_still_a_500(client, asker, monkeypatch):
    client.force_login(asker)
    client.raise_request_exception = False
    monkeypatch.setattr("kb.chat.views.agents_for", lambda user: 1 / 0)
    assert client.get("/").status_code == 500


@pytest.mark.parametrize("command", ["web", "worker", "scheduler"])
def test_a_machine_that_would_make_its_own_key_does_not_start(command):
    shared = dict.fromkeys(["KB_S3_URL", "DATABASE_URL", "REDIS_URL"], "set")
    assert str(CliRunner().invoke(kb, [command], env=shared).exception).endswith("the same KB_SECRET_KEY.")
