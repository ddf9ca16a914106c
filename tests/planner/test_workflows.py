import pytest

from kb.errors import Invalid
from kb.planner.workflow import WorkflowContent
from kb.planner.workflow_kind import WorkflowForm
from kb.review import publishing
from tests.content import draft, publish
from tests.shop import keys

STEPS = [
    {"kind": "sql", "key": "shipped", "parameters": {"period": "last month"}},
    {"kind": "qa", "key": "hours"},
    {"kind": "qa", "key": "weight-10"},
    {"kind": "qa", "key": "margin"},
]
ASKED = "Run the monthly review for NSW"


@pytest.fixture
def review(shop):
    return publish("workflow", "review", questions=["Run the monthly review for Victoria"], steps=STEPS)


def test_workflow_runs_its_steps_with_the_askers_values(review, ask):
    reply = ask(ASKED)
    assert keys(reply) == ["shipped", "hours", "weight-10", "margin"]
    assert reply["parts"][0]["rows"] == [[7]]


def test_value_that_no_step_uses_is_not_ignored(review, ask):
    assert ask(f"{ASKED} for January")["parts"] == []


def test_workflow_never_runs_in_part(review, ask, outsider, shop, reviewer):
    hidden = ask(ASKED, user=outsider)
    assert (hidden["parts"], hidden["options"]) == ([], [])
    publishing.retire(shop["hours"], actor=reviewer, reason="Closed.")
    assert ask(ASKED)["reason"] == "suspended"


@pytest.mark.parametrize(
    ("step", "message"),
    [({"kind": "qa", "key": "absent"}, "does not exist"), (STEPS[0] | {"parameters": {"x": 1}}, "no parameter 'x'")],
)
def test_bad_step_is_named(shop, step, message):
    with pytest.raises(Invalid, match=f"steps.0: .*{message}"):
        draft("workflow", "review", questions=["Review"], steps=[step])


def test_form_keeps_and_reads_fixed_values(review, author):
    blank = WorkflowForm(actor=author, before=review.content)
    data = {field.name: field.value() or "" for field in blank if field.name != "groups"}
    form = WorkflowForm(
        data | {"steps_4": "sql:shipped", "values_4": "state = NSW | VIC"}, actor=author, before=review.content
    )
    assert form.is_valid()
    added = {"kind": "sql", "key": "shipped", "parameters": {"state": ["NSW", "VIC"]}}
    assert WorkflowContent.parse(form.content()).stored()["steps"] == [*STEPS, added]
