import pytest

from kb.matching.glossary import glossary_of
from kb.matching.index import entry_of
from kb.matching.matcher import CUT_OFFS, Verdict, match
from kb.matching.shelf import Shelf
from kb.review.agents import Strictness

ITEMS = {
    "weight": ["How much does the PX-40 oven weigh?"],
    "warranty-40": ["What is the warranty on the PX-40 oven?", "How long is the PX-40 covered for?"],
    "warranty-60": ["What is the warranty on the PX-60 oven?"],
    "lease": ["How much is a two-year lease?"],
    "hottest": ["What is the maximum temperature of the PX-40?"],
    "tank": ["How many litres does the water tank hold?"],
    "to-leeds": ["What does delivery from York to Leeds cost?"],
    "sealed": ["Can I return an unopened mixer?"],
    "timer": ["How do I turn on the timer?"],
    "monday": ["Are you open on Monday?"],
    "sublet": ["Can a tenant charge a landlord?"],
    "schools": ["What are the payment terms for schools?"],
    "hotels": ["What are the payment terms for hotels?"],
    "morning": ["How much is a morning delivery?"],
    "hindi": ["क्या आप दिल्ली में डिलीवरी करते हैं?"],
    "japanese": ["配送料はいくらですか？"],
    "section": ["Does section 12(b) apply to ovens?"],
    "half": ["Do you sell a 1.5 litre jug?"],
}
KEYS = list(ITEMS)


def shelf(items=ITEMS, glossary=None, not_questions=None):
    names = glossary_of(glossary or {})
    entries = [
        entry_of(KEYS.index(key), texts, names, (not_questions or {}).get(key, ()), "It is 12 litres, or $30.")
        for key, texts in items.items()
    ]
    return Shelf(tuple(entries), names)


def answered(question, on=None, strictness=Strictness.BALANCED):
    found = match(question, on or shelf(), strictness)
    return next((KEYS[each.revision_id] for each in found if each.verdict == Verdict.SAME), None)


def offered(question, on=None):
    return [KEYS[each.revision_id] for each in match(question, on or shelf()) if each.verdict > Verdict.UNRELATED][:3]


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("HOW MUCH DOES THE px40 OVEN WEIGH", "weight"),
        ("क्या आप दिल्ली में डिलीवरी करते हैं", "hindi"),
        ("配送料はいくらですか", "japanese"),
        ("Hi there, what is the warranty on the px 60 oven? Thanks!", "warranty-60"),
        ("whats the warrenty on the PX–60 ovn", "warranty-60"),
        ("Sorry, I am new here. How heavy is the PX-40 oven?", "weight"),
        ("How much is a 24 month lease?", "lease"),
        ("Is section 12b applicable to ovens?", "section"),
        ("PX-40 max temperature", "hottest"),
        ("What is the warranty on the PX-60 oven, not the PX-40?", "warranty-60"),
    ],
)
def test_sees_through_what_does_not_matter(question, key):
    assert answered(question) == key


@pytest.mark.parametrize(
    ("question", "why"),
    [
        ("How much does the PX-60 oven weigh?", "about PX-60"),
        ("What is the warranty on the PX-400 oven?", "about PX-400"),
        ("What is the warranty on the PX-40S oven?", "about PX-40S"),
        ("How much is a three-year lease?", "has three"),
        ("How much is a two-month lease?", "has two"),
        ("Do you sell a 15 litre jug?", "has 15"),
        ("How many gallons does the water tank hold?", "asks in gallons"),
        ("What is the minimum temperature of the PX-40?", "says “minimum”"),
        ("How do I turn the timer off?", "says “turn off”"),
        ("Can I return an opened mixer?", "opposite"),
        ("What is not in the warranty on the PX-60 oven?", "says “not”"),
        ("What does delivery from Leeds to York cost?", "from Leeds"),
        ("Can a landlord charge a tenant?", "other way round"),
        ("Are you open on Sunday?", "about Sunday"),
        ("What are the payment terms for schools and hotels?", "also asks about"),
        ("What are the payment terms for hospitals?", ""),
        ("What does delivery from York to Hull cost?", ""),
        ("How much is an evening delivery?", ""),
        ("How wide is the PX-40 oven?", ""),
        ("What is the warranty on the PX-60 oven if it is used on a boat?", "boat"),
    ],
)
def test_refuses_what_differs_and_says_why(question, why):
    found = match(question, shelf())
    assert Verdict.SAME not in [each.verdict for each in found]
    assert any(why in each.why for each in found)


