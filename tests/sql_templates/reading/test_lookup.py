import random

import pytest

from kb.sql_templates.reading.lookup import find_typos, find_values, index_names
from kb.sql_templates.reading.words import words_of

NAMES = index_names(
    ["US", "Ireland", "São Tomé", " Padded ", "A+", "A-", "C", "C++", "XR-200", "Karlsbad", "Karlsbud", "The Hague"],
    {"US": ["United States"], "Atlantis": ["the lost city"]},
)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("orders in the united states", ["US"]),
        ("orders in the US", ["US"]),
        ("orders in the U.S.", ["US"]),
        ("show us the orders", []),
        ("SHOW US THE ORDERS", []),
        ("sao tome's orders", ["São Tomé"]),
        ("padded", [" Padded "]),
        ("donors of type A-", ["A-"]),
        ("donors of type A+ today", ["A+"]),
        ("courses in C++", ["C++"]),
        ("courses in C#", []),
        ("xr 200", ["XR-200"]),
        ("XR-200s", ["XR-200"]),
        ("XR-200S", []),
        ("XR-2000", []),
        ("in Hague", ["The Hague"]),
        ("the lost city", []),
    ],
)
def test_values_are_found_by_their_names(text, values):
    assert [value for hit in find_values(NAMES, text, words_of(text)) for value in hit.values] == values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Irelnad", ["Ireland"]),
        ("Untied Staets", ["US"]),
        ("Iceland", []),
        ("XR-201", []),
        ("Karlsbid", ["Karlsbad", "Karlsbud"]),
    ],
)
def test_a_slip_is_put_right_but_another_word_or_code_is_not(text, values):
    words = words_of(text)
    hits = find_typos(NAMES, words, set(range(len(words))), set())
    assert [value for hit in hits for value in hit.values] == values


def test_narrowing_a_long_list_loses_no_slip():
    chance = random.Random(0)
    values = ["q" + "".join(chance.choices("bcdfg", k=13)) for _ in range(1000)]
    names = index_names(values, {})
    for value in values[:100]:
        swapped, dropped = chance.randrange(1, 6), chance.randrange(8, 14)
        letters = list(value)
        letters[swapped], letters[swapped + 1] = letters[swapped + 1], letters[swapped]
        del letters[dropped]
        hits = find_typos(names, words_of("".join(letters)), {0}, set())
        assert value in [each for hit in hits for each in hit.values]
