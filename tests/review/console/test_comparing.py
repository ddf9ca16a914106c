import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.review.console.comparing import MOST_PIECES, differences


@pytest.mark.parametrize(
    ("old", "new", "removed", "added"),
    [
        ("up to 6,000 cycles", "up to 6,500 cycles", ["6,000"], ["6,500"]),
        ("It is covered.", "It is not covered.", [], ["not"]),
        ("one\ntwo", "one\ntwo\nthree", [], ["\nthree"]),
        ("Ten.", "Ten. ", [], [" "]),
        ("", "New", [], ["New"]),
    ],
)
def test_only_the_words_that_changed_are_marked(old, new, removed, added):
    assert [[run.text for run in side if run.changed] for side in differences(old, new)] == [removed, added]


@settings(derandomize=True, deadline=None)
@given(st.text("ab \n\r\u00a0"), st.text("ab \n\r\u00a0"))
def test_both_texts_are_shown_whole_and_no_change_goes_unmarked(old, new):
    sides = differences(old, new)
    assert ["".join(run.text for run in side) for side in sides] == [old, new]
    assert any(run.changed for side in sides for run in side) == (old != new)


def test_one_word_is_found_in_a_long_document_and_the_rest_is_folded():
    old = "".join(f"Clause {n} holds for ten years.\n" for n in range(MOST_PIECES // 2))
    before, after = differences(old, old.replace("Clause 5000 holds for ten", "Clause 5000 holds for two"))
    assert [[run.text for run in side if run.changed] for side in (before, after)] == [["ten"], ["two"]]
    assert "".join(before[0].folded) == before[0].text


def test_a_text_too_long_to_match_is_marked_throughout():
    old = "word " * (MOST_PIECES + 1)
    assert all(run.changed for side in differences(old, f"{old}more") for run in side)
