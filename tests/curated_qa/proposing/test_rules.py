import io

import pytest

from kb.curated_qa.proposing.rules import by_rule
from kb.documents.parsing import parse


def table(*rows):
    lines = [f"| {row} |" for row in rows]
    return "\n".join([lines[0], "|---" * (rows[0].count("|") + 1) + "|", *lines[1:]])


def drafted(text, title):
    layout = parse("a.md", io.BytesIO(text.encode()))
    pairs = by_rule(layout, title)
    assert all(pair.quote in layout.text for pair in pairs)
    return {pair.questions[0]: pair.answer for pair in pairs}


CASES = {
    "headings": (
        "Kettle FAQ",
        "## 1. Can I descale it?\nYes.\n\nUse:\n\n- vinegar\n- water\n\n"
        "## Is the kettle loud?\nNo.\n\n## Who knows?\n## End\nBye.",
        {"Kettle: Can I descale it?": "Yes.\n\nUse:\n\n- vinegar\n- water", "Is the kettle loud?": "No."},
    ),
    "a product for each section": (
        "FAQ",
        "## KT-1\n### How big is it?\n1 litre.\n## KT-2\n### How big is it?\n2 litres.",
        {"KT-1: How big is it?": "1 litre.", "KT-2: How big is it?": "2 litres."},
    ),
    "nothing to name it by": ("FAQ", "## How big is it?\n1 litre.", {}),
    "marks": (
        "Parking",
        "Q: Is parking free?\n\nA: On Sundays.\n\nQ2. Where is parking?\nA2. Behind us. Q: Is parking safe? A: Yes.",
        {"Is parking free?": "On Sundays.", "Where is parking?": "Behind us.", "Is parking safe?": "Yes."},
    ),
    "bold lines": (
        "Parking",
        "**Is parking free?**\nA permit is needed.\n\n**Where is parking?**\n\nBehind us.",
        {"Is parking free?": "A permit is needed.", "Where is parking?": "Behind us."},
    ),
    "a rhetorical question": ("Values", "Why do we care? Because we do.", {}),
    "a checklist": ("Reviews", "Ask:\n\nWhat went well?\n\nWhat went badly?\n\nThen write it down.", {}),
    "two answers": ("Parking", "## Is parking free?\nYes.\n## Is parking free?\nNo.", {}),
    "definitions": (
        "Loan terms",
        '"Business Day" means a weekday. It excludes holidays. Rates vary. '
        "This means little. Paying late means that fees apply.",
        {"Loan terms: What does “Business Day” mean?": '"Business Day" means a weekday. It excludes holidays.'},
    ),
    "a glossary": (
        "Loan terms",
        "## Glossary\n- **Excess**: the part of a claim that you pay.\n\n## Contact\nPhone: ring us on any weekday.",
        {"Loan terms: What does “Excess” mean?": "Excess: the part of a claim that you pay."},
    ),
    "products in rows": (
        "Datasheet",
        table("Model | Weight (kg) | Ports", "KT-1 | 1.5 | 2", "KT-2 | n/a | -"),
        {
            "What is the weight of the KT-1?": "Weight (kg) of the KT-1: 1.5",
            "How many ports does the KT-1 have?": "Ports of the KT-1: 2",
        },
    ),
    "products in columns": (
        "Datasheet",
        table("Feature | KT-1 | KT-2", "Weight | 1 kg | 2 kg"),
        {
            "What is the weight of the KT-1?": "Weight of the KT-1: 1 kg",
            "What is the weight of the KT-2?": "Weight of the KT-2: 2 kg",
        },
    ),
    "the product in the title": (
        "KT-1 datasheet",
        table("Property | Value", "Weight | 1 kg"),
        {"KT-1: What is the weight?": "Weight: 1 kg"},
    ),
    "columns that belong together": (
        "Terms",
        "## Warranty periods\n" + table("Product | Years | Cycles", "KT-1 | 2 | 900"),
        {"What are the warranty periods for the KT-1?": "Product: KT-1\nYears: 2\nCycles: 900"},
    ),
    "a table of questions": (
        "Parking",
        table("Question | Answer", "Is parking free? | No."),
        {"Is parking free?": "No."},
    ),
    "a ledger": ("Sales", table("Town | Amount", "Leeds | $5", "Leeds | $7"), {}),
    "a grid of counts": ("Sales", table("Month | North | South | East", "May | 1 | 2 | 3", "June | 4 | 5 | 6"), {}),
}


@pytest.mark.parametrize(("title", "text", "expected"), CASES.values(), ids=CASES)
def test_rules_draft_only_what_stands_alone(title, text, expected):
    assert drafted(text, title) == expected
