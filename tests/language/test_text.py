from decimal import Decimal

import pytest

from kb.language.clauses import clauses
from kb.language.codes import find_codes
from kb.language.numbers import find_numbers
from kb.language.text import fold, sentences


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("  Crème  BRÛLÉE ", "creme brulee"),
        ("Straße", "strasse"),
        ("ＡＢ–１", "ab-1"),
        ("Мой", "мой"),
        ("ガス", "ガス"),
    ],
)
def test_fold(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs $1.50. Is that all? Yes!", ["It costs $1.50.", "Is that all?", "Yes!"]),
        ("Ask Dr. Who, e.g. Today. Then go.", ["Ask Dr. Who, e.g. Today.", "Then go."]),
        ("A heading\n\nand a wrapped\nline", ["A heading", "and a wrapped\nline"]),
    ],
)
def test_sentences(text, expected):
    assert [text[start:end] for start, end in sentences(text)] == expected


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,250.50 or 5k or .5", ["1250.5", "5000", "0.5"]),
        ("twenty-five, a dozen, two hundred and ten", ["25", "12", "210"]),
        ("one million two hundred thousand", ["1200000"]),
        ("sixteen, not someone in the AB200", ["16"]),
        ("2.5 million in 5kg bags", ["2500000", "5"]),
    ],
)
def test_numbers(text, values):
    assert [number.value for number in find_numbers(text)] == list(map(Decimal, values))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("PX-40, px40, PX 40, px 40, PX–40, two PX-40s", ["px40"] * 6),
        ("PX-40S PX-40-B px40b PX-400", ["px40s", "px40b", "px40b", "px400"]),
        ("ISO 9001 and TLS1.3", ["iso9001", "tls1.3"]),
        ("A-1-23 and A-12-3", ["a1-23", "a12-3"]),
        ("a PX-40-compatible lid for 12 pots in 2024", ["px40"]),
    ],
)
def test_codes(text, names):
    assert [code.name for code in find_codes(text, {"px"})] == names


@pytest.mark.parametrize(
    ("message", "asks"),
    [
        ("What does it cost, and how long is the wait?", ["What does it cost", "and how long is the wait?"]),
        ("Hello! Can you help? My oven broke. Who repairs it? Thanks", ["Who repairs it?"]),
        (
            "When is rent due, how do I pay, and is there a fee?",
            ["When is rent due", "how do I pay", "and is there a fee?"],
        ),
        ("1) oven size 2) oven price", ["oven size", "oven price"]),
        ("When and where is the fair?", ["When and where is the fair?"]),
        ("What is the fee for parcels and letters?", ["What is the fee for parcels and letters?"]),
        ("oven size", ["oven size"]),
    ],
)
def test_clauses_that_ask(message, asks):
    assert [clause.text for clause in clauses(message) if clause.asks] == asks
