import pytest

from kb.curated_qa.content import QAContent
from kb.curated_qa.proposing.numbers import unsupported


@pytest.mark.parametrize(
    ("answer", "quote", "expected"),
    [
        ("Ten years or 6000 cycles.", "10 years or 6,000 cycles", []),
        ("12 years or 6,000 cycles, so 12.", "10 years or 6,000 cycles", ["12"]),
        ("Twenty-five days.", "20 days, or 5 weeks", ["Twenty-five"]),
        ("10 days.", "100 days or 10.5 weeks", ["10"]),
        ("95%.", "95.0%", []),
        ("From 10 °C.", "from -10 °C to 50 °C", ["10"]),
        ("From −10 °C.", "from -10 °C", []),
        ("From -5 °C.", "from 5 °C", ["-5"]),
        ("5-10 days.", "5 to 10 days", []),
        ("The BC-300 holds 200 kWh.", "The BC-200 holds 19.2 kWh", ["BC-300", "200"]),
        ("The BC200 does.", "The bc 200 does", []),
        ("It is IP65.", "rated IP67", ["IP65"]),
        ("USD500 or $5k.", "$500 or 5,000 dollars", []),
        ("Version 2.4.1.", "version 2.4.2", ["2.4.1"]),
        ("9,6 kWh.", "9 or 6 kWh", ["9,6"]),
        ("１２ years.", "10 years", ["12"]),
        ("1. Stop it.\n2. Let no one in.", "Stop it and let nobody in", []),
        ("One year.", "two years", ["One"]),
    ],
)
def test_a_number_that_the_passage_lacks_is_named(answer, quote, expected):
    content = QAContent.parse({"questions": ["?"], "answer": answer, "evidence": {"document": "d", "quote": quote}})
    assert unsupported(content) == expected


def test_an_answer_with_no_evidence_has_nothing_to_be_compared_with():
    assert unsupported(QAContent.parse({"questions": ["?"], "answer": "12 years."})) == []
