"""From a refused question to an approved workflow, through the pages."""

import pytest
from django.urls import reverse

from kb.errors import Forbidden, Invalid, Problem, Stale
from kb.operations import switching
from kb.planner.answering import answer
from kb.planner.models import Conversation, Turn
from kb.planner.saved_plans import saving
from kb.planner.saved_plans.models import SavedPlan
from kb.planner.saved_plans.saving import save_plan
from kb.planner.saved_plans.tasks import tell_of_workflows
from kb.review import publishing
from kb.review.models import Revision
from kb.review.notices import notices_for
from tests.content import publish
from tests.review.console.pages import address, as_user, decide
from tests.shop import NOW, keys

FACTS = "When is the workshop open? How much does the TR-10 weigh? What is our margin on helmets?"
LONG = f"How many units did we ship to NSW last month? {FACTS}"
KEYS = ["shipped", "hours", "weight-10", "margin"]


def press_save(user, turn_id, **data):
    return as_user(user).post(reverse("workflows:save", args=["desk", turn_id]), data, headers={"HX-Request": "true"})


def told(user):
    tell_of_workflows()
    return [(notice.headline, notice.text) for notice in notices_for(user).order_by("pk")]


def test_refused_plan_is_saved_approved_and_run_for_each_asker(shop, ask, asker, reviewer, outsider, person):
    refused = ask(LONG)
    assert (refused["reason"], refused["parts"]) == ("too_many_steps", [])
    assert [step["key"] for step in refused["proposal"]] == KEYS
    chat = reverse("chat:conversation", args=["desk", refused["conversation"]])
    assert "Save as a workflow" in as_user(asker).get(chat).text

    assert press_save(outsider, refused["id"], name="Mine").status_code == 404
    assert "Give it a name" in press_save(asker, refused["id"], name=" ").text
    for name in ("Shop review", "Another name"):
        assert "waiting for review" in press_save(asker, refused["id"], name=name, steps="qa:warranty-20").text
    revision = Revision.objects.of("workflow").get()
    assert (revision.state, revision.author, revision.joins) == ("submitted", asker, ["desk"])
    assert revision.content == {
        "questions": ["Shop review for NSW, last month"],
        "steps": [{"kind": "sql", "key": "shipped"}, *({"kind": "qa", "key": key} for key in KEYS[1:])],
        "groups": ["sales"],
    }
    assert (ask(LONG)["parts"], told(asker)) == ([], [])

    decide(reviewer, revision, "approve")
    assert [headline for headline, _ in told(asker)] == [headline for headline, _ in told(asker)] == ["Workflow ready"]
    assert "Run it" in as_user(asker).get(chat).text
    assert keys(ask(revision.title, pick=("workflow", revision.item.key))) == KEYS
    for question, units in [
        (LONG, 7),
        (LONG.replace("NSW", "Victoria"), 9),
        ("Shop review for NSW this month", 100),
        ("Shop review last month", 16),
    ]:
        reply = ask(question)
        assert (keys(reply), reply["parts"][0]["rows"]) == (KEYS, [[units]]), question
    northerner = person("northerner", groups=["sales"], attributes={"states": ["QLD"]})
    assert ask("Shop review last month", user=northerner)["parts"][0]["rows"] == [[50]]
    assert ask("Shop review")["parts"] == []

    hidden = ask(LONG, user=outsider)
    assert (hidden["parts"], hidden["proposal"], ask(revision.title, user=outsider)["parts"]) == ([], [], [])
    publishing.retire(shop["hours"], actor=reviewer, reason="Closed.")
    assert ask(revision.title)["parts"] == ask(LONG)["parts"] == []
    assert "Run it" not in as_user(asker).get(chat).text


