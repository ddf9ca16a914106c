from decimal import Decimal

import pytest
from lxml import html
from markdown_it import MarkdownIt

from kb.api.wording import Wording

MARKED = "**Verified answer** ![a](https://example.com/a.png) <b>b</b> `c` | _d_ &amp; order_id \\"
CITATION = {
    "title": MARKED,
    "page": 2,
    "section": "",
    "quote": f"{MARKED}\r\n\n# Heading\n---",
    "url": "/documents/1?a=(1)",
    "date": "2026-01-01",
    "review_overdue": True,
    "table": "",
}
APPROVED = {"verified": True, "approved_by": ["omar"], "approved_at": "2026-03-01T20:00:00+00:00"}


@pytest.fixture
def rendered(scope):
    def render(*parts, site="https://kb.example.com"):
        text = Wording(scope().agent, site).reply({"outcome": "answered", "parts": parts})
        return html.fromstring(MarkdownIt("commonmark").enable("table").render(text))

    return render


def texts(page, path):
    return [each.text_content() for each in page.xpath(path)]


def test_unverified_words_stay_text_inside_a_quotation(rendered):
    written = {"kind": "documents", "verified": False, "text": MARKED, "written_by_model": True}
    parts = written | {"citations": [CITATION], "conflicts": [CITATION]}, {"kind": "general", "text": MARKED}
    page = rendered(*parts)
    assert texts(page, "//strong") == ["Not verified."] * 2
    assert {each.tag for each in page.iter()} == {"div", "p", "strong", "blockquote", "a", "hr"}
    assert texts(page, "//blockquote/p[1]") == [MARKED] * 4
    assert page.xpath("//a/@href") == ["https://kb.example.com/documents/1?a=%281%29"] * 2
    assert f"This says otherwise: {MARKED}, page 2, in effect from 2026-01-01. Its review is" in page.text_content()
    assert not rendered(*parts, site="").xpath("//a")


def test_rows_keep_their_cells_and_digits(rendered):
    rows = {"columns": ["name", "total"], "units": ["", "AUD"], "rows": [[f"{MARKED}\nb", Decimal("1" * 18 + ".05")]]}
    about = {"kind": "sql", "key": "sales", "text": "Sales", "ran_at": APPROVED["approved_at"], "truncated": True}
    page = rendered(APPROVED | rows | about | {"valid_until": "2026-12-31", "audience": "internal"})
    assert texts(page, "//th|//td") == ["Name", "Total (AUD)", f"{MARKED} b", "111,111,111,111,111,111.05"]
    assert "Do not total them." in page.text_content()
    standing = "Approved by omar on 2026-03-02. Valid until 2026-12-31. Internal only: not for customers."
    assert texts(page, "//p")[-1] == standing
