"""Replies of a chat model to the planner, for tests/chat_server.py."""

import json

import pytest

from kb.planner.models import Turn
from tests.chat_server import said

YES, NO = said({"reason": "They agree.", "answers": True}), said({"reason": "They differ.", "answers": False})


def given(name, *words, **typed):
    return {"name": name, "words": list(words), "number": None, "first_day": None, "last_day": None} | typed


def step(*values, question="q1", candidate="q1c1", **more):
    return {"question": question, "candidate": candidate, "values": list(values), **more}


def planned(*steps):
    return said({"steps": list(steps)})


def rewritten(*parts):
    return said({"questions": [{"words": words, "alone": alone} for words, alone in parts]})


def first_of_each(body):
    questions = json.loads(body["messages"][-1]["content"])["questions"]
    return planned(*(step(question=each["id"], candidate=each["candidates"][0]["id"]) for each in questions))


@pytest.fixture
def model(shop, provider):
    """It takes the first candidate for every question, and says yes to every plan."""
    provider.script("Rewriting", rewritten())
    provider.script("Choices", first_of_each)
    provider.script("Verdict", YES)
    return provider


def notes(reply):
    return " ".join(note["text"] for span in Turn.objects.get(pk=reply["id"]).trace for note in span["notes"])


def sent(provider):
    return "\n".join(each["body"]["messages"][-1]["content"] for each in provider.received)
