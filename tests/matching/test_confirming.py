import pytest

from kb.matching.confirming import confirms
from kb.matching.glossary import Glossary
from kb.matching.index import entry_of
from kb.matching.shelf import Shelf
from kb.matching.terms import word_key
from kb.review.agents import Strictness

PHRASING = "When is the spring sale?"
ANSWER = "The spring sale runs from 3 April to 19 April."


@pytest.mark.parametrize(
    ("question", "confidence", "confirmed"),
    [
        ("When does the spring sale end?", 0.5, True),
        ("When does the spring sale end?", 0.2, False),
        ("When does the spring sale end?", 0, False),
        ("When is the wholesale spring sale?", 0.8, False),
        ("How big is the discount in the spring sale?", 0.8, False),
        ("When does the spring sale end if I am a wholesaler?", 0.8, False),
    ],
)
def test_approved_answer_settles_only_a_likely_question_that_it_answers(question, confidence, confirmed):
    shelf = Shelf((entry_of(1, [PHRASING], Glossary(), answer=ANSWER),))
    assert confirms(question, shelf, 1, PHRASING, confidence, Strictness.BALANCED) is confirmed


@pytest.mark.parametrize(("answer", "name"), [("Acme opens at nine.", "acme"), ("We open at nine.", "")])
def test_own_name_is_one_that_an_answer_uses_unasked(answer, name):
    entries = [entry_of(i, [f"Does Acme sell {what}?"], Glossary()) for i, what in enumerate(["rope", "nails", "glue"])]
    hours = entry_of(3, ["When do you open?"], Glossary(), answer=answer)
    assert Shelf((*entries, hours)).own_name == word_key(name)
