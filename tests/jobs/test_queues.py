import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from kb.celery import app
from kb.errors import Busy
from kb.jobs import broker, heartbeat, queue, queues
from kb.jobs.models import Job

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def empty_queues():
    app.control.purge()


def lengths():
    return [broker.length(name) for name in (queues.GENERAL, queues.INGESTION)]


def state(job):
    return Job.objects.values_list("state", "attempts").get(pk=job.pk)


def let_leases_lapse(by):
    Job.objects.update(lease_until=timezone.now() - by)
    queue.requeue_stale()


def test_the_names_are_those_of_real_jobs_and_queues(settings):
    assert queue._functions.keys() >= queues.INGESTING
    assert tuple(settings.CELERY_TASK_QUEUES) == queues.QUEUES


def test_a_line_is_sent_again_if_the_broker_lost_it_and_not_because_it_is_long(django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        for name in ("index_revision", "index_revision", "sync_connector", "preview_impact"):
            queue.enqueue(name)
    let_leases_lapse(timedelta(seconds=1))
    assert lengths() == [1, 3]

    app.control.purge()
    let_leases_lapse(timedelta(seconds=1))
    assert lengths() == [1, 3]

    let_leases_lapse(queue.IN_LINE)
    assert lengths() == [2, 6]


def test_a_job_steps_aside_for_a_file_and_is_sent_again_once_that_is_read(monkeypatch):
    monkeypatch.setattr(queues, "_served", {queues.GENERAL})
    monkeypatch.setitem(queue._functions, "index_revision", lambda progress: None)
    monkeypatch.setitem(queue._functions, "preview_impact", lambda progress: queue.run_first(reading.pk))
    reading, preview = queue.enqueue("index_revision"), queue.enqueue("preview_impact")

    queue.run(preview.pk)
    let_leases_lapse(queue.IN_LINE)
    assert (state(reading), state(preview), lengths()) == (("waiting", 0), ("waiting", 0), [0, 1])

    queue.run(reading.pk)
    assert lengths() == [1, 1]
    queue.run(preview.pk)
    assert (state(preview), lengths()) == (("done", 1), [1, 1])


def test_a_job_whose_storage_is_away_is_tried_again(monkeypatch):
    def work(progress):
        raise Busy("The file storage is away.", 503, 5)

    monkeypatch.setitem(queue._functions, "test", work)
    job = queue.enqueue("test")
    queue.run(job.pk)
    assert (state(job), Job.objects.get().error) == (("waiting", 1), "The file storage is away.")


@pytest.mark.django_db(transaction=True)
def test_the_lease_is_still_renewed_after_its_connection_was_cut(monkeypatch):
    monkeypatch.setattr(heartbeat, "EVERY", 0.01)
    beats, recovered = [], threading.Event()

    class Row:
        def update(self, **_):
            beats.append(True)
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())" if len(beats) == 1 else "SELECT 1")
            recovered.set()

    with heartbeat.beating(Row()):
        assert recovered.wait(60)
    assert len(beats) > 1
