import json

import pytest
from click.testing import CliRunner

from kb.audit.models import Event
from kb.cli import kb
from kb.errors import Problem
from kb.planner.models import Conversation
from kb.quality.models import StoredCase
from tests.content import publish
from tests.quality.conftest import DISCOUNT, PARKING, WARRANTY, qa

RIGHT = {"id": "right", "question": WARRANTY, "tag": "exact", "expect": [qa("warranty")]}
WRONG = {"id": "wrong", "question": PARKING, "expect": []}
MISSED = {"id": "missed", "question": DISCOUNT, "expect": [qa("discount")]}
pytestmark = pytest.mark.usefixtures("desk")


def run(*words):
    return CliRunner().invoke(kb, ["eval", "--agent", "desk", *map(str, words)], catch_exceptions=False)


def test_reports_in_total_and_by_tag_and_leaves_no_conversation(cases_file):
    path = cases_file(RIGHT, WRONG, MISSED, MISSED | {"id": "member", "user": "asker"})
    report = json.loads(run(path, "--json").stdout)

    assert [case["mark"] for case in report["cases"]] == ["right", "wrong", "missed", "right"]
    assert report["total"]["wrong"] == {"count": 1, "of": 4, "percent": 25}
    assert report["total"]["false_refusals"] == {"count": 1, "of": 3, "percent": 33.33}
    assert report["total"]["plan_accuracy"]["percent"] == 50
    assert report["tags"]["exact"]["right"]["percent"] == 100
    assert "expected no answer\n         got qa parking" in run(path).stdout
    assert not Conversation.objects.exists()


@pytest.mark.parametrize(
    ("cases", "options", "status"),
    [
        ([RIGHT, MISSED], [], 0),
        ([RIGHT, WRONG], [], 1),
        ([RIGHT, WRONG], ["--max-wrong", 50], 0),
        ([RIGHT, WRONG], ["--max-wrong", 49], 1),
        ([RIGHT, WRONG], ["--min-right", 10], 1),
        ([RIGHT, MISSED], ["--min-right", 51], 1),
        ([RIGHT | {"forbid": ["ten years"]}], ["--max-wrong", 100], 1),
        ([RIGHT], ["--max-wrong", "nan"], 2),
    ],
)
def test_exit_status(cases_file, cases, options, status):
    assert run(cases_file(*cases), *options).exit_code == status


def test_a_baseline_allows_known_faults_and_no_new_ones(cases_file, tmp_path):
    path, baseline = cases_file(RIGHT, WRONG), tmp_path / "baseline.json"
    assert run(path, "--save-baseline", baseline).exit_code == 0
    assert run(path, "--baseline", baseline).exit_code == 0
    accepted = baseline.read_text()

    publish("qa", "warranty", questions=[WARRANTY], answer="Ten years.", groups=["sales"])
    worse = run(path, "--baseline", baseline, "--save-baseline", baseline)
    assert worse.exit_code == 1
    assert "right was right, and is now missed." in worse.stdout
    assert baseline.read_text() == accepted


def test_a_crash_does_not_pass_for_a_refusal(cases_file, monkeypatch):
    monkeypatch.setattr("kb.planner.stages.stock_of", lambda scope: 1 / 0)
    result = run(cases_file(WRONG))
    assert result.exit_code == 1
    assert "could not be asked" in result.stdout


def test_stored_cases_are_loaded_once_and_run_without_a_file(cases_file):
    with pytest.raises(Problem, match="no stored cases"):
        run()
    assert "2 added" in run(cases_file(RIGHT, WRONG), "--store").stdout
    assert run().exit_code == 1
    assert "1 replaced, 1 unchanged" in run(cases_file(RIGHT, WRONG | {"expect": [qa("parking")]}), "--store").stdout
    assert run().exit_code == 0
    happenings = Event.objects.filter(happening__startswith="case").order_by("number")
    assert [event.happening for event in happenings] == ["case_added", "case_added", "case_removed", "case_added"]


@pytest.mark.parametrize(
    ("fault", "options", "cause"),
    [
        ({"expect": [qa("gone")]}, ["--store"], "expect.0"),
        ({"user": "nobody"}, ["--store"], "user"),
        ({"user": "nobody"}, [], "user"),
    ],
)
def test_an_unknown_name_is_refused_with_its_line(cases_file, fault, options, cause):
    with pytest.raises(Problem, match=f"line 2: {cause}: "):
        run(cases_file(RIGHT, WRONG | fault), *options)
    assert not StoredCase.objects.exists()
