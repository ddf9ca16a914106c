import pytest
from django.urls import reverse

from kb.jobs import queue
from kb.quality import urls
from kb.quality.cases import Case
from kb.quality.curve import Trial, curve_of
from kb.quality.models import Measurement, StoredCase
from kb.quality.store import add_case
from tests.content import publish
from tests.quality.conftest import DISCOUNT, PARKING, WARRANTY, qa

pytestmark = pytest.mark.usefixtures("desk")


def at(name, *more):
    return reverse(f"quality:{name}", args=["desk", *more])


@pytest.fixture
def stranger(person):
    return person("stranger", roles=["author", "reviewer"])


@pytest.fixture
def add(desk, operator):
    return lambda question, *expect, **more: add_case(
        desk, Case.parse({"question": question, "expect": expect, **more}), actor=operator
    )


def measured(client, user):
    client.force_login(user)
    client.post(at("measure"))
    queue.run(Measurement.objects.latest("pk").job_id)
    return client.get(at("accuracy"))


def test_each_route_is_closed_to_askers_and_each_change_to_auditors(client, asker, auditor):
    for route in urls.urlpatterns:
        address = at(route.name, *[1] * (route.name == "remove-case"))
        client.force_login(asker)
        assert {client.get(address).status_code, client.post(address).status_code} == {403}
        client.force_login(auditor)
        assert client.post(address).status_code in (403, 405)


def test_an_author_adds_and_removes_their_own_case_only(client, author, add):
    client.force_login(author)
    typed = {"question": "<b>Parking</b>?", "outcome": "answer", "items": ["qa:parking"], "now": "2030-01-02"}
    page = client.post(at("new-case"), typed, follow=True)
    assert "&lt;b&gt;Parking" in page.text and PARKING in page.text and "2 Jan 2030" in page.text
    assert "already has this case" in client.post(at("new-case"), typed).text

    own, other = StoredCase.objects.get(), add("Other?")
    assert [client.post(at("remove-case", each.pk)).status_code for each in (own, other)] == [302, 403]
    assert list(StoredCase.objects.all()) == [other]


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"outcome": "answer"}, "outcome"),
        ({"outcome": "decline", "items": ["qa:parking"]}, "outcome"),
        ({"outcome": "decline", "user": "nobody"}, "user"),
        ({"outcome": "answer", "items": ["qa:discount"]}, "user"),
    ],
)
def test_a_case_that_cannot_pass_is_refused_beside_its_field(client, author, typed, field):
    client.force_login(author)
    page = client.post(at("new-case"), {"question": "Kept?"} | typed)
    assert list(page.context["form"].errors) == [field]
    assert "Kept?" in page.text


def test_cases_about_restricted_items_are_hidden_outside_their_groups(client, author, stranger, add):
    hidden = [add("Secret one?", qa("discount"), user="asker"), add("Secret two?", forbid=["Twelve"])]
    add("Open?", qa("parking"))
    client.force_login(author)
    assert len(client.get(at("cases")).context["rows"]) == 3

    client.force_login(stranger)
    page = client.get(at("cases"))
    assert "Open?" in page.text and "Secret" not in page.text
    assert DISCOUNT not in client.get(at("new-case")).text
    for stored in hidden:
        client.post(at("remove-case", stored.pk))
    assert StoredCase.objects.count() == 3


def test_measures_cases_and_left_out_questions(client, author, add):
    add(WARRANTY, qa("warranty"))
    add(PARKING)
    add("And the other?", history=[WARRANTY])
    page = measured(client, author)

    assert page.context["counts"] == {"cases": 2, "phrasings": 2, "items": 3}
    assert [(trial.question, given.item.key) for trial, given in page.context["mistakes"]] == [(PARKING, "parking")]
    settings = client.get(at("accuracy"), {"sample": "cases"}).context["settings"]
    assert [(each.current, str(each.point.wrong), str(each.point.right)) for each in settings] == [
        (current, "50.0%", "100.0%") for current in (False, True, False)
    ]
    left_out = [trial for trial in Measurement.objects.get().trials if trial["origin"] == "phrasings"]
    assert all(trial["right"] and trial["confidence"] < 1 for trial in left_out)


def test_goes_out_of_date_with_the_items_but_not_with_the_strictness(client, author, agent):
    assert "Out of date" not in measured(client, author).text
    publish("agent", "desk", **agent.item.live().content | {"strictness": "strict"})
    page = client.get(at("accuracy"))
    assert "Strict (in use)" in page.text and "Out of date" not in page.text
    publish("qa", "parking", questions=[PARKING], answer="In front.")
    assert "Out of date" in client.get(at("accuracy")).text


def test_a_measurement_tells_nobody_of_items_hidden_from_them(client, author, stranger, add):
    add(DISCOUNT, user="asker")
    assert DISCOUNT in measured(client, author).text

    client.force_login(stranger)
    assert "Not measured yet" in client.get(at("accuracy")).text
    page = measured(client, stranger)
    assert page.context["counts"]["items"] == 2
    assert DISCOUNT not in page.text


def test_shows_progress_and_starts_one_job_at_a_time(client, author):
    client.force_login(author)
    client.post(at("measure"))
    assert "Waiting for the worker" in client.post(at("measure"), follow=True).text
    queue.run(Measurement.objects.get().job_id)
    assert client.get(at("progress")).headers["HX-Refresh"] == "true"


def test_the_curve_answers_the_surest_first():
    trials = [Trial("cases", "q", 1, sure, True, right, not right) for sure, right in ((0.3, False), (0.9, True))]
    trials.append(Trial("cases", "q", None, 0, True, False, True))
    assert [(p.answered.count, p.wrong.count) for p in curve_of(trials)] == [(0, 0), (1, 0), (2, 1), (2, 1)]
