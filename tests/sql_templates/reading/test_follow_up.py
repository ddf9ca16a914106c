from kb.planner.answering import rehearse
from kb.sql_templates.filling import Origin
from kb.sql_templates.reading import Fit, check_filling, describe, read_follow_up, read_question

FIRST = "What was revenue at Harbour in March 2025?"
MARCH = "1 to 31 March 2025"
FOLLOW_UPS = {
    (FIRST, "And Northgate?"): f"Revenue · Northgate · {MARCH}",
    (FIRST, "add Northgate too"): f"Revenue · Harbour and Northgate · {MARCH}",
    (FIRST, "what about 2024"): "Revenue · Harbour · 1 January to 31 December 2024",
    (FIRST, "and April?"): "Revenue · Harbour · 1 to 30 April 2025",
    (FIRST, "by species"): f"Revenue by species · Harbour · {MARCH}",
    (FIRST, "by species", "and for Northgate"): f"Revenue by species · Northgate · {MARCH}",
    (FIRST, "by species", "just the total"): f"Revenue · Harbour · {MARCH}",
    (FIRST, "by species", "now split that by month"): f"Revenue by species and month · Harbour · {MARCH}",
    (FIRST, "only dogs"): f"Revenue · Harbour · dog · {MARCH}",
    (FIRST, "and all clinics?"): f"Revenue · {MARCH}",
    (FIRST, "How many visits was that?"): f"Visits · Harbour · {MARCH}",
    ("What was revenue at Harbour?", "March 2025"): f"Revenue · Harbour · {MARCH}",
    ("What is the average visit length?", "Tom Lindqvist"): "Average minutes · Tom Lindqvist · all time",
    ("Top 50 vets at Harbour", "ten"): "Revenue by vet · Harbour · top 10 · all time",
    ("List the visits over $100", "make it 50"): "Id, visited on, species and fee · fee over 50 · all time",
    (FIRST, "and the month before that?"): "Revenue · Harbour · 1 to 28 February 2025",
    (FIRST, "same month the year before"): "Revenue · Harbour · 1 to 31 March 2024",
    (FIRST, "and the year before that?"): Fit.NEEDS_VALUE,
    ("Revenue at Harbour on 03/04/2025", "3 April 2025"): "Revenue · Harbour · 3 April 2025",
    (FIRST, "just the insured ones"): Fit.CANNOT_HONOUR,
    (FIRST, "without dogs"): Fit.CANNOT_HONOUR,
    (FIRST, "And Eastwood?"): Fit.CANNOT_HONOUR,
    ("Top 2 vets", "and the bottom two?"): Fit.CANNOT_HONOUR,
    ("List the visits over $100", "and under 50?"): Fit.CANNOT_HONOUR,
    (FIRST, "and the previous month?"): Fit.NEEDS_VALUE,
    (FIRST, "What was revenue in 2024?"): Fit.UNRELATED,
    (FIRST, "revenue by species 2024"): Fit.UNRELATED,
    (FIRST, "Who are our top vets?"): Fit.UNRELATED,
    (FIRST, "And how do I cancel a visit?"): Fit.UNRELATED,
    (FIRST, "And what are the opening hours at Northgate?"): Fit.UNRELATED,
    (FIRST, "thanks"): Fit.UNRELATED,
    ("Top 2 vets at Harbour", "Top vets"): Fit.UNRELATED,
}


def after(scope, first, *messages):
    reading = read_question(scope, first)[0]
    for message in messages:
        reading = read_follow_up(scope, reading.revision, reading.filling, message)
    return reading


def test_a_follow_up_changes_only_what_it_mentions(manager):
    def outcome(messages):
        reading = after(manager, *messages)
        if reading.fit != Fit.FITS:
            return reading.fit
        fault = check_filling(manager, reading.revision, reading.filling, messages[-1])
        return fault or describe(manager, reading.revision, reading.filling)

    assert {messages: outcome(messages) for messages in FOLLOW_UPS} == FOLLOW_UPS


def test_kept_values_are_marked_as_from_the_conversation(manager):
    origins = {value.name: value.origin for value in after(manager, FIRST, "And Northgate?").filling.values}
    assert origins == {"clinic": Origin.QUESTION, "period": Origin.CONVERSATION}


def test_values_carry_over_to_another_template_or_the_follow_up_is_refused(manager):
    def after_first(message):
        reply = rehearse(manager, message, [FIRST])
        return reply.parts[0].text if reply.parts else reply.message

    assert after_first("And who were the top vets?") == f"Revenue by vet · Harbour · top 3 · {MARCH}"
    assert after_first("Who were the top vets?") == "Revenue by vet · top 3 · all time"
    assert "cannot be limited to Harbour" in after_first("And how many visits were cancelled?")
