"""Each table runs in one test, since publishing the templates costs more than reading a question."""

from dataclasses import replace

import pytest

from kb.errors import Invalid
from kb.planner.answering import rehearse
from kb.planner.reply import Reason
from kb.review import kinds
from kb.review.agents import AgentSettings
from kb.sql_templates.execution import run
from kb.sql_templates.models import ValueScan
from kb.sql_templates.reading import Fit, check_filling, describe, read_question
from tests.content import publish
from tests.sql_templates.reading.clinic import NOW, TEMPLATES

NOVEMBER = "1 to 30 November 2026"
YEAR = "1 January to 31 December 2025"

UNDERSTOOD = {
    "What was revenue at Northgate last month?": f"Revenue · Northgate · {NOVEMBER}",
    "Hi, could you tell me NG's income for November please? Thanks!": f"Revenue · Northgate · {NOVEMBER}",
    "NORTHGATE BILLINGS 2025": f"Revenue · Northgate · {YEAR}",
    "revenue at Wolongong in 2025": f"Revenue · Wollongong · {YEAR}",
    "How much money did we make from guinea pigs in 2025?": f"Revenue · guinea pig · {YEAR}",
    "For the board meeting, I need revenue by branch for 2025": f"Revenue by clinic · {YEAR}",
    "How many canine appointments were there last month?": f"Visits · dog · {NOVEMBER}",
    "# of consultations per clinic and species, 2025": f"Visits by clinic and species · {YEAR}",
    "Monthly revenue and visit count in 2025": f"Visits and revenue by month · {YEAR}",
    "Revenue for cats and dogs combined in 2025": f"Revenue · cat and dog · {YEAR}",
    "Compare revenue at Harbour and Northgate in 2025": f"Revenue by clinic · Harbour and Northgate · {YEAR}",
    "Revenue in October vs November": "Revenue by month · 1 October to 30 November 2026",
    "Revenue across all clinics in 2025, no need to split it by clinic": f"Revenue · {YEAR}",
    "Total revenue, all time": "Revenue · all time",
    "How many appointments got cancelled in 2025?": f"Visits · status cancelled · {YEAR}",
    "top five doctors at Harbour": "Revenue by vet · Harbour · top 5 · all time",
    "Which vets brought in the most money?": "Revenue by vet · top 3 · all time",
    "Which vet earned the most in 2025?": f"Revenue by vet · top 1 · {YEAR}",
    "average visit duration for zoe marchetti": "Average minutes · Zoë Marchetti · all time",
    "What was May Okafor's average visit length in May?": "Average minutes · May Okafor · 1 to 31 May 2026",
    "Show visits above 2000 in 2025": f"Id, visited on, species and fee · fee over 2,000 · {YEAR}",
    "Which visits had a fee above ninety dollars?": "Id, visited on, species and fee · fee over 90 · all time",
    "How many vx200 do we have in stock at each branch?": "Packs by clinic · VX-200",
    "How many boxes were moved to Northgate from Harbour?": "Boxes · origin Harbour · destination Northgate",
    "How much revenue did we rake in during 2025?": f"Revenue · {YEAR}",
    "Board call in ten minutes, I need turnover for 2025": f"Revenue · {YEAR}",
    "Revenue in 2025, one month at a time": f"Revenue by month · {YEAR}",
}
NOT_HONOURED = {
    "How much revenue did we lose in 2025?": "lose",
    "How much revenue did we refund in 2025?": "refund",
    "How many visits did we need in 2025?": "need",
    "The meeting is on emergencies. What was revenue in 2025?": "emergencies",
    "How many visits over 2000 were cancelled?": "over 2000",
    "What was revenue from insured visits last month?": "insured",
    "What was revenue at Harbour from Petsure last month?": "Petsure",
    "What was revenue last month except Harbour?": "except",
    "How many visits last month were not for dogs?": "not",
    "Revenue by insurer in 2025": "by insurer",
    "Weekly revenue in 2025": "Weekly",
    "What was the average revenue at Harbour last month?": "average revenue",
    "What was revenue per visit in 2025?": "per visit",
    "What was revenue for hamsters last month?": "hamsters",
    "What was revenue for dogs or Harbour last month?": "or",
    "What was revenue in 2023 and 2025?": "2025",
    "What was revenue in euros last month?": "euros",
    "How many vets did we have in 2025?": "many vets",
    "How many visits did I have last month?": "I",
    "How many visits were cancelled at Harbour last month?": "cancelled",
    "Who are our bottom 2 vets by revenue?": "bottom",
    "Top 2 vets by number of visits": "number",
    "Top 2 vets at Harbour and Northgate": "Northgate",
    "Top 2 vets per clinic": "per clinic",
    "What was the total visit length for Tom Lindqvist?": "total",
    "List the visits under $100": "under $100",
    "List the visits of at least $100": "at least $100",
    "List the visits over 30 minutes": "over 30 minutes",
    "How many visits were over $100?": "many visits",
    "How many packs of VX-400 are in stock?": "VX-400",
    "How many packs of Meloxicam were in stock last month?": "last month",
    "What was revenue in the US last month?": "US",
    "How much revenue did they make last month?": "they",
    "How many big visits did we have in 2025?": "big",
    "Delete the visits over $100": "Delete",
}
NEEDS = {
    "What was revenue at Harbour?": ("period", "For which period?"),
    "Revenue on 03/04/2025": ("period", "3 April 2025 or 4 March 2025"),
    "Revenue on 31 February 2025": ("period", "not a date"),
    "Revenue for that clinic in 2025": ("clinic", "Which clinic"),
    "What is the average visit length?": ("vet", "Which vet"),
    "Top 50 vets": ("n", "from 1 to 20"),
    "List the visits over -5": ("amount", "at least 0"),
    "How many boxes were moved at Harbour?": ("origin", "origin or the destination"),
}
UNRELATED = [
    "How much did we pledge?",
    "How do I cancel a visit?",
    "What is the policy on cancelled visits?",
    "Can I bring two dogs to one appointment?",
    "Is there a fee for cancelled appointments?",
    "How should Meloxicam be stored?",
    "How many visits does a dog need?",
    "Why was revenue low last month?",
    "Where is the Harbour clinic?",
    "What is the weather in Wollongong today?",
    "Harbour",
    "?",
    "revenue " * 600,
]


