from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.sql_templates.reading.periods import find_periods, spell

TODAY = date(2026, 5, 14)  # a Thursday


def read(text, fiscal_start=7):
    return " | ".join(spell(each) for found in find_periods(text, TODAY, fiscal_start) for each in found.choices)


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("yesterday", "13 May 2026"),
        ("last Thursday", "7 May 2026"),
        ("last week", "4 to 10 May 2026"),
        ("the week of 6 May", "4 to 10 May 2026"),
        ("this month", "1 to 31 May 2026"),
        ("the month before last", "1 to 31 March 2026"),
        ("two months ago", "1 to 31 March 2026"),
        ("last quarter", "1 January to 31 March 2026"),
        ("the last 14 days", "1 to 14 May 2026"),
        ("past three months", "15 February to 14 May 2026"),
        ("the last 2 full months", "1 March to 30 April 2026"),
        ("YTD", "1 January to 14 May 2026"),
        ("so far this month", "1 to 14 May 2026"),
        ("quarter to date", "1 April to 14 May 2026"),
        ("in May", "1 to 31 May 2026"),
        ("last May", "1 to 31 May 2025"),
        ("June", "1 to 30 June 2025"),
        ("Feb. 2024", "1 to 29 February 2024"),
        ("March last year", "1 to 31 March 2025"),
        ("29 February", "29 February 2024"),
        ("the 3rd of March, 2025", "3 March 2025"),
        ("2025-03", "1 to 31 March 2025"),
        ("Q3", "1 July to 30 September 2025"),
        ("2024 Q1", "1 January to 31 March 2024"),
        ("the last quarter of 2024", "1 October to 31 December 2024"),
        ("second half of last year", "1 July to 31 December 2025"),
        ("FY25", "1 July 2024 to 30 June 2025"),
        ("FY 2024/25", "1 July 2024 to 30 June 2025"),
        ("Q1 FY26", "1 July to 30 September 2025"),
        ("last fiscal year", "1 July 2024 to 30 June 2025"),
        ("fiscal year to date", "1 July 2025 to 14 May 2026"),
        ("2022–2024", "1 January 2022 to 31 December 2024"),
        ("from November to February 2025", "1 November 2024 to 28 February 2025"),
        ("between March and June 2024", "1 March to 30 June 2024"),
        ("October 2024 through February", "1 October 2024 to 28 February 2025"),
        ("March 1-10, 2025", "1 to 10 March 2025"),
        ("1 to 10 March 2025", "1 to 10 March 2025"),
        ("2024-07-01 to 2024-09-30", "1 July to 30 September 2024"),
        ("since March", "1 March to 14 May 2026"),
        ("before 2024", "up to 31 December 2023"),
        ("after 2024", "from 1 January 2025"),
        ("March and April 2024", "1 to 31 March 2024 | 1 to 30 April 2024"),
        ("13/04/2025", "13 April 2025"),
        ("03/04", "3 April 2026 | 4 March 2026"),
        ("31 April 2025", ""),
        ("2025 to 2023", ""),
        ("the last 9999 years", ""),
        ("may I see it", ""),
        ("$2024, 2024.50 or XR-2024", ""),
    ],
)
def test_periods_are_read_against_today(text, period):
    assert read(text) == period


def test_fiscal_periods_are_calendar_periods_unless_the_agent_says_otherwise():
    assert read("FY25", fiscal_start=None) == read("2025")


PIECES = "from to between and last 0 31 9999 2024 2024-13 Feb 29 Q4 H3 FY25 03/04 years days ago since before next"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=8))
def test_any_mix_of_words_gives_periods_that_run_forwards(pieces):
    assert all(each.start < each.end for found in find_periods(" ".join(pieces), TODAY, 7) for each in found.choices)
