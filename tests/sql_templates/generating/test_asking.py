import json

from kb.review import kinds
from kb.review.models import Revision
from tests.chat_server import KEY, said
from tests.content import draft

LARGE = {
    "title": "Large harvests",
    "questions": ["List the harvests with more than 4 crates"],
    "sql": "SELECT crop, picked_on, crates FROM harvests WHERE crates > :least ORDER BY crates DESC",
    "parameters": [{"name": "least", "type": "integer", "column": None, "optional": False, "default": None}],
    "droppable": [],
}
BRANCH = {"name": "branch", "type": "value", "column": "loans.branch", "optional": True, "default": None}
TWICE = "SELECT SUM(l.principal) AS lent FROM loans AS l JOIN repayments AS r ON r.loan_id = l.id"
HOSTILE = {
    "write": ({"sql": "DELETE FROM harvests"}, "SELECT"),
    "two statements": ({"sql": "SELECT crop FROM harvests; DROP TABLE farms"}, "exactly one"),
    "hidden column": ({"sql": "SELECT secret_bonus FROM harvests"}, "secret_bonus"),
    "hidden table": ({"sql": "SELECT salary FROM payroll"}, "payroll"),
    "counts twice": ({"sql": TWICE}, "one-to-many"),
    "placeholder": ({"sql": "SELECT crop FROM harvests", "questions": ["List {crop}"]}, "placeholder"),
    "not text": ({"sql": "SELECT '\0'"}, "not text"),
    "no questions": ({"questions": []}, "questions"),
    "filtered value": (
        {
            "sql": "SELECT id FROM loans WHERE branch IN (:branch)",
            "parameters": [BRANCH],
            "questions": ["List the loans in Queensland"],
        },
        "row filter",
    ),
}


def test_what_the_model_writes_is_vetted_and_only_a_candidate(source, generate, provider):
    bad = [LARGE | {"title": title, "parameters": []} | change for title, (change, _) in HOSTILE.items()]
    provider.replies.append(said({"templates": [*bad, LARGE, LARGE | {"title": "again"}]}))
    findings = generate(source, "harvests", "loans", ask_chat_model=True)

    assert [each.title for each in findings.candidates if each.by_model] == ["Large harvests"]
    reasons = {each.title: each.reason for each in findings.left_out if each.by_model}
    assert "already answers" in reasons.pop("again")
    assert {title: reason for title, reason in reasons.items() if HOSTILE[title][1] not in reason} == {}
    assert reasons.keys() == HOSTILE.keys()
    assert not Revision.objects.of(kinds.TEMPLATE).exists()

    [sent] = provider.received
    material = json.loads(sent["body"]["messages"][1]["content"])
    assert material["tables"].keys() == {"harvests", "farms", "loans"}
    assert material["tables"]["harvests"]["columns"]["farm_id"] == {"type": "integer", "references": "farms.id"}
    body = json.dumps(sent["body"])
    for private in ("secret_bonus", "bank_account", "payroll", "quince", "Oakdene", "Highland", "QLD", ".sqlite", KEY):
        assert private not in body


def test_the_model_is_asked_only_when_the_analyst_wants_it(source, generate, provider):
    assert generate(source, "farms").candidates
    assert provider.received == []


def test_the_source_of_an_agent_without_outside_models_is_not_described(source, generate, provider):
    draft(kinds.AGENT, "vault", name="Vault", outside_models=False, bundle={kinds.SOURCE: [source.item.key]})
    findings = generate(source, "farms", ask_chat_model=True)
    assert findings.candidates and "may not be described" in findings.trouble
    assert provider.received == []
