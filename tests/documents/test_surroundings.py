"""Which changes to a document leave a quote meaning what it did."""

import io

import pytest
from reportlab.platypus import PageBreak

from kb.documents.evidence import places
from kb.documents.parsing import parse
from kb.documents.surroundings import nearest, surroundings, unchanged_place
from tests.documents.samples import paragraph, pdf

TERMS = """# Terms for 2026

## 1. Gold plan

Claims are paid monthly. The battery warranty lasts 10 years from installation. Labour costs $90 an hour.

The plan covers:

1. Flood damage
2. Theft from a locked garage

The inverter has its own cover. It runs for five years.

| Model | Fee | Rebate |
|---|---|---|
| KT-40 | $15 | |
| KT-60 | $25 | $5 |

## 2. Silver plan

The battery warranty lasts 8 years from installation.
"""
SENTENCE = "The battery warranty lasts 10 years from installation."
YEARS, LONG = "10 years", "battery warranty lasts 10 years"

# The quote, and then each old text with its new one.
HARMLESS = [
    (LONG, "warranty lasts 10", "warranty\nlasts   10"),
    (LONG, "warranty lasts 10", "warranty  \nlasts\u00a010"),
    (LONG, "warranty lasts 10", "warranty\n\nlasts 10"),
    (LONG, "warranty lasts 10", "war-\nranty lasts 10"),
    (LONG, "warranty lasts 10", "war\u00adranty lasts 10"),
    (YEARS, "years from installation", "years from instal-\nlation"),
    (YEARS, "10 years", "**10 years**"),
    (YEARS, "monthly. The", "weekly.\n\nThe"),
    (YEARS, "$90", "$95"),
    (YEARS, "8 years", "9 years"),
    (YEARS, "2026", "2027"),
    (YEARS, "1. Gold plan", "3. The Gold plan"),
    (YEARS, "Claims are", "### Battery\n\nClaims are"),
    (YEARS, "Claims are", "We have traded for 10 years. Claims are"),
    ("locked garage", "1. Flood damage\n2.", "1. Fire\n2. Flood damage\n3."),
    ("KT-40 | $15", "$25", "$30"),
    ("KT-60 | $25", "| KT-60", "| KT-50 | $20 | |\n| KT-60"),
]
ALTERING = [
    (YEARS, "10 years", "12 years"),
    (YEARS, "10 years", "110 years"),
    (YEARS, "10 years", "1.10 years"),
    (YEARS, "10 years", "5-10 years"),
    (YEARS, "10 years", "not 10 years"),
    (YEARS, "10 years", "up to 10 years"),
    (YEARS, "10 years", "~~10 years~~"),
    (YEARS, "battery warranty lasts 10", "inverter warranty lasts 10"),
    (YEARS, "10 years from installation", "10 years from manufacture"),
    (YEARS, SENTENCE, "We have traded for 10 years."),
    (SENTENCE, SENTENCE, ""),
    (SENTENCE, SENTENCE, f"It is no longer true that {SENTENCE}"),
    (LONG, "installation. Labour", "installation, unless it is sold. Labour"),
    (SENTENCE, "Labour", "This no longer applies to new orders. Labour"),
    (SENTENCE, "Labour", "However, rentals get two. Labour"),
    (SENTENCE, "Claims are paid monthly.", "The following is withdrawn."),
    (SENTENCE, "1. Gold plan", "1. Platinum plan"),
    (SENTENCE, "1. Gold plan", "1. Gold plan (discontinued)"),
    (SENTENCE, "Terms for 2026", "Obsolete terms"),
    (SENTENCE, "10 years", "11 years", "8 years", "10 years"),
    (SENTENCE, "10 years", "11 years", "8 years", "10 years", "Silver plan", "Gold plan plus"),
    ("locked garage", "plan covers", "plan does not cover"),
    ("runs for five years", "The inverter", "The charger"),
    ("KT-40 | $15", "| Fee | Rebate", "| Rebate | Fee"),
    ("KT-40 | $15", "| $15 | |", "| | $15 |"),
]


def layout(data=TERMS, name="terms.md"):
    return parse(name, io.BytesIO(data.encode() if isinstance(data, str) else data))


def changed(changes):
    text = TERMS
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return layout(text)


@pytest.mark.parametrize("case", HARMLESS + ALTERING, ids=lambda case: case[-1])
def test_a_quote_holds_only_while_it_means_the_same(case):
    quote, *changes = case
    assert unchanged_place(layout(), layout(), quote)
    assert bool(unchanged_place(layout(), changed(changes), quote)) == (case in HARMLESS)


def test_a_passage_may_move_to_another_page_and_wrap_differently():
    def terms(*between, **margins):
        story = paragraph("Gold plan", "Heading2"), paragraph("Claims are paid monthly."), *between, paragraph(SENTENCE)
        return layout(pdf(*story, **margins), "terms.pdf")

    assert unchanged_place(terms(), terms(PageBreak(), rightMargin=380), LONG).page == 2


@pytest.mark.parametrize(
    ("quote", "changes", "expected"),
    [
        (YEARS, ["10 years", "twelve years"], "The battery warranty lasts twelve years from installation."),
        (YEARS, ["installation.", "installation, unless it is sold."], f"{SENTENCE[:-1]}, unless it is sold."),
        ("KT-40 | $15", ["$15", "$18"], "| KT-40 | $18 |  |"),
        ("locked garage", ["2. Theft from a locked garage", ""], None),
    ],
)
def test_the_nearest_passage_is_the_one_that_took_its_place(quote, changes, expected):
    found = nearest(changed(changes), surroundings(layout(), next(places(layout(), quote))))
    assert (found and found.quote) == expected
