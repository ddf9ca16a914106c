import pytest

from kb.documents.mentions import mentions

REGIONS = ["US", "IN", "OR", "UK", "ACT", "NSW", "Virginia", "West Virginia", "Québec"]
KNOWN = [("region", value) for value in REGIONS] + [
    ("product", "BC-200"),
    ("tier", "2"),
    ("plan", "A"),
    ("year", "2026"),
    ("language", "C++"),
    ("current", "true"),
]


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("Tell us if leave in May or June is paid", []),
        ("TELL US IF LEAVE IN MAY OR JUNE IS PAID", []),
        ("Which region in Europe?", []),
        ("Is leave paid in the US or IN?", ["US", "IN"]),
        ("Is leave paid in the u.s.?", ["US"]),
        ("leave in the uk and nsw", ["UK", "NSW"]),
        ("Must I act now?", []),
        ("Is it the same in act?", ["ACT"]),
        ("Leave in west virginia", ["West Virginia"]),
        ("What is Virginia's rule for Virginians?", ["Virginia"]),
        ("Leave in quebec", ["Québec"]),
        ("Is the bc200 quiet?", ["BC-200"]),
        ("Is the BC 200 quiet?", ["BC-200"]),
        ("Are the BC-2000, BC-300, BC-200X and BC-200-S quiet?", []),
        ("Can I take 2 days?", []),
        ("What does tier 2 cover in 2026?", ["2", "2026"]),
        ("A colleague wants to plan a trip", []),
        ("What does plan A cover?", ["A"]),
        ("Is it true that we use C?", []),
        ("Do we use c++?", ["C++"]),
        ("Is leave paid outside the UK?", ["not UK"]),
    ],
)
def test_values_that_a_question_names(question, named):
    assert [f"not {each.value}" if each.denied else each.value for each in mentions(question, KNOWN)] == named
