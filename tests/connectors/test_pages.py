from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from kb.audit import chain
from kb.celery import app
from kb.connectors import actions, tasks, urls, views
from kb.connectors.models import Connector
from kb.errors import Forbidden
from kb.jobs import queue
from kb.jobs.models import Job
from tests.connectors.steps import change, item, sync

COMMON = {"edition": 0, "name": "Policies", "minutes": 60, "sensitivity": "internal", "authority": "official"}
BUCKET = {"endpoint": "http://127.0.0.1", "bucket": "papers", "access_key": "a", "secret_key": "b"}


@pytest.fixture
def console(client, admin):
    client.force_login(admin)
    return client


def address(name, connector=None):
    return reverse(f"connectors:{name}", args=[connector.pk] if connector else [])


def test_only_an_admin_reaches_any_page_or_action(client, person, connector):
    other = person("other", roles=["author", "reviewer", "analyst", "auditor"])
    client.force_login(other)

    for route in urls.urlpatterns:
        url = address(route.name, connector if route.pattern.converters else None)
        assert (client.get(url).status_code, client.post(url).status_code) == (403, 403)
    for action in (actions.sync_now, actions.remove, change):
        with pytest.raises(Forbidden):
            action(connector, actor=other)


def test_an_admin_connects_a_folder_sees_its_files_and_removes_it(console, folder):
    (folder / "<b>leave.md").write_text("Leave is 20 days.")
    (folder / "empty.md").touch()

    page = console.post(address("new-folder"), COMMON | {"folder": folder, "groups": ["sales"]}, follow=True)
    connector = Connector.objects.get()
    assert "Waiting for the worker" in page.text
    queue.run(connector.job_id)

    assert console.get(address("progress", connector))["HX-Refresh"] == "true"
    page = console.get(address("connector", connector)).text
    for words in ("1 submitted for review, 1 failed", "&lt;b&gt;leave.md", "In review", "The file is empty."):
        assert words in page
    assert "leave.md" not in console.get(address("connector", connector), {"state": "failed"}).text
    assert "1 file failed" in console.get(address("connectors")).text
    document = item("<b>leave.md")
    assert "No connectors yet" in console.post(address("remove", connector), follow=True).text
    assert document.open()
    log = console.get(reverse("console:audit"), {"happening": "connector_removed"})
    assert len(log.context["sentences"]) == 1 and chain.verify()


def test_a_run_that_ends_while_the_page_loads_is_not_missed(console, admin, connector, monkeypatch):
    actions.sync_now(connector, actor=admin)
    fetch = views.get_object_or_404

    def fetch_then_finish(*arguments, **lookups):
        found = fetch(*arguments, **lookups)
        queue.run(found.job_id)
        return found

    monkeypatch.setattr(views, "get_object_or_404", fetch_then_finish)

    assert address("progress", connector) in console.get(address("connector", connector)).text


def test_a_file_that_the_worker_could_not_read_shows_as_failed(console, folder, connector):
    (folder / "a.md").write_text("Some words.")
    sync(connector)
    Job.objects.filter(pk=item("a.md").open().indexing_id).update(state="failed", error="file: The file has no text.")

    assert "The file has no text." in console.get(address("connector", connector), {"state": "failed"}).text


def test_an_admin_without_clearance_sees_no_file_names(console, admin, folder, connector):
    change(connector, admin, sensitivity="restricted")
    (folder / "merger.md").write_text("Some words.")
    (folder / "merger.exe").write_text("Some words.")
    sync(connector)

    page = console.get(address("connector", connector)).text
    assert "merger" not in page and page.count("A restricted file") == 2
    assert console.get(address("connector", connector), {"q": "merger"}).context["rows"] == []


@pytest.mark.parametrize("path", ["{top}", "{top}/allowed/..", "{top}/allowed-too", "{top}/allowed/out", "policies"])
def test_a_folder_outside_the_allowed_one_is_refused(console, folder, tmp_path, path):
    (tmp_path / "allowed-too").mkdir()
    (tmp_path / "allowed" / "out").symlink_to(tmp_path / "allowed-too")

    page = console.post(address("new-folder"), COMMON | {"folder": path.format(top=tmp_path)})

    assert "full path of a folder inside" in page.context["form"].errors["folder"][0]


def test_no_folder_is_allowed_by_default_and_the_stored_files_never(console, tmp_path, settings):
    def refusal(path):
        return console.post(address("new-folder"), COMMON | {"folder": path}).context["form"].errors["folder"][0]

    assert "No folder is allowed" in refusal(tmp_path)
    settings.KB_CONNECTOR_FOLDERS = [settings.KB_HOME]
    assert "own stored files" in refusal(settings.KB_HOME)
    assert "no such folder" in refusal(settings.KB_HOME / "missing")


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("endpoint", ""),
        ("endpoint", "127.0.0.1"),
        ("endpoint", "http://me:secret@127.0.0.1"),
        ("endpoint", "http://127.0.0.1/papers"),
        ("endpoint", "http://127.0.0.1:99999"),
        ("endpoint", "http://[::1"),
        ("bucket", "s3://papers"),
        ("region", "eu west"),
        ("secret_key", ""),
        ("access_key", "clé"),
    ],
)
def test_a_bad_bucket_setting_is_refused_beside_its_field(console, field, value):
    page = console.post(address("new-bucket"), COMMON | BUCKET | {field: value})

    assert list(page.context["form"].errors) == [field]
    assert not Connector.objects.exists()


def test_a_form_opened_before_another_change_does_not_undo_it(console, admin, folder, connector):
    form = COMMON | {"folder": folder, "edition": connector.edition}
    change(connector, admin, groups=["sales"])

    assert "Someone changed this connector" in console.post(address("edit", connector), form).text
    assert Connector.objects.get().groups == ["sales"]


def test_runs_are_queued_when_due_or_asked_for_and_never_twice(console, admin, connector):
    def runs_after_beat(minutes_later=0):
        Job.objects.update(created_at=F("created_at") - timedelta(minutes=minutes_later))
        tasks.queue_due_connectors()
        return Job.objects.count()

    assert app.conf.beat_schedule["queue-due-connectors"]["task"] == tasks.queue_due_connectors.name
    assert runs_after_beat() == 1
    console.post(address("sync", connector))
    assert Job.objects.count() == 1
    queue.run(Job.objects.get().pk)
    assert (runs_after_beat(30), runs_after_beat(31)) == (1, 2)
    queue.run(Job.objects.latest("pk").pk)
    change(connector, admin, minutes=0)
    assert runs_after_beat(5000) == 2
    console.post(address("sync", connector))
    assert Job.objects.count() == 3
