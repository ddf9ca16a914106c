import pytest

from kb.errors import Invalid, Problem
from kb.jobs import queue
from kb.jobs.models import Job
from kb.planner.models import Turn
from kb.quality.impact import staging
from kb.quality.impact.near_misses import near_misses_of
from kb.quality.impact.report import Likeness
from kb.quality.impact.showing import findings_for
from kb.quality.impact.trying import try_revision
from kb.quality.store import remove_case
from kb.review import drafting, impacts, publishing
from kb.review.models import Impact
from tests.content import draft, publish, submitted
from tests.quality.impact.conftest import HOURS, OIL, SHIPPED, measured, qa
from tests.quality.impact.test_trying import guide, live
from tests.shop import GUIDE


def approve(revision, actor, **options):
    return publishing.approve(revision, actor=actor, seen_hash=revision.content_hash, **options)


def thief():
    return submitted("qa", "thief", questions=[HOURS], answer="Never.", joins=["desk"])


def effects(report):
    return {change.case: change.effect for change in report.changes if change.case}


def test_with_no_case_at_stake_submitting_starts_nothing(shop, reviewer):
    revision = thief()
    assert not Impact.objects.exists() and not Job.objects.filter(name=impacts.JOB).exists()
    assert approve(revision, reviewer)


def test_approval_waits_for_the_preview_and_then_for_a_reason(shop, case, reviewer):
    stolen = case(HOURS, qa("hours"))
    revision = thief()
    with pytest.raises(Problem, match="still running"):
        approve(revision, reviewer)
    Job.objects.filter(name=impacts.JOB).update(state="failed")
    with pytest.raises(Problem, match=r"failed.*Run the preview"):
        approve(revision, reviewer)
    assert effects(measured(revision)) == {stolen.pk: "broken"}
    with pytest.raises(Invalid, match="breaks a stored case"):
        approve(revision, reviewer)
    assert approve(revision, reviewer, override="The workshop has closed.")


def test_a_result_lapses_when_cases_or_settings_change_but_not_for_other_items(shop, agent, case, scope, reviewer):
    revision = thief()
    stolen = case(HOURS, qa("hours"))
    with pytest.raises(Problem, match="has not been run"):
        impacts.broken_cases(revision)
    measured(revision)
    publish("qa", "parking", questions=["Where can visitors park?"], answer="Behind the depot.")
    assert impacts.broken_cases(revision) == 1
    case("How much does the TR-10 weigh?", qa("weight-10"))
    with pytest.raises(Problem, match="changed after"):
        impacts.broken_cases(revision)
    measured(revision)
    remove_case(scope().agent, stolen.pk, actor=reviewer)
    assert impacts.broken_cases(revision) == 0
    publish("agent", "desk", **live(agent) | {"strictness": "lenient"})
    with pytest.raises(Problem, match="changed after"):
        impacts.broken_cases(revision)


def test_only_cases_within_reach_are_asked(shop, case, outsider, monkeypatch):
    case("How much does the TR-10 weigh?", qa("weight-10"), user="asker")
    case("What time do you open?", user="outsider")
    fixed = case("Where can visitors park?", user="asker", expect=[qa("hours")])
    asked, real = [], staging.rehearse_traced
    monkeypatch.setattr(
        staging, "rehearse_traced", lambda scope, text, *rest: asked.append(text) or real(scope, text, *rest)
    )
    publish("qa", "hours", questions=[HOURS], answer="Nine to five.", groups=["sales"])
    revision = submitted("qa", "hours", questions=[HOURS, "Where can visitors park?"], answer="Here.", groups=["sales"])
    assert effects(measured(revision)) == {fixed.pk: "fixed"}
    assert {text for text in asked if "workshop" not in text} == {"Where can visitors park?"}


def test_a_document_breaks_its_own_cases_and_those_of_what_it_suspends_elsewhere(shop, case, scope, operator):
    evidence = {"document": "guide", "quote": "lasts three years"}
    term = publish("qa", "term", questions=["How long is the term?"], answer="Three years.", evidence=evidence)
    quoted = case(OIL, {"kind": "documents", "document": "guide", "answers": ["200 kilometres"]})
    resting = case("How long is the term?", qa("term"))
    other = publish("agent", "other", name="Other", bundle={"qa": ["term"]})
    resting.agent = other.item
    resting.save()
    waiting = guide(GUIDE.replace("200", "350").replace("three", "four"))
    revision = drafting.submit(waiting, actor=operator, seen_hash=waiting.content_hash)
    assert not revision.indexed
    report = measured(revision)
    assert effects(report) == {quoted.pk: "broken", resting.pk: "broken"} and report.suspends == [term.pk]
    assert "kilometres" not in report.model_dump_json()
    row = findings_for(operator, revision, report, ["desk"]).cases[0]
    assert "200 kilometres" in row.before[0].text and "350 kilometres" in row.after[0].text