@pytest.mark.parametrize(
    ("question", "keys"),
    [
        ("What are the payment terms?", {"schools", "hotels"}),
        ("What is the warranty on the oven?", {"warranty-40", "warranty-60"}),
    ],
)
def test_siblings_that_fit_equally_are_offered(question, keys):
    found = match(question, shelf(), Strictness.LENIENT)
    assert {KEYS[each.revision_id] for each in found if each.verdict >= Verdict.UNSURE} == keys


@pytest.mark.parametrize(
    "question", ["Who wrote Hamlet?", "Tell me a joke about penguins", "???", "🙂", "x " * 2000], ids=range(5)
)
def test_nothing_is_offered_for_an_unrelated_question(question):
    assert offered(question) == []


@pytest.mark.parametrize("count", [1, 3, 6, 12])
def test_more_phrasings_do_not_count_against_an_item(count):
    more = [
        "PX-40 weight", "What is the mass of the PX-40?", "Can two people carry a PX-40?", "PX-40 kg",
        "What load must the bench bear for a PX-40?", "Is the PX-40 light?", "PX-40 shipping weight",
        "How many kilos is the PX-40?", "Do I need a trolley for the PX-40?", "Net weight of the PX-40",
        "What does the PX-40 tip the scales at?", "Will my floor take a PX-40?",
    ]  # fmt: skip
    assert (
        answered("How heavy is the PX-40 oven?", shelf(ITEMS | {"weight": ITEMS["weight"] + more[:count]})) == "weight"
    )


def test_phrasings_show_whether_a_number_is_the_point():
    varied = [f"Set the timer for {n} minutes" for n in (5, 10, 25, 45, 90)]
    question = "Set the timer for 7 minutes"
    assert answered(question, shelf(ITEMS | {"timer": varied})) == "timer"
    assert answered(question, shelf(ITEMS | {"timer": varied[:2]})) is None


def test_listing_several_codes_admits_no_other():
    listed = {"warranty-40": [f"What is the warranty on the PX-{n}?" for n in (10, 20, 30, 40, 50)]}
    assert answered("What is the warranty on the PX-70?", shelf(listed)) is None


def test_glossary_teaches_a_name_in_both_directions():
    question, glossary = (
        "How much does the Bakemaster oven weigh?",
        {"PX-40": ["Bakemaster"], "tariff": ["payment terms"]},
    )
    assert answered(question) is None
    assert answered(question, shelf(glossary=glossary)) == "weight"
    assert answered("What is the tariff for hotels?", shelf(glossary=glossary)) == "hotels"


def test_counter_example_rules_out_its_like_and_nothing_else():
    taught = shelf(not_questions={"weight": ["How heavy is the PX-40 oven?"]})
    assert "weight" not in offered("how heavy is the px-40 oven", taught) + offered(
        "How heavy is a PX-40 oven?", taught
    )
    assert answered("What does the PX-40 oven weigh?", taught) == "weight"


def test_strictness_only_moves_the_cut_off():
    questions = ["PX-40 oven heavy?", "Would you take back a mixer that is still sealed?", "school payment deadline"]
    verdicts = []
    for question in questions:
        firsts = [match(question, shelf(), each)[0] for each in Strictness]
        (confidence,) = {each.confidence for each in firsts}
        verdicts += [each.verdict == Verdict.SAME for each in firsts]
        assert verdicts[-3:] == [confidence >= CUT_OFFS[each] for each in Strictness]
    assert set(verdicts) == {True, False}


def test_question_that_the_models_cannot_read_to_its_end_is_not_answered():
    assert match("How much does the PX-40 oven weigh? " + "I am sorry. " * 60 + "Without its door.", shelf()) == []