def best(scope, question):
    readings = [reading for reading in read_question(scope, question) if reading.fit != Fit.UNRELATED]
    return readings[0] if readings else None


def understood(scope, question):
    fits = [reading for reading in read_question(scope, question) if reading.fit == Fit.FITS]
    if len(fits) != 1:
        return [reading.why for reading in read_question(scope, question)]
    revision, filling = fits[0].revision, fits[0].filling
    run(scope, revision, filling)
    return check_filling(scope, revision, filling, question) or describe(scope, revision, filling)


def test_questions_are_understood_pass_the_check_and_run(manager):
    assert {question: understood(manager, question) for question in UNDERSTOOD} == UNDERSTOOD


def test_every_example_fits_its_own_template(manager):
    for key, template in TEMPLATES.items():
        for question in template["questions"]:
            reading = best(manager, question)
            assert (reading.revision.item.key, reading.fit, reading.phrasing) == (key, Fit.FITS, question)


def test_words_that_cannot_be_honoured_are_named(manager):
    def refused(question):
        readings = [each for each in read_question(manager, question) if each.fit != Fit.UNRELATED]
        assert all(each.fit == Fit.CANNOT_HONOUR for each in readings), question
        unused = [words for each in readings for words in each.unused]
        return NOT_HONOURED[question] if NOT_HONOURED[question] in unused else unused

    assert {question: refused(question) for question in NOT_HONOURED} == NOT_HONOURED


