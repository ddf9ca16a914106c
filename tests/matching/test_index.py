import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from kb.matching import index
from kb.matching.glossary import Glossary
from kb.matching.shelf import Entry
from kb.matching.terms import terms_of


def test_questions_that_come_together_share_one_shelf(monkeypatch):
    loads, both_loading = [], threading.Barrier(2)

    def load(revision_ids, model, glossary):
        loads.append(revision_ids)
        with suppress(threading.BrokenBarrierError):
            both_loading.wait(0.3)
        return {pk: Entry(pk, ("When?",), ("When?",), None) for pk in revision_ids}

    monkeypatch.setattr(index, "_load", load)
    with ThreadPoolExecutor(2) as askers:
        first, second = askers.map(index.shelf, [[-1], [-1]], [Glossary()] * 2)

    assert first is second
    assert loads == [[-1]]


def test_a_shelf_that_is_read_in_parts_has_every_item_in_order(monkeypatch):
    loads = []

    def load(revision_ids, model, glossary):
        loads.append(revision_ids)
        return {pk: Entry(pk, ("When?",), ("When?",), None) for pk in revision_ids}

    monkeypatch.setattr(index, "_load", load)
    monkeypatch.setattr(index, "READ_TOGETHER", 2)
    shelf = index.shelf([-11, -15, -13, -12, -14], Glossary())

    assert [entry.revision_id for entry in shelf.entries] == [-15, -14, -13, -12, -11]
    assert loads == [[-15, -14], [-13, -12], [-11]]


def test_phrasings_share_their_equal_terms_and_no_others():
    fee, rate, name = (
        terms_of(text, frozenset()) for text in ("What is the fee?", "What is the rate?", "What is the Fee?")
    )

    assert fee[2] is rate[2]
    assert (fee[3].name, name[3].name) == (False, True)
