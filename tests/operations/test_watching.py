"""Health, metrics and logs."""

import io
import json
import logging
import re
import uuid

import pytest
from celery.app.trace import trace_task
from django.http import HttpResponse
from django.urls import reverse
from prometheus_client.parser import text_string_to_metric_families

from kb.celery import app
from kb.jobs import queue, tasks
from kb.operations.logs import JSONFormatter, LineFormatter, request_id
from kb.operations.middleware import observed
from kb.operations.switching import stop

TOKEN = "for-the-tests-only"


@pytest.fixture
def logged(caplog):
    caplog.set_level("INFO", "kb.operations")
    handler = logging.StreamHandler(written := io.StringIO())
    handler.setFormatter(JSONFormatter())
    logging.root.addHandler(handler)
    yield lambda: [json.loads(line) for line in written.getvalue().splitlines()]
    logging.root.removeHandler(handler)


def test_liveness_needs_no_database_and_only_a_uuid_is_taken_as_the_id(client):
    assert client.get("/healthz").text == "Alive.\n"
    given = str(uuid.uuid4())
    assert client.get("/healthz", headers={"X-Request-ID": given})["X-Request-ID"] == given
    assert re.fullmatch("[0-9a-f]{32}", client.get("/healthz", headers={"X-Request-ID": "mei"})["X-Request-ID"])


def test_every_line_of_a_request_has_its_id_and_no_personal_data(db, client, logged, caplog):
    name = client.get("/nowhere/mei@example.com")["X-Request-ID"]
    access, warning = logged()
    assert (access["request_id"], access["route"], access["status"]) == (name, "none", 404)
    assert (warning["request_id"], warning["level"]) == (name, "WARNING")
    assert "mei@" not in str(logged())
    assert LineFormatter().format(caplog.records[-1]).endswith(f"[request {name}]")
    assert request_id.get() == ""


def test_the_id_follows_a_job_through_the_broker(db, rf, logged, monkeypatch, django_capture_on_commit_callbacks):
    def fail(progress):
        raise ValueError("Card 4111111111111111")

    def view(request):
        with django_capture_on_commit_callbacks(execute=True):
            queue.enqueue("failing")
        return HttpResponse()

    monkeypatch.setitem(queue._functions, "failing", fail)
    # A worker closes the database connection around each task, which would end this test's transaction.
    monkeypatch.setattr("celery.fixups.django.DjangoWorkerFixup.close_database", lambda *_, **__: None)
    with app.connection_for_read() as broker, broker.SimpleQueue("general") as waiting:
        waiting.clear()
        name = observed(view)(rf.get("/"))["X-Request-ID"]
        (message := waiting.get(timeout=60)).ack()
    arguments, _, _ = message.decode()
    trace_task(app.tasks[tasks.run_job.name], message.headers["id"], arguments, {}, message.headers, app=app)

    _, failure, end = logged()
    assert (failure["request_id"], end["request_id"], end["job"]) == (name, name, arguments[0])
    assert failure["exception"].endswith("Card [CARD_1]")
    assert request_id.get() == ""


def test_metrics_need_the_token_name_nobody_and_survive_valkey(agent, asker, admin, client, settings, tmp_path):
    def scrape(token):
        return client.get("/metrics", headers={"Authorization": f"Bearer {token}"})

    def samples():
        families = text_string_to_metric_families(scrape(TOKEN).text)
        return {(each.name, *sorted(each.labels.values())): each.value for found in families for each in found.samples}

    assert scrape("").status_code == 401
    settings.KB_METRICS_TOKEN = TOKEN
    client.force_login(asker)
    assert scrape("wrong").status_code == scrape("é").status_code == 401
    before = samples()
    stop("agent", "desk", actor=admin)
    client.post(reverse("chat:agent", args=["desk"]), {"question": "Where is my parcel?"})
    settings.CELERY_BROKER_URL = f"redis+socket://{tmp_path}/none"
    after = samples()

    for key in (("kb_questions_total", "refused", "stopped"), ("kb_http_requests_total", "302", "POST", "chat:agent")):
        assert after[key] == before.get(key, 0) + 1
    assert (before["kb_up", "broker"], after["kb_up", "broker"], after["kb_up", "database"]) == (1, 0, 1)
    assert (before["kb_stops", "agent"], after["kb_stops", "agent"]) == (0, 1)
    assert not [key for key in after if {"desk", "asker"} & set(key) or "parcel" in str(key)]
