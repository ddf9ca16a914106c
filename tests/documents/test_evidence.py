from kb.documents.evidence import locate
from kb.documents.texts import layout_of
from kb.review import kinds
from tests.content import draft, submitted
from tests.documents.samples import CARE, manual, stored

QUOTES = {
    "every six weeks": "every six weeks",
    "every  **six\r\nweeks**": "every six weeks",
    "[citric acid](https://example.com).": "citric acid.",
    "It doesn't cover": "It doesn’t cover",
    "## Warranty\n\nThe warranty": "Warranty\n\nThe warranty",
    "below −5 °C": "below -5 °C",
    "every five weeks": None,
    "every six week": None,
    "It does": None,
    "cover 10": None,
    "5 kg loads": None,
    "below 5 °C": None,
    "5 °C": None,
    "KT-4": None,
    "**": None,
    "": None,
}


def test_quote_may_differ_in_form_but_never_in_words(operator):
    revision = draft(kinds.DOCUMENT, "care", **stored(CARE))
    text = layout_of(revision).text
    places = {quote: locate(revision, quote) for quote in QUOTES}
    assert {quote: place and text[place.start : place.end] for quote, place in places.items()} == QUOTES


def test_place_is_the_same_before_and_after_indexing(operator):
    content = stored(manual(), "urn.pdf")
    before = locate(draft(kinds.DOCUMENT, "urn", **content), "KT-60 6 litres")
    assert (before.page, before.section) == (2, "Ratings")
    assert locate(submitted(kinds.DOCUMENT, "urn", **content), "| KT-60 | 6 litres |") == before
