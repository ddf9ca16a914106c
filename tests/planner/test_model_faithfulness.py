import numpy as np
import pytest

from kb.matching.shelf import Entry, Shelf
from kb.planner.model_faithfulness import fault

SHELF = Shelf((Entry(1, ("TR-10",), ("TR-10",), np.zeros((1, 1), np.float32)),))
WARRANTY = "What is the warranty on the TR-10?"
SHIPPED = "How many units did we ship to New South Wales last month?"
MOVE = "How do I move money from savings to checking?"


@pytest.mark.parametrize(
    ("previous", "message", "rewriting", "faithful"),
    [
        (WARRANTY, "do that again for the TR-20", "What is the warranty on the TR-20?", True),
        (WARRANTY, "and how much does it weigh?", "How much does the TR-10 weigh?", True),
        (WARRANTY, "its price?", "What is the price of the TR-10?", True),
        (SHIPPED, "Victoria this time", "How many units did we ship to Victoria last month?", True),
        (SHIPPED, "what about in 2024?", "How many units did we ship to New South Wales in 2024?", True),
        (WARRANTY, "and the TR-30?", "What is the warranty on the TR-20?", False),
        (WARRANTY, "and for business use?", WARRANTY, False),
        (WARRANTY, "and the price?", "What is the price?", False),
        (WARRANTY, "and the TR-20?", "How much does the TR-20 weigh?", False),
        (WARRANTY, "Can I return a helmet after 30 days?", "Can I return a TR-10 helmet after 30 days?", False),
        (SHIPPED, "and Victoria?", "How many units did we ship to Victoria?", False),
        (SHIPPED, "only the TR-10", "How many units did we ship only TR-10 last month?", False),
        ("What is not covered on the TR-10?", "and the TR-20?", "What is covered on the TR-20?", False),
        ("Where is the workshop?", "and the cafe?", "What is the cafe?", False),
        ("Does the TR-10 fit the TR-20?", "and the TR-30?", "Does the TR-10 fit the TR-30?", False),
        ("", MOVE, "How do I move money from checking to savings?", False),
        ("", MOVE, "How do I move money to savings from checking?", False),
        ("", "When is the workshop not open?", "When is the workshop open?", False),
        ("", "Is there a fee over 20 kg?", "Is there a fee under 20 kg?", False),
        ("", "Is there a fee over 20 kg?", "Is there a fee over 30 kg?", False),
    ],
)
def test_rewriting_neither_adds_nor_drops_what_matters(previous, message, rewriting, faithful):
    assert (fault(message, previous, [(message, rewriting)], SHELF) is None) == faithful


@pytest.mark.parametrize(
    ("split", "rewritings", "faithful"),
    [
        ("What are the size|, weight |and price of the TR-10?", "size of TR-10|weight of TR-10|price of TR-10", True),
        ("TR-10 price |and TR-20 weight", "price of TR-10|weight of TR-20", False),
        ("TR-10 price |and TR-20 weight", "What is the TR-10 price?|What is the TR-20 weight?", True),
        ("Price of the TR-10 |and weight of the TR-20", "price of the TR-20|weight of the TR-10", False),
        ("What is the list price |and deposit for students?", "list price|deposit for students", False),
        ("What is the price |when the workshop is open?", "What is the price?|When is the workshop open?", False),
        ("What is the price, |for students?", "What is the price?|What is the price for students?", False),
        ("Can I pay by card |or by cheque?", "Can I pay by card?|Can I pay or by cheque?", False),
        ("What is the price? |I bought it online.", "What is the price?|I bought it online", False),
    ],
)
def test_split_falls_between_questions_and_keeps_what_they_share(split, rewritings, faithful):
    parts = [(words.strip(), alone) for words, alone in zip(split.split("|"), rewritings.split("|"), strict=True)]
    assert (fault(split.replace("|", ""), "", parts, SHELF) is None) == faithful


def test_split_covers_the_whole_message():
    assert "leaves out “kayaks”" in fault("TR-10 price and kayaks", "", [("TR-10 price", "TR-10 price")], SHELF)
    assert "not the asker's" in fault("TR-10 price", "", [("TR-20 price", "TR-20 price")], SHELF)
