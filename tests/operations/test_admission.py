import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.urls import reverse

from kb.errors import Busy
from kb.operations import admission, limits
from kb.operations.admission import admitted
from kb.operations.limits import Limits
from kb.operations.valkey import valkey
from kb.planner.models import Turn
from tests.cli.installation import eventually


@pytest.fixture(autouse=True)
def fresh(settings, monkeypatch):
    settings.KB_QUESTIONS_A_MINUTE = 2
    monkeypatch.setattr(admission, "limits", Limits())
    monkeypatch.setattr(limits, "WINDOW", 3600)
    for key in valkey().keys("kb:asked:*"):
        valkey().delete(key)


def taken(process, user=1):
    try:
        process.count(user)
    except Busy as busy:
        assert busy.status == 429
        assert 0 < busy.retry_after <= limits.WINDOW
        return False
    return True


def test_processes_share_one_limit_for_each_user_even_when_they_race():
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(taken, [Limits() for _ in range(16)])) == 2
    assert taken(Limits(), user=2)


def test_questions_older_than_the_window_no_longer_count(monkeypatch):
    process = Limits()
    assert [taken(process) for _ in range(3)] == [True, True, False]
    later = limits.monotonic() + limits.WINDOW + 1
    monkeypatch.setattr(limits, "monotonic", lambda: later)
    assert not taken(process)
    for ticket in valkey().zrange("kb:asked:1", 0, -1):
        valkey().zincrby("kb:asked:1", -1000 * limits.WINDOW, ticket)
    assert [taken(process) for _ in range(3)] == [True, True, False]


def test_without_valkey_each_process_keeps_the_limit_and_sharing_resumes(settings, tmp_path, monkeypatch, caplog):
    one, other, working = Limits(), Limits(), settings.CELERY_BROKER_URL
    monkeypatch.setattr(limits, "REST", 600)
    assert taken(one)
    settings.CELERY_BROKER_URL = f"redis+socket://{tmp_path}/none"
    assert [taken(one), taken(one)] == [True, False]
    assert [taken(other) for _ in range(3)] == [True, True, False]
    assert caplog.text.count("Valkey does not answer") == 2

    settings.CELERY_BROKER_URL, later = working, limits.monotonic() + limits.REST + 1
    monkeypatch.setattr(limits, "monotonic", lambda: later)
    assert [taken(one, 2), taken(other, 2), taken(one, 2)] == [True, True, False]


def test_of_twenty_askers_some_run_some_wait_and_the_rest_are_refused_at_once(settings):
    settings.KB_QUESTION_WAIT_SECONDS = 600
    release, running, refused = threading.Event(), [], []

    def ask(user):
        try:
            with admitted(SimpleNamespace(pk=user)):
                running.append(user)
                release.wait()
        except Busy as busy:
            refused.append((user, busy.status, 2 <= busy.retry_after <= 5))

    with ThreadPoolExecutor(20) as pool:
        results = pool.map(ask, range(20))
        try:
            eventually(lambda: len(refused) >= 8 and len(running) >= 8)
            assert (len(running), admission.line.running(), admission.line.waiting()) == (8, 8, 4)
        finally:
            release.set()
        list(results)
    assert (len(running), admission.line.running()) == (12, 0)
    assert [rest for _, *rest in refused] == [[503, True]] * 8
    assert [taken(admission.limits, refused[0][0]) for _ in range(3)] == [True, True, False]


def test_a_wait_ends_and_a_failure_frees_its_place(settings):
    settings.KB_QUESTIONS_AT_ONCE, settings.KB_QUESTION_WAIT_SECONDS = 1, 0.01
    with pytest.raises(Busy, match="Many people"), admitted(SimpleNamespace(pk=1)), admitted(SimpleNamespace(pk=2)):
        pass
    assert (admission.line.running(), admission.line.waiting()) == (0, 0)


def test_the_chat_says_why_and_keeps_the_question(agent, asker, outsider, client, settings):
    settings.KB_QUESTIONS_A_MINUTE, settings.KB_THREADS = 1, 2
    client.force_login(asker)
    address = reverse("chat:agent", args=["desk"])
    with admitted(outsider):
        crowded = client.post(address, {"question": "Is <b> kept?"})
    assert client.post(address, {"question": " "}).status_code == 302
    limited = client.post(address, {"question": "Is <b> kept?"})
    for response, status, why in ((crowded, 503, "Many people are asking"), (limited, 429, "1 question a minute")):
        assert (response.status_code, int(response["Retry-After"]) > 0) == (status, True)
        assert why in response.text
        assert "Is &lt;b&gt; kept?</textarea>" in response.text
    assert Turn.objects.count() == 1
