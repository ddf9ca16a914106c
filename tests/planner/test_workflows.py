import pytest

from kb.errors import Invalid
from kb.review import publishing
from tests.content import draft, publish
from tests.review.console.pages import address, as_user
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


def test_form_picks_orders_and_removes_steps_and_fixes_and_frees_values(review, author):
    client, url = as_user(author), address("edit", review)
    data = {field.name: field.value() for field in client.get(url).context["form"] if field.value()}
    assert data["values_0_period"] == "last month"
    data |= {"seen_hash": review.content_hash, "steps_5": "sql:shipped"}

    refreshed = client.post(url, data | {"refresh": "steps"}).text
    assert ('name="values_5_state"' in refreshed, 'name="steps_7"' in refreshed) == (True, True)
    for field, typed in [("values_5_state", "Narnia"), ("values_5_period", "soonish")]:
        assert list(client.post(url, data | {field: typed}).context["form"].errors) == [field]
    nothing = {f"remove_{i}": "on" for i in range(6)}
    assert "at least one step" in client.post(url, data | nothing).text
    assert review.item.open() is None

    changes = {"values_0_period": "", "remove_1": "on", "place_3": 1, "values_5_state": "NSW | Victoria"}
    page = client.post(url, data | changes, follow=True).text
    added = {"kind": "sql", "key": "shipped", "parameters": {"state": ["NSW", "Victoria"]}}
    assert review.item.open().content["steps"] == [STEPS[3], {"kind": "sql", "key": "shipped"}, STEPS[2], added]
    assert "How much does the TR-10 weigh?" in page


def test_any_way_of_setting_it_going_runs_it_and_no_other_verb_does(review, ask):
    assert ask("Could you put together the monthly review for the NSW state?")["parts"][0]["rows"] == [[7]]
    assert ask("Cancel the monthly review for NSW")["parts"] == []
