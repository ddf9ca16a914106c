import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from kb.matching import index
from kb.matching.glossary import Glossary
from kb.matching.shelf import Entry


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