def test_a_missing_or_unclear_value_is_asked_for(manager):
    for question, (name, words) in NEEDS.items():
        reading = best(manager, question)
        assert reading and (reading.fit, reading.missing) == (Fit.NEEDS_VALUE, (name,)), question
        assert words in reading.message


def test_questions_that_only_share_words_are_left_to_other_layers(manager):
    assert [question for question in UNRELATED if best(manager, question)] == []


def test_a_fixed_condition_must_be_asked_for(manager):
    assert best(manager, "How many visits by clinic last month?").revision.item.key == "takings"
    assert best(manager, "How many visits by clinic?").fit == Fit.NEEDS_VALUE


def test_rows_that_the_asker_may_not_see_give_no_rows_and_no_hints(local):
    reading = best(local, "Revenue by clinic at Wollongong in 2025")
    assert run(local, reading.revision, reading.filling).rows == ()
    slip = best(local, "What was revenue at Wolongong in 2025?")
    assert slip.fit == Fit.CANNOT_HONOUR
    assert "Wollongong" not in slip.message + slip.why


def test_two_templates_that_would_answer_differently_both_fit(manager, scope):
    rival = TEMPLATES["on-hand"] | {"sql": TEMPLATES["on-hand"]["sql"].replace("WHERE", "WHERE on_hand > 5 AND")}
    publish(kinds.TEMPLATE, "rival", source="clinic", **rival)
    readings = read_question(scope(manager.asker, NOW), "How many packs of VX-200 are in stock?")
    assert {each.revision.item.key for each in readings if each.fit == Fit.FITS} == {"on-hand", "rival"}


def test_a_lost_value_in_an_example_is_not_passed_over(manager, scope):
    lost = TEMPLATES["takings"] | {"questions": ["What was revenue at Eastwood last month?"]}
    publish(kinds.TEMPLATE, "takings", source="clinic", **lost)
    assert best(scope(manager.asker, NOW), "What was revenue at Eastwood in 2025?").unused == ("Eastwood",)


def test_a_source_that_was_never_reached_is_said_to_be_down(manager, tmp_path):
    ValueScan.objects.all().delete()
    (tmp_path / "clinic.sqlite").unlink()
    assert "cannot be read" in best(manager, "What was revenue at Harbour last month?").message
    assert best(manager, "How do I cancel a visit?") is None


def test_a_source_that_fails_while_a_slip_is_looked_up_is_said_to_be_down(local, tmp_path):
    assert best(local, "What was revenue at Harbour last month?").fit == Fit.FITS
    (tmp_path / "clinic.sqlite").unlink()
    reply = rehearse(local, "What was revenue at Harbuor last month?")
    assert reply.reason == Reason.SOURCE_FAILED
    assert "cannot be read" in reply.message
    assert best(local, "How do I get to Wolongong?") is None


def test_a_date_in_digits_follows_the_locale(manager):
    def asked(locale, question):
        settings = AgentSettings.parse(manager.agent.settings.model_dump() | {"locale": locale})
        there = replace(manager, agent=replace(manager.agent, settings=settings))
        reading = best(there, question)
        return understood(there, question) if reading.fit == Fit.FITS else reading.fit

    assert asked("en-AU", "Revenue on 03/04/2025") == "Revenue · 3 April 2025"
    assert asked("en-US", "Revenue on 03/04/2025") == "Revenue · 4 March 2025"
    assert asked("en-CA", "Revenue on 03/04/2025") == Fit.NEEDS_VALUE
    assert asked("en-US", "Revenue from 03/04/2025 to 15/04/2025") == Fit.NEEDS_VALUE
    with pytest.raises(Invalid, match="not a supported locale"):
        asked("Australia", "Revenue on 03/04/2025")


def test_an_agent_without_templates_reads_nothing(scope):
    assert read_question(scope(), "What was revenue last month?") == []
