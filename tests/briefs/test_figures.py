import pytest

from kb.briefs.comparing import agree, comparison, obstacles
from kb.briefs.figures import find_figures

WRITTEN = {
    ("The fee starts at £2,400.", ""): ["from £2,400"],
    ("It is A$45/month per user, excl. GST.", ""): ["A$45 per user a month excluding tax"],
    ("The monthly fee is €45, billed annually.", ""): ["€45 a month"],
    ("It costs 900 euros, billed annually.", ""): ["900 euros a year"],
    ("Besides the monthly fee, set-up is $2.5k.", ""): ["$2.5k"],
    ("Set-up is £500 and support is £20 p.a.", ""): ["£500", "£20 a year"],
    ("Between £400 and £600.", ""): ["£400 and £600"],
    ("It is £400–£600, or about £1.2m in all.", ""): ["£400–£600", "about £1.2m"],
    ("The set-up fee is waived if you sign today.", ""): ["no charge, on conditions"],
    ("A twelve (12) month term, or up to two years.", ""): ["12 months", "up to two years"],
    ("24", "Term (months)"): ["24 months"],
    ("450", "Monthly fee (£)"): ["£450 a month"],
    ("£2,400", "Set-up fee: From"): ["from £2,400"],
    ("It is €1.200,50, or €1 200, or 15% of 300 meters.", ""): [],
}


def test_figures_keep_their_qualifiers():
    assert {given: [each.words for each in find_figures(*given)] for given in WRITTEN} == WRITTEN


@pytest.mark.parametrize(
    ("one", "other", "why"),
    [
        ("£45 a month", "£480 a year", "the periods differ (each month for A, each year for B)"),
        ("£500", "from £2,400", "“from £2,400” for B is a starting figure"),
        ("£500", "€500", "the units differ (GBP for A, EUR for B)"),
        ("$500", "US$500", "the units differ ($ for A, USD for B)"),
        ("£5 per user a month", "£45 a month", "the quantities differ (per user for A, in all for B)"),
        ("£5 excluding tax", "£6 including tax", "the tax terms differ (excluding tax for A, including tax for B)"),
        ("30 days", "1 month", "the units differ (day for A, month for B)"),
        ("£400–£600", "£400", "“£400–£600” for A is a range"),
        ("no charge, on conditions", "£5", "the figure for A holds only on conditions"),
        ("on application", "£5", "A has no single figure"),
    ],
)
def test_unlike_values_are_not_compared(one, other, why):
    assert list(obstacles({"A": one, "B": other})) == [why]
    assert not agree(one, other)


def test_like_values_are_compared_by_amount():
    assert agree("two years", "24 months") and agree("£2.4k", "2,400 GBP")
    values = {"A": "£1,000", "B": "no charge", "C": "£900"}
    assert not list(obstacles(values))
    assert comparison(values) == "B (no charge) is lower than C (£900), then A (£1,000)."
    assert comparison({"A": "two years", "B": "24 months"}) == "A (two years) and B (24 months) are the same."
