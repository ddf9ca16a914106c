import json

import pytest

from tests.content import publish

WARRANTY = "What is the warranty on the BC-200?"
PARKING = "Where can visitors park?"
DISCOUNT = "What is the partner discount?"


def qa(key):
    return {"kind": "qa", "key": key}


@pytest.fixture
def desk(agent, scope):
    warranty = [WARRANTY, "How long is the warranty on the BC-200?"]
    publish("qa", "warranty", questions=warranty, answer="Ten years.")
    publish("qa", "parking", questions=[PARKING], answer="Behind the depot.")
    publish("qa", "discount", questions=[DISCOUNT], answer="Twelve percent.", groups=["sales"])
    return scope().agent


@pytest.fixture
def cases_file(tmp_path):
    def write(*cases):
        path = tmp_path / "cases.jsonl"
        path.write_text("".join(json.dumps(case) + "\n" for case in cases))
        return path

    return write
