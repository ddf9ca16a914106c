from dataclasses import replace
from datetime import date

import pytest

from kb.documents.content import Authority
from kb.documents.copies import ambiguous_field, without_copies
from kb.documents.passages import Passage

TEXT = "The warranty lasts 3 years."
BASE = Passage("key", "Handbook", 1, 1, Authority.OFFICIAL, None, None, ("Warranty",), "", TEXT, 0, len(TEXT))


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        ({}, {"text": "the  warranty lasts 3 years"}, 1),
        ({}, {"title": "Team wiki", "headings": ("Team wiki", "Warranty")}, 1),
        ({}, {"headings": ()}, 1),
        ({"title": "Terms 2025"}, {"title": "Terms 2026"}, 1),
        ({"title": "terms.md"}, {"title": "wiki.md"}, 1),
        ({}, {"text": "The warranty lasts 5 years."}, 2),
        ({"text": "Use 1.5 V."}, {"text": "Use 15 V."}, 2),
        ({"text": "Use a BC-200."}, {"text": "Use a BC-300."}, 2),
        ({"table_header": "| Net |"}, {"table_header": "| Gross |"}, 2),
        ({"text": "", "description": "A pump"}, {"text": "", "description": "A valve"}, 2),
        ({"title": "Kettle manual"}, {"title": "Toaster manual"}, 2),
        ({"title": "KT-40"}, {"title": "BC-300"}, 2),
        ({"title": "Kettle"}, {"title": "Urn"}, 2),
        ({"headings": ("Kettle", "Warranty")}, {"headings": ("Toaster", "Warranty")}, 2),
        ({"headings": ("Plan A",)}, {"headings": ("Plan B",)}, 2),
    ],
)
def test_what_counts_as_a_copy(one, other, count):
    assert (
        len(without_copies("How long is the urn's warranty?", [replace(BASE, **one), replace(BASE, **other)])) == count
    )


OHIO = {"metadata": {"region": "Ohio"}}
TEXAS = {"metadata": {"Region": "Texas"}, "text": "The warranty lasts 5 years."}
REGIONS = ("region", ("Ohio", "Texas"))


@pytest.mark.parametrize(
    ("best", "rival", "expected"),
    [
        (OHIO, TEXAS, REGIONS),
        (OHIO, TEXAS | {"effective": date(2026, 1, 1), "title": "Terms"}, REGIONS),
        (
            {"title": "Ohio terms", "metadata": {"owner": "Ana", "region": "Ohio"}},
            TEXAS | {"metadata": {"owner": "Bo", "region": "Texas"}},
            REGIONS,
        ),
        (OHIO, TEXAS | {"text": TEXT}, None),
        (OHIO, TEXAS | {"score": -9.0}, None),
        (OHIO, TEXAS | {"authority": Authority.INFORMAL}, None),
        (OHIO, TEXAS | {"metadata": {}}, None),
        (OHIO, TEXAS | {"metadata": {"region": "Global"}}, None),
        (OHIO, TEXAS | {"metadata": {"region": ["Texas", "ohio"]}}, None),
        (OHIO, TEXAS | {"title": "Parking", "headings": (), "text": "Park behind the shed."}, None),
        ({"metadata": {"year": 2025}}, TEXAS | {"metadata": {"year": 2026}, "effective": date(2026, 1, 1)}, None),
    ],
)
def test_variants_of_the_best_passage_are_reported(best, rival, expected):
    assert ambiguous_field([replace(BASE, **best), replace(BASE, **rival)]) == expected
