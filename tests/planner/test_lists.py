"""One request for several things."""

import pytest

from kb.planner.series import series_in
from tests.shop import keys


@pytest.mark.parametrize(
    ("question", "things"),
    [
        ("Give me Ana's total for May, its rank, and our fee.", ("Ana's total for May", "its rank", "our fee")),
        ("Could you tell me the hours, my allowance", ("the hours", "my allowance")),
        (
            "What are the size, the age and the cost of a van?",
            ("the size of a van", "the age of a van", "the cost of a van"),
        ),
        ("Show me sales in Spain, France and Italy", None),
        ("What's the weight, and what's the price?", None),
        ("What is the weight and the price?", None),
        ("If I resign, my manager decides what?", None),
    ],
)
def test_things_in_a_list(question, things):
    series = series_in(question)
    assert (series and series.things) == things


def test_list_is_answered_whole_or_not_at_all(shop, ask):
    things = "the warranty on the TR-10, the warranty on the TR-20"
    assert keys(ask(f"Give me {things}, and our margin on helmets.")) == ["warranty-10", "warranty-20", "margin"]
    assert ask(f"Give me {things}, and our share price.")["reason"] == "partly_covered"
    assert "list of 7 things" in ask("Tell me the hours" + ", the price" * 6)["message"]
