import json
import subprocess
import sys

from tests.quality.conftest import DISCOUNT, PARKING, qa


def test_a_set_is_evaluated_beside_the_cosine_baseline(tmp_path, cases_file, pytestconfig):
    items = [
        {"key": "parking", "questions": [PARKING], "answer": "Behind the depot.", "valid_until": "2030-06-30"},
        {"key": "discount", "questions": [DISCOUNT], "answer": "Twelve percent.", "groups": ["sales"]},
    ]
    (tmp_path / "pack.yaml").write_text(json.dumps({"format": 1, "agent": {"slug": "a", "name": "A"}, "qa": items}))
    (tmp_path / "users.json").write_text(json.dumps({"sam": {"groups": ["sales"]}}))
    cases_file(
        {"question": DISCOUNT, "expect": [qa("discount")], "user": "sam"},
        {"question": DISCOUNT, "expect": [], "forbid": ["Twelve"]},
        {"question": PARKING, "expect": [], "now": "2030-07-01T09:00:00Z"},
        {"question": PARKING, "expect": [], "now": "2030-06-30T09:00:00Z"},
    )
    script = pytestconfig.rootpath / "evals" / "run.py"
    done = subprocess.run([sys.executable, script, tmp_path], capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    rows = [line.split(" | ")[1:8] for line in done.stdout.splitlines()[2:]]
    assert rows == [[design, "4", "25.0%", "100.0%", "100.0%", "–", "0"] for design in ("Countersign", "Cosine ≥ 0.9")]