def test_a_template_a_source_and_an_agent_each_break_a_case_of_rows(shop, agent, case, operator):
    rows = case(SHIPPED, {"kind": "sql", "key": "shipped", "rows": [[16]]}, user="asker")
    template, source = live(shop["shipped"]), shop["shipped"].dependencies.get().on.live().content
    table = {"columns": source["tables"]["shipments"]["columns"]}
    for kind, key, content in [
        ("sql", "shipped", template | {"sql": template["sql"].replace("SUM", "MAX")}),
        ("source", "shop", source | {"tables": {"shipments": table}}),
        ("agent", "desk", live(agent) | {"groups": ["board"]}),
    ]:
        revision = submitted(kind, key, **content)
        assert effects(measured(revision)) == {rows.pk: "broken"}, kind
        drafting.withdraw(revision, actor=operator, seen_hash=revision.content_hash)
    assert measured(submitted("agent", "desk", **live(agent) | {"name": "Front desk"})).changes == []


def test_a_case_whose_source_is_down_counts_as_broken(shop, case, settings):
    rows = case(SHIPPED, {"kind": "sql", "key": "shipped", "rows": [[16]]}, user="asker")
    revision = submitted("sql", "shipped", **live(shop["shipped"]) | {"questions": [SHIPPED]})
    (settings.KB_SQLITE_FOLDER / "shop.sqlite").unlink()
    assert effects(measured(revision)) == {rows.pk: "unchecked"}
    assert impacts.broken_cases(revision) == 1


def test_each_viewer_sees_only_their_share_and_deleted_questions_go(shop, case, ask, reviewer, person):
    margin = "What is our margin on helmets?"
    case(margin, qa("margin"), user="asker")
    ask(margin), ask("Where can visitors park?"), ask(HOURS)
    revision = submitted("qa", "new", questions=[margin, "Where can visitors park?"], answer="Here.", joins=["desk"])
    report = measured(revision)
    assert "park" not in report.model_dump_json()

    def seen(viewer):
        found = findings_for(viewer, revision, report, ["desk"])
        return len(found.cases), {row.question for row in found.questions}, [said.title for _, said in found.collisions]

    assert seen(reviewer) == (1, {margin, "Where can visitors park?"}, [margin])
    assert seen(person("far", roles=["reviewer"])) == (0, {"Where can visitors park?"}, [])
    Turn.objects.all().delete()
    assert seen(reviewer)[1] == set()


def test_a_refusal_tells_nothing_of_the_hidden_item_behind_it(shop, ask, operator, reviewer, person):
    margin = "What is the margin on helmets?"
    publishing.suspend(shop["margin"], actor=operator, cause="Its source changed.", because_of=shop["guide"].item)
    assert ask(margin)["reason"] == "suspended"
    revision = submitted("qa", "new", questions=[margin], answer="Here.", joins=["desk"])
    report = measured(revision)
    assert [row.question for row in findings_for(reviewer, revision, report, ["desk"]).questions] == [margin]
    assert findings_for(person("far", roles=["reviewer"]), revision, report, ["desk"]).questions == []


def test_a_revision_that_starts_later_is_judged_on_its_first_day(shop, case, reviewer):
    held = case(HOURS, qa("hours"))
    later = {"questions": [HOURS], "answer": "Never.", "valid_from": "2090-01-01"}
    assert effects(measured(submitted("qa", "thief", joins=["desk"], **later))) == {held.pk: "broken"}
    revision = submitted("qa", "hours", **later)
    assert effects(measured(revision)) == {held.pk: "changed"}
    tried = try_revision(revision, "desk", HOURS, actor=reviewer)
    assert tried.reply["parts"][0]["text"] == "Never."
    assert tried.caveats == ["Asked as on its first day, 1 January 2090."]


def test_duplicates_are_found_by_meaning_and_by_answer(shop):
    revision = draft("qa", "twin", questions=["When is your workshop open?"], answer="11 kg.", joins=["desk"])
    found = {each.revision: each.likeness for each in measured(revision).collisions}
    # How sure the matcher is of a rewording is not the point here.
    assert found.pop(shop["hours"].pk) in (Likeness.ANSWERS, Likeness.CLOSE)
    assert found == {shop["weight-10"].pk: Likeness.ANSWER}


def test_a_result_counts_only_for_the_content_that_was_measured(shop):
    impacts.start(draft("qa", "hours", questions=[HOURS], answer="One."))
    changed = draft("qa", "hours", questions=[HOURS], answer="Two.")
    queue.run(Impact.objects.get().job_id)
    assert Impact.objects.get().broken_cases is None and impacts.status_of(changed).stand == "missing"


@pytest.mark.parametrize(
    ("phrasings", "expected"),
    [
        (["Is the TR-10 sold?"], ["Is the TR-20 sold?"]),
        (["Is the TR-10 sold?", "Is the TR-20 sold?"], ["Is the TR-30 sold?"]),
        (["Fee for 1,500 units in 2024?"], ["Fee for 3000 units in 2024?", "Fee for 1,500 units in 2023?"]),
        (["Maximum load?"], ["Minimum load?"]),
        (["How do I turn on the light?"], ["How do I turn off the light?"]),
        (["Open a full-time account?"], ["Close a full-time account?", "Open a part-time account?"]),
        (["Who are you?"], []),
    ],
)
def test_near_misses_differ_in_one_place(phrasings, expected):
    assert [question for question, _ in near_misses_of(phrasings)] == expected