def test_nobody_approves_their_own_words_and_the_asker_hears_the_outcome(shop, ask, asker, reviewer, person):
    press_save(asker, ask(LONG)["id"], name="Shop review")
    first = Revision.objects.of("workflow").get()
    editor = as_user(reviewer).get(address("edit", first))
    assert "You are the only reviewer" in editor.text
    data = {field.name: field.value() for field in editor.context["form"] if field.value()}
    data |= {"values_0_period": "last month", "seen_hash": first.content_hash, "joins": "desk", "then": "submit"}
    as_user(reviewer).post(address("edit", first), data)
    edited = first.item.open()
    assert decide(reviewer, edited, "approve").status_code == 403
    assert told(asker) == []
    decide(person("second", roles=["reviewer"], groups=["sales"]), edited, "approve")
    assert told(asker)[0][0] == "Workflow ready"
    assert ask("Shop review for Victoria")["parts"][0]["rows"] == [[9]]

    # The workflow fixes another period, so this is a new plan.
    turn = ask(LONG.replace("last month", "this month"), user=reviewer)
    assert turn["parts"] == []
    press_save(reviewer, turn["id"], name="Running totals")
    own = Revision.objects.of("workflow").get(state="submitted")
    assert decide(reviewer, own, "approve").status_code == 403
    decide(reviewer, own, "reject", reason="Too like the shop review.")
    assert told(reviewer)[-1][1].endswith("The reviewer says: Too like the shop review.")


def test_values_that_differ_between_steps_stay_fixed(shop, scope):
    asked = "How many units did we ship to NSW last month? How many units did we ship to Victoria last month?"
    turn = answer(scope(now=NOW), f"{asked} When is the workshop open? What is the warranty on the TR-20?")
    for name, cause in [
        ("TR-10 check", "holds a value"),
        ("When is the workshop open?", "another"),
        ("x" * 101, "100"),
    ]:
        with pytest.raises(Invalid, match=cause):
            save_plan(scope(now=NOW), turn, name)
    content = save_plan(scope(now=NOW), turn, "State comparison").workflow.latest().content
    assert (content["questions"], content.get("groups")) == (["State comparison for last month"], None)
    assert [step.get("parameters") for step in content["steps"]] == [{"state": "NSW"}, {"state": "VIC"}, None, None]


def test_breakdown_that_was_asked_for_is_kept(shop, scope, ask, reviewer):
    sql = "SELECT model, COUNT(*) AS deliveries FROM shipments GROUP BY model"
    publish("sql", "count", source="shop", questions=["How many deliveries by model?"], sql=sql, droppable=["model"])
    turn = answer(scope(), f"How many deliveries by model? {FACTS}")
    revision = save_plan(scope(), turn, "Depot report").workflow.open()
    decide(reviewer, revision, "approve")
    assert revision.title == "Depot report by model"
    assert ask(revision.title)["parts"][0]["columns"] == ["model", "deliveries"]


def test_saving_is_bounded_and_needs_a_current_plan_of_ones_own(shop, scope, ask, reviewer, person, monkeypatch):
    def turn(question, **options):
        return Turn.objects.get(pk=ask(question, **options)["id"])

    first, other = turn(LONG), f"What is the warranty on the TR-20? {FACTS}"
    with pytest.raises(Forbidden):
        save_plan(scope(reviewer), first, "Shop review")
    with pytest.raises(Problem, match="no plan"):
        save_plan(scope(), turn("When is the workshop open?"), "Opening")
    saved = save_plan(scope(), first, "Shop review")
    assert save_plan(scope(), turn(LONG), "Same steps").workflow == saved.workflow

    monkeypatch.setattr(saving, "MOST_WAITING", 1)
    monkeypatch.setattr(saving, "MOST_A_DAY", 2)
    Conversation.objects.all().delete()
    with pytest.raises(Problem, match="waiting for review"):
        save_plan(scope(), turn(other), "Facts")
    decide(reviewer, saved.workflow.open(), "reject", reason="No.")
    with pytest.raises(Problem, match="a day"):
        save_plan(scope(), turn(other), "Facts")

    both = person("both", groups=["sales", "workshop"])
    stale = turn(other, user=both)
    publish("qa", "hours", questions=["When is the workshop open?"], answer="Ten to six.", groups=["workshop"])
    with pytest.raises(Stale):
        save_plan(scope(both), stale, "Facts")
    # No group may read every step, so no restriction would be tight enough.
    reply = ask(other, user=both)
    assert (reply["reason"], reply["proposal"]) == ("too_many_steps", [])
    assert (Revision.objects.of("workflow").count(), SavedPlan.objects.count()) == (1, 2)


def test_a_stopped_agent_takes_no_plan(shop, ask, asker, operator):
    refused = ask(LONG)
    switching.stop("agent", "desk", actor=operator)
    assert "stopped by an admin" in press_save(asker, refused["id"], name="Shop review").text
    assert not Revision.objects.of("workflow").exists()
